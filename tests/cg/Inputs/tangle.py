"""Prints a C program whose variables live through a tangle of gotos, and that prints them.

Usage: tangle.py SEED SHAPE SIZE. A ladder and a nest have dominance frontiers of quadratic size.
"""

import random
import sys

dice = random.Random(int(sys.argv[1]))
shape, size = sys.argv[2], int(sys.argv[3])
NAMES = "abcdef"


def work():
    to, left, right = (dice.choice(NAMES) for _ in range(3))
    return dice.choice([f"{to} = {left} * 3 + {right};", f"{to} = {left};", f"{to} = 7;", ";"])


def maybe_goto(label, odds):
    return f"if (fuel && (fuel--, next() % {odds} == 0)) goto {label};"


print("int printf(const char *, ...);")
print("static unsigned state = 1;")
print("static unsigned next(void) { return (state = state * 1103515245 + 12345) >> 16; }")
print("static inline __attribute__((always_inline)) void run(unsigned a) {")
print(f"unsigned fuel = {4 * size}, b = 1, c = 2, d = 3, e = 4, f = 5;")
if shape == "ladder":
    for rung in range(size):
        print(work(), maybe_goto(f"l{rung}", size))
    for rung in range(size):
        print(f"l{rung}:", work())
elif shape == "nest":
    for level in range(size):
        print(f"l{level}:", work())
    for level in reversed(range(size)):
        print(work(), maybe_goto(f"l{level}", size // 3))
else:
    # The one store to `late` comes after its use in the text.
    print("unsigned late; goto set; back:")
    for label in range(size):
        print(f"l{label}:", work(), maybe_goto(f"l{dice.randrange(size)}", 4))
    print("a += late; goto end; set: late = next(); goto back; end:")
print('printf("%u %u %u %u %u %u\\n", a, b, c, d, e, f); }')
print("int main(void) { for (unsigned trip = 0; trip < 8; trip++) run(trip); return 0; }")
