"""What a team would write for JUnit XML: is any failing test absent from a list? Usage: junit.py REPORT LIST"""

import sys
from xml.etree.ElementTree import iterparse

with open(sys.argv[2], encoding="utf-8") as listed:
    tolerated = set(listed.read().splitlines())
failing: set[str] = set()
for _, element in iterparse(sys.argv[1]):
    if element.tag == "testcase":
        if element.find("failure") is not None:
            failing.add(f"{element.get('classname')} > {element.get('name')}")
        element.clear()
sys.exit(1 if failing - tolerated else 0)
