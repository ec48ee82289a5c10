"""Loaded as `sitecustomize` into each Python that a gate starts, so that it imports the checkout's own code.

An import that would come from another copy of the repository, or from an installed copy of the project, comes from
the same place in the checkout. If the checkout lacks the module, the import fails.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "settings.json"), encoding="utf-8") as file:
    SETTINGS = json.load(file)
# Folders, each with the checkout that stands in for it, or None if it may be used. The innermost comes first.
PLACES = sorted(SETTINGS["places"].items(), key=lambda place: -len(place[0]))


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def is_pythons_own(path: str) -> bool:
    return is_inside(path, os.path.dirname(os.__file__)) or path.endswith(".zip")


def redirected(path: str) -> str:
    """The checkout's folder in place of one in another copy of the repository."""
    if is_installed(path) or is_pythons_own(path):
        return path
    real = os.path.realpath(path)
    for folder, checkout in PLACES:
        if is_inside(real, folder):
            return path if checkout is None else str(checkout + real[len(folder) :])
    return path


def was_built_from_a_copy(distribution: str) -> bool:
    """Whether pip installed it from one of the repository's checkouts."""
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    try:
        with open(os.path.join(distribution, "direct_url.json"), encoding="utf-8") as file:
            source = os.path.realpath(url2pathname(urlparse(json.load(file)["url"]).path))
    except (OSError, ValueError, KeyError):
        return False
    return any(checkout is not None and is_inside(source, folder) for folder, checkout in PLACES)


def holds_project(site: str, names: Sequence[str]) -> bool:
    """Whether a folder of installed packages has a distribution of the project."""
    entries = [entry for entry in os.listdir(site) if entry.endswith((".dist-info", ".egg-info"))]
    if any(re.sub("[_.]", "-", entry.split("-")[0].lower()) in names for entry in entries):
        return True
    with_source = (entry for entry in entries if os.path.exists(os.path.join(site, entry, "direct_url.json")))
    return any(was_built_from_a_copy(os.path.join(site, entry)) for entry in with_source)


def proper_parent(name: str, spec: ModuleSpec) -> str | None:
    """The folder that a module must be imported from, if that is not where it was found."""
    if not spec.has_location or not spec.origin:
        return None
    parent = os.path.dirname(spec.origin)
    if spec.submodule_search_locations is not None:
        parent = os.path.dirname(parent)
    if redirected(parent) != parent:
        return redirected(parent)
    own = SETTINGS["modules"].get(name)
    is_allowed = any(is_inside(parent, folder) for folder, _ in PLACES) and not is_installed(parent)
    in_workspace = is_inside(parent, os.path.dirname(HERE))
    if own is None or is_allowed or in_workspace or (is_pythons_own(parent) and not is_installed(parent)):
        return None
    site = os.path.normpath(os.path.join(parent, *[os.pardir] * name.count(".")))
    # An installed package may only share its name with a folder of the project.
    if is_installed(parent) and not holds_project(site, own["project"]):
        return None
    return str(own["parent"])


class OwnCode:
    """Asks the other finders, and corrects an answer that leads to another copy."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        found = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next((spec for spec in found if spec is not None), None)
        parent = None if spec is None else proper_parent(name, spec)
        if parent is None:
            return spec
        own = PathFinder.find_spec(name, [parent])
        if own is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return own


def run_hidden_sitecustomize() -> None:
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != HERE])
    if spec is not None and spec.loader is not None:
        hidden = ModuleType("sitecustomize")
        hidden.__file__ = spec.origin
        spec.loader.exec_module(hidden)


sys.path[:] = [redirected(entry) if os.path.isabs(entry) else entry for entry in sys.path]
sys.meta_path.insert(0, OwnCode())
run_hidden_sitecustomize()
