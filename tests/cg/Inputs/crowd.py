"""Prints a program with N variables that are live across N branches. It returns 0 if right."""

import sys

count = int(sys.argv[1])
print("volatile int one = 1, sink;\nint main(void) {")
for number in range(count):
    print(f"int v{number} = one + {number};")
print("for (int trip = 0; trip < one + 1; trip++) {")
for number in range(count):
    print(f"if (v{number} & 1) sink = v{number} += 2;")
print("}\nint sum = 0;")
for number in range(count):
    print(f"sum += v{number};")
print(f"return sum != {sum(value + 4 * (value & 1) for value in range(1, count + 1))};\n}}")
