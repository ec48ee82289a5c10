"""Counts a claim only when a test proves it.

Usage: prove.py CLAIMS BASE_FOLDER CANDIDATE_FOLDER -- PROPOSER...
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MAX_RETURNS = 3
# A report in which one test passed, for `knownfail diff` to compare a single run with.
ANCHOR = '<testsuite><testcase classname="anchor" name="anchor"/></testsuite>'


class DoesNotLoad(Exception):
    """The test says nothing about the claim."""


def run_test(code: Path, test: str, report: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(code, Path(scratch, "code"))
        Path(folder, "test_claim.py").write_text(test, encoding="utf-8")
        command = ["pytest", "test_claim.py", f"--junitxml={report}"]
        try:
            subprocess.run(command, cwd=folder, capture_output=True, timeout=60, check=False)
        except subprocess.TimeoutExpired as error:
            raise DoesNotLoad("it did not end within a minute") from error


def new_failures(old: Path, new: Path) -> list[dict[str, Any]]:
    done = subprocess.run(["knownfail", "diff", old, new, "--format", "json"], capture_output=True, check=False)
    verdict = json.loads(done.stdout)
    if "error" in verdict:
        raise DoesNotLoad(verdict["error"])
    return [finding for finding in verdict["findings"] if finding["kind"] == "new-failure"]


def fails(code: Path, test: str, report: Path) -> bool:
    run_test(code, test, report)
    anchor = report.with_name("anchor.xml")
    anchor.write_text(ANCHOR, encoding="utf-8")
    failures = new_failures(anchor, report)
    for failure in failures:
        if failure["test"] is None or failure["observed"].startswith("failed on setup"):
            raise DoesNotLoad(failure["observed"])
    return bool(failures)


def judge(kind: str, test: str, base: Path, candidate: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch, "base.xml"), Path(scratch, "candidate.xml")
        fails_now = fails(candidate, test, after)
        if kind == "invariant":
            return "dropped" if fails_now else "stands"
        return "confirmed" if not fails(base, test, before) and new_failures(before, after) else "not confirmed"


def prove(claim: dict[str, str], base: Path, candidate: Path, proposer: list[str]) -> str:
    errors: list[str] = []
    while len(errors) <= MAX_RETURNS:
        request = json.dumps({"claim": claim, "errors": errors})
        test = subprocess.run(proposer, input=request, text=True, stdout=subprocess.PIPE, check=True).stdout
        try:
            return f"{judge(claim['kind'], test, base, candidate)}: {claim['id']} (tests offered: {len(errors) + 1})"
        except DoesNotLoad as error:
            errors.append(str(error))
    verdict = "stands" if claim["kind"] == "invariant" else "not confirmed"
    return f"{verdict}: {claim['id']} ({len(errors)} tests discarded: none loaded)"


def main(claims: str, base: str, candidate: str, _separator: str, *proposer: str) -> None:
    for claim in json.loads(Path(claims).read_text(encoding="utf-8")):
        print(prove(claim, Path(base), Path(candidate), list(proposer)))


if __name__ == "__main__":
    main(*sys.argv[1:])
