"""Runs lit on the given tests and ends with one line of totals. In CI a skip is a failure."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path


def newest_llvm():
    found = [path.parents[1] for path in Path("/usr/lib").glob("llvm-*/bin/FileCheck")]
    if not found:
        sys.exit("LLVM's lit and FileCheck are not installed: run `make deps`")
    return max(found, key=lambda path: int(path.name.split("-")[1]))


def main(build, *tests):
    llvm = newest_llvm()
    build = Path(build).resolve()
    report = build / "test-results.json"
    report.unlink(missing_ok=True)
    subprocess.run([sys.executable, llvm / "build/utils/lit/lit.py", "--succinct", "--verbose",
                    "--no-progress-bar", "--show-unsupported", "--output", report,
                    f"-Dbuild={build}", f"-Dllvm={llvm}", *tests])
    if not report.exists():
        return 1
    codes = Counter(test["code"] for test in json.loads(report.read_text())["tests"])
    passed, skipped = codes.pop("PASS", 0), codes.pop("UNSUPPORTED", 0)
    failed = sum(codes.values())
    if skipped and os.environ.get("CI"):
        print("In CI a skipped test is a failure.")
        failed, skipped = failed + skipped, 0
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
