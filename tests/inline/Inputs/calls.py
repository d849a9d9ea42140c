"""Usage: calls.py doubling|pointers|chain COUNT. Prints a program whose calls go that deep."""

import sys

shape, count = sys.argv[1], int(sys.argv[2])
print("static unsigned f0(unsigned x, void *unused) { return x * 3 + 1; }")
print("typedef unsigned Step(unsigned, void *);")
for level in range(1, count + 1):
    below = f"f{level - 1}"
    value = {"doubling": f"x ? {below}({below}(x, 0), 0) : 7",
             "pointers": f"x ? twice{level}({below}, x) : 7",
             "chain": f"1 + {below}(x, 0)"}[shape]
    if shape == "pointers":
        print(f"static unsigned twice{level}(Step *f, unsigned x) {{ return f(f(x, 0), 0); }}")
    print(f"static unsigned f{level}(unsigned x, void *unused) {{ return {value}; }}")
print("__device__ unsigned zero;")
print(f'int main(void) {{ printf("%u\\n", f{count}(zero, 0)); return 0; }}')
