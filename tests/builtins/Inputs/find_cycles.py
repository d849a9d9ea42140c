"""Reads ir_b2a's text, and fails if its call graph has a cycle."""

import graphlib
import re
import sys

calls = {}
for operator, symbol in re.findall(r"(FUNC_ENTRY|CALL \d+) (<1,.*?>)", sys.stdin.read()):
    if operator == "FUNC_ENTRY":
        callees = calls[symbol] = set()
    else:
        callees.add(symbol)
assert sum(map(len, calls.values())) > 300
graphlib.TopologicalSorter(calls).prepare()
