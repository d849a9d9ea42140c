"""Checks that gfec refuses each `PROGRAM => MESSAGE` line with a place and that message."""

import re
import subprocess
import sys
from pathlib import Path

failed = False
for line in Path(sys.argv[1]).read_text().splitlines():
    program, message = line.split(" => ")
    Path("case.i").write_text(program + "\n")
    result = subprocess.run(["gfec", "case.i", "-o", "case.B"], capture_output=True, text=True)
    pattern = r"^case\.i:1:\d+: error: .*" + re.escape(message)
    if result.returncode != 1 or not re.search(pattern, result.stderr, re.M):
        print(f"{line}\n  gave status {result.returncode}: {result.stderr}")
        failed = True
sys.exit(failed or Path("case.B").exists())
