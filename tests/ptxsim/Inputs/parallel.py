"""Runs cases in the form of kernels.py on one core and on several, and compares the runs.

Each warp first does enough work that the grid is worth sharing. `=> None` expects nothing but that
the runs agree. Usage: parallel.py FILE OUT.ptx
"""

import subprocess
import sys

from kernels import count, find_cases, module_of

WORK = """    mov.u32 %r31, 0;
WORK: add.u32 %r31, %r31, 1; setp.lt.u32 %p7, %r31, 300; @%p7 bra WORK;
"""
BLOCKS = 600


def run(path, options, jobs):
    threads = count(options, "--block", 32) * BLOCKS
    result = subprocess.run(
        ["ptxsim", "--jobs", str(jobs), "--kernel", "test", "--grid", str(BLOCKS), "--block", "32",
         *options, path, f"u32[{threads}]"], capture_output=True, text=True, timeout=120)
    return result.returncode, result.stdout, result.stderr


def main(source, path):
    with open(source) as file:
        cases = find_cases(file.read())
    assert cases
    for title, options, module, body, mark, expectation in cases:
        with open(path, "w") as file:
            file.write(module_of(module, WORK + body))
        status, output, errors = alone = run(path, options.split(), 1)
        if mark == "!":
            assert status == 1 and expectation in errors, f"{title}\n{errors}"
        else:
            assert status == 0, f"{title}\n{errors}"
        if mark == "=" and expectation != "None":
            expected = [eval(expectation, {"t": i % 32, "b": i // 32, "i": i}) % 2**32
                        for i in range(32 * BLOCKS)]
            assert list(map(int, output.splitlines()[-1].split()[1:])) == expected, title
        for jobs in 2, 3, 7:
            assert run(path, options.split(), jobs) == alone, f"{title}, with {jobs} jobs"


if __name__ == "__main__":
    main(*sys.argv[1:])
