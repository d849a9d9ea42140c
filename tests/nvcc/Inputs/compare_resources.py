"""Checks that what launches when nvcc builds a file also launches when nvcc-open does.

Takes the file, then options for both. No kernel may have more static shared memory or more spills
than nvcc's, nor be past 64 or 128 registers where nvcc's is not.
"""

import re
import subprocess
import sys


def resources(compiler):
    command = [compiler, "-arch=sm_90", "-cubin", "--resource-usage", *sys.argv[1:]]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    pattern = (r"entry function '(\w+)'.*?(\d+) bytes spill stores.*?Used (\d+) registers"
               r"(?:[^\n]*?(\d+) bytes smem)?")
    return {name: [int(figure or 0) for figure in figures]
            for name, *figures in re.findall(pattern, report, re.S)}


theirs, ours = resources("nvcc"), resources("nvcc-open")
assert ours and ours.keys() == theirs.keys()
for name, (spills, registers, shared) in ours.items():
    their_spills, their_registers, their_shared = theirs[name]
    figures = name, ours[name], theirs[name]
    assert spills <= their_spills and shared <= their_shared, figures
    assert not any(their_registers <= limit < registers for limit in (64, 128)), figures
