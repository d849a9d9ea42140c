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
     "-DINTRINSIC(name,c,signature,first,...)=@c,signature,first@",
     "-DOPERATOR_BUILTIN(c,signature,...)=@c,signature,10@",
     f"{sys.argv[1]}/targ_info/intrinsics.def"],
    check=True, capture_output=True, text=True).stdout
rows = [re.sub(r'["\s]', "", row).split(",") for row in re.findall("@(.*?)@", table)]
assert len(rows) > 300
target = int(sys.argv[2]) if sys.argv[2:] else 1000
gone = "generic|smem_pointer" if target < 20 else "__ptx_vote" if target >= 70 else "^$"
rows = [(name, signature) for name, signature, first in rows
        if max(map(int, re.findall(r"\d+", first))) <= target and not re.search(gone, name)]


def argument(item, index, constant):
    """A choice is a number from 0 to 5, of which no two calls in a row have the same."""
    if item[0] in "=123456789":
        return f"memory + {16 * index}"
    if item.isupper():
        return str((constant + index) % 6)
    if item == "n":
        return "1"
    return f"({TYPES[item]})32" if index == constant else f"AT({TYPES[item]}, {index})"


print("#define AT(T, index) (*(T volatile *)(memory + index))")
print("__global__ void rows(double *memory) {")
for name, signature in sorted(rows, key=lambda row: row[0] == "__trap"):
    first, *items = re.findall(r"=?\d*[a-zA-Z]", signature)
    result = f"AT({TYPES[first]}, 8) = " if first in TYPES and first != "v" else ""
    items = items if first in TYPES else [first, *items]
    # Not every instruction takes a constant for every operand.
    for constant in [-1] if name == "__ptx_stackrestore" else range(len(items) + 1):
        operands = [argument(item, index, constant) for index, item in enumerate(items)]
        if name.startswith("__nvvm_barrier_sync"):  # There are only 16 barriers.
            operands[0] = operands[0].replace("32", "1")
        print(f"    {result}{name}({', '.join(operands)});")
print("}")
