"""Makes a virtual environment that sees the packages of the Python that runs this, and installs only into itself."""

from __future__ import annotations

import importlib.util
import os
import site
import sys
import sysconfig
import venv
from pathlib import Path


def own_folder(kind: str, layer: Path) -> Path:
    scheme = "venv" if "venv" in sysconfig.get_scheme_names() else "nt" if os.name == "nt" else "posix_prefix"
    return Path(sysconfig.get_path(kind, scheme, vars={"base": str(layer), "platbase": str(layer)}))


def inherit_packages(layer: Path) -> None:
    folders = site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])
    lines = (f"import site; site.addsitedir({folder!r})\n" for folder in folders)
    # Read last, so that an editable install in the layer comes first.
    (own_folder("purelib", layer) / "~inherited.pth").write_text("".join(lines), encoding="utf-8")


def inherit_scripts(layer: Path) -> None:
    """A script names its interpreter, so `pip` or `pytest` would otherwise run outside the layer."""
    scripts = own_folder("scripts", layer)
    start = f"#!/bin/sh\n'''exec' \"{scripts / 'python'}\" \"$0\" \"$@\"\n' '''\n".encode()
    inherited = {
        f"pip{version}": b"import sys\nfrom pip._internal.cli.main import main\nsys.exit(main())\n"
        for version in ("", "3")
    }
    for script in Path(sysconfig.get_path("scripts")).glob("*"):
        if script.is_file() and script.stat().st_size < 4096:
            first_line, _, body = script.read_bytes().partition(b"\n")
            if first_line.startswith(b"#!") and b"python" in first_line:
                inherited[script.name] = body
    for name, body in inherited.items():
        if not (scripts / name).exists():
            (scripts / name).write_bytes(start + body)
            (scripts / name).chmod(0o755)


def main() -> None:
    layer = Path(sys.argv[1])
    is_windows = os.name == "nt"
    venv.create(layer, symlinks=not is_windows, with_pip=is_windows or importlib.util.find_spec("pip") is None)
    inherit_packages(layer)
    if not is_windows:
        inherit_scripts(layer)


main()
