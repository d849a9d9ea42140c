"""Compiles programs for a target of each PTX version, and has ptxas check all that compile.

Takes the repository's root, then the programs. Each target also gets a call of every intrinsic
that it has. A target may refuse a program, with an error of ours.
"""

import itertools
import subprocess
import sys
from pathlib import Path

TARGETS = ["10", "13", "20", "20:ptx=2.0", "30", "35", "52", "60", "70", "70:ptx=6.0", "75",
           "80", "86", "90"]
OPTIONS = [["-O2", "-OPT:fast_math", "-CG:ftz=1:prec_div=0:prec_sqrt=0"], ["-O2"], ["-O0"]]

root, *programs = sys.argv[1:]
# We do not read inline asm, and functions that are never defined need linking.
programs = [program for program in programs if "asm" not in Path(program).read_text()]


def check(target, options, program):
    command = ["nvopencc", "-w", f"-TARG:compute_{target}", *options, program, "-o", "x.ptx"]
    compiled = subprocess.run(command, capture_output=True, text=True)
    assert "internal" not in compiled.stderr, (command, compiled.stderr)
    if not compiled.returncode:
        checked = subprocess.run(["ptxas", "-arch=compute_90", "x.ptx"], capture_output=True)
        assert not checked.returncode, (command, checked.stderr)
    return not compiled.returncode


for number, target in enumerate(TARGETS):
    with open("rows.c", "w") as rows:
        subprocess.run([sys.executable, f"{root}/tests/builtins/Inputs/call_rows.py", root,
                        target[:2]], stdout=rows, check=True)
    assert check(target, OPTIONS[0], "rows.c") or "ptx=" in target, target
    # The oldest PTX lacks the most, so it gets every option. The others take turns.
    turns = itertools.islice(itertools.cycle(OPTIONS), number, None)
    builds = itertools.product(programs, OPTIONS) if target == "10" else zip(programs, turns)
    accepted = [check(target, options, program) for program, options in builds]
    assert sum(accepted) > len(accepted) / 4, (target, sum(accepted))
