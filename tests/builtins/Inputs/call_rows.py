"""Writes a kernel that calls each row of the table, as `cpp` expands it, and prints it.

Takes the repository's root and, to leave out the rows that it lacks, an architecture's number.
"""

import re
import subprocess
import sys

TYPES = {"v": "void", "i": "int", "u": "unsigned", "l": "long long", "m": "unsigned long long",
         "f": "float", "d": "double", "h": "unsigned short", "b": "int", "p": "void *",
         "a": "void *"}

table = subprocess.run(
    ["cpp", "-P", f"-I{sys.argv[1]}",
     "-DINTRINSIC(name,c,signature,effects,first,...)=@c,signature,first@",
     "-DOPERATOR_BUILTIN(c,signature,...)=@c,signature,10@",
     f"{sys.argv[1]}/targ_info/intrinsics.def"],
    check=True, capture_output=True, text=True).stdout
rows = [re.sub(r'["\s]', "", row).split(",") for row in re.findall("@(.*?)@", table)]
assert len(rows) > 300
target = int(sys.argv[2]) if sys.argv[2:] else 1000
rows = [(name, signature) for name, signature, first in rows
        if int(first) <= target and (target >= 20 or not re.search("generic|smem_pointer", name))]

print("#define AT(T, index) (*(T volatile *)(memory + index))")
print("__global__ void rows(double *memory) {")
for name, signature in sorted(rows, key=lambda row: row[0] == "__trap"):
    result = "" if signature[0] == "v" else f"AT({TYPES[signature[0]]}, 8) = "
    letters = signature[2:]
    # Not every instruction takes a constant for every operand.
    for constant in [None] if name == "__ptx_stackrestore" else range(len(letters) + 1):
        operands = [f"({TYPES[letter]})32" if index == constant and letter != "n"
                    else "1" if letter == "n" else f"AT({TYPES[letter]}, {index})"
                    for index, letter in enumerate(letters)]
        if name.startswith("__nvvm_barrier_sync"):  # There are only 16 barriers.
            operands[0] = operands[0].replace("32", "1")
        print(f"    {result}{name}({', '.join(operands)});")
print("}")
