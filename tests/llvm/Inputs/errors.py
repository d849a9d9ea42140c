"""Usage: errors.py FILE. Each of its lines is IR, ` => `, and the error that llfe must give on it.

A `|` stands for a line's end, and the error is on the last line. IR that starts with a space is in
the body of a kernel."""

import subprocess
import sys
from pathlib import Path

failures = 0
for case in Path(sys.argv[1]).read_text().splitlines():
    text, message = case.split(" => ")
    if text.startswith(" "):
        text = "define ptx_kernel void @k(ptr %p, i32 %i, float %f) {|" + text + "\nret void }"
    line = text.count("|") + 1
    Path("case.ll").write_text(text.replace("|", "\n") + "\n")
    result = subprocess.run(["nvopencc", "case.ll"], capture_output=True, text=True)
    first = result.stderr.partition("\n")[0]
    if result.returncode != 1 or not first.startswith(f"case.ll:{line}:") or message not in first:
        print(f"{case}\n    status {result.returncode}: {first}")
        failures += 1
sys.exit(failures)
