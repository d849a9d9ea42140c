"""Prints the SASS instructions that one call of each function takes, with nvcc and with nvopencc.

Usage: count_instructions.py NVOPENCC [ARCHITECTURE]. Needs nvcc, ptxas, cuobjdump and nvdisasm.
A count includes rare paths and subroutines, but not the loads and stores around the call.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

UNARY = """exp log sin cos tanh erf rsqrt exp2 exp10 expm1 log2 log10 log1p tan sinpi asin acos atan
    sinh cosh asinh cbrt erfc erfinv normcdf lgamma tgamma round""".split()
BINARY = "pow fmod atan2 hypot".split()
TYPES = {"float": "f", "double": ""}


def kernels(linkage):
    calls = {name: f"{name}{{0}}(*p)" for name in UNARY}
    calls.update({name: f"{name}{{0}}(*p, p[32])" for name in BINARY}, negate="-*p")
    return "".join(f"{linkage} __global__ void {real}_{name}({real} *p) "
                   f"{{ p += threadIdx.x; *p = {call.format(suffix)}; }}\n"
                   for real, suffix in TYPES.items() for name, call in calls.items())


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def count(folder, cubin):
    """Maps each kernel to its instructions and how many of those use local memory."""
    counts = {}
    for listing in run(folder, "cuobjdump", "-sass", cubin).split("Function : ")[1:]:
        opcodes = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+ )?([A-Z][A-Z0-9]*)", listing)
        counts[listing.split()[0]] = (len(opcodes) - opcodes.count("NOP"),
                                      opcodes.count("LDL") + opcodes.count("STL"))
    return counts


def main(compiler, architecture="80"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "theirs.cu").write_text(kernels('extern "C"'))
        Path(folder, "ours.c").write_text(kernels(""))
        run(folder, "nvcc", f"-arch=sm_{architecture}", "-cubin", "theirs.cu")
        run(folder, Path(compiler).resolve(), f"-TARG:compute_{architecture}", "ours.c", "-o",
            "ours.ptx")
        run(folder, "ptxas", f"-arch=sm_{architecture}", "ours.ptx", "-o", "ours.cubin")
        theirs, ours = count(folder, "theirs.cubin"), count(folder, "ours.cubin")
    print("function   nvcc  ours  ratio  local (nvcc, ours)")
    for real, suffix in TYPES.items():
        for name in UNARY + BINARY:
            kernel = f"{real}_{name}"
            old, new = (side[kernel][0] - side[f"{real}_negate"][0] + 1 for side in (theirs, ours))
            print(f"{name + suffix:9} {old:5} {new:5} {new / old:6.2f} "
                  f"{theirs[kernel][1]:6} {ours[kernel][1]:3}")


if __name__ == "__main__":
    main(*sys.argv[1:])
