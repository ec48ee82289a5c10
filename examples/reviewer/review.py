"""A stand-in reviewer. It is a plain script that matches patterns, and no language model.

Usage: review.py RUBRIC BASE CANDIDATE. Prints {"findings": [...]} for the lines that were added.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], check=True, capture_output=True).stdout.decode(errors="replace")


def added_lines(base: str, candidate: str) -> Iterator[tuple[str, int, str]]:
    for path in git("diff", "--name-only", "-z", base, candidate).split("\0")[:-1]:
        number = 0
        for line in git("diff", "--unified=0", base, candidate, "--", f":(literal){path}").split("\n"):
            if hunk := re.match(r"@@ \S+ \+(\d+)", line):
                number = int(hunk[1])
            elif number and line.startswith("+"):
                yield path, number, line[1:]
                number += 1


def main(rubric_file: str, base: str, candidate: str) -> None:
    rubric = json.loads(Path(rubric_file).read_text(encoding="utf-8"))
    findings = [
        {**rule, "target": path, "line": number, "observed": text.strip()}
        for path, number, text in added_lines(base, candidate)
        for rule in rubric
        if re.search(rule["pattern"], text)
    ]
    json.dump({"findings": findings}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
