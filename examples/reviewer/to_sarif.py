"""Runs any reviewer, and writes its findings as SARIF.

Usage: to_sarif.py REPORT COMMAND... If the reviewer fails or its answer cannot be read, no report
is written, and the gate ends in an error.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

LEVELS = {"blocker": "error", "major": "error", "minor": "note"}


def result(finding: dict[str, Any]) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": finding["target"]}, "region": {"startLine": finding.get("line", 1)}}
    return {
        "ruleId": finding["rule"],
        "level": LEVELS[finding["severity"]],
        "message": {"text": f"observed: {finding['observed']}; expected: {finding['expected']}"},
        "locations": [{"physicalLocation": place}],
    }


def main(report: str, *reviewer: str) -> None:
    try:
        findings = json.loads(subprocess.run(reviewer, check=True, stdout=subprocess.PIPE).stdout)["findings"]
        if not isinstance(findings, list):
            raise TypeError("`findings` is not a list")
        results = [result(finding) for finding in findings]
    except (subprocess.CalledProcessError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"the review cannot be read: {error!r}")
    sarif = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "reviewer"}}, "results": results}]}
    Path(report).write_text(json.dumps(sarif), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
