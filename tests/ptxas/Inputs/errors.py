"""Assembles each case of errors.test. Usage: errors.py FILE FOLDER"""

import pathlib
import subprocess
import sys

HEADING = ".version 8.0\n.target sm_90\n.address_size 64\n"
KERNEL = ".entry k() {{ .reg .b32 %r<2>; .reg .b64 %rd<2>; {} }}"


def fails_rightly(code, message, folder):
    ptx, cubin = folder / "bad.ptx", folder / "bad.cubin"
    is_whole = code.startswith("file: ")
    ptx.write_text(HEADING + (code.removeprefix("file: ") if is_whole else KERNEL.format(code)))
    result = subprocess.run(["ptxas-open", "-w", "-arch=sm_90", ptx, "-o", cubin], text=True,
                            capture_output=True)
    first_line = result.stderr.partition("\n")[0]
    is_right = (result.returncode == 1 and first_line.startswith(f"{ptx}:4: error: ")
                and message in first_line and not cubin.exists())
    if not is_right:
        print(f"{code}\n    status {result.returncode}: {first_line}")
    return is_right


def main(path, folder):
    folder.mkdir(exist_ok=True)
    (folder / "bad.cubin").unlink(missing_ok=True)
    cases = [line[2:].split(" => ") for line in path.read_text().splitlines() if line[:2] == "> "]
    return not all([fails_rightly(*case, folder) for case in cases])


if __name__ == "__main__":
    sys.exit(main(*map(pathlib.Path, sys.argv[1:])))
