"""Writes a C program that prints a checksum of each expression over edge values.

The host's compiler gives the right answers. Every expression is defined for all its inputs, or
says under which condition it is. With --constants the inputs are literals, which tests folding.
"""

import itertools
import sys

INTEGERS = ["0", "1", "2", "3", "7", "31", "32", "100", "255", "-1", "-2", "-128", "32768",
            "0x7fffffff", "-0x7fffffffL - 1", "0xffffffffL", "0x100000000L", "0x7fffffffffffffffL",
            "-0x7fffffffffffffffL - 1", "0x123456789abcdef1L"]
FLOATS = ["0.0", "-0.0", "1.0", "-1.5", "2.5", "0.1", "1e-40", "1e-310", "3e38", "16777217.0",
          "-2147483648.0", "1e300", "__builtin_huge_val()", "__builtin_nan(\"\")"]

# a, b are int; u, v unsigned; l, m long; x, y unsigned long; f, g float; d, e double.
SAFE_QUOTIENT = "b && (b != -1 || a != -0x7fffffff - 1)"
OPERATIONS = [
    *(f"{left} {operator} {right}" for left, right in ("uv", "xy") for operator in "+-*&|^"),
    *(f"{left} {operator} {right}" for left, right in ("ab", "uv", "lm", "xy", "fg", "de")
      for operator in ("<", "<=", "==", "!=", ">", ">=")),
    *(f"{left} {operator} {right}" for left, right in ("fg", "de") for operator in "+-*/"),
    "u << (v & 31)", "u >> (v & 31)", "a >> (v & 31)", "x << (v & 63)", "x >> (v & 63)",
    "l >> (v & 63)", "v ? u / v + 3 * (u % v) : 0", "y ? x / y + 3 * (x % y) : 0",
    f"{SAFE_QUOTIENT} ? a / b + 3u * (a % b) : 0", "m > 0 || m < -1 ? l / m ^ l % m : 0",
    "(signed char)a", "(unsigned short)a", "(long)a", "(long)u", "(float)a", "(float)u",
    "(float)l", "(float)x", "(double)l", "(double)x", "(float)d", "(double)f",
    "-f", "fabs(d)", "sqrtf(f)",
    "sqrt(d)", "floorf(f)", "ceil(d)", "rint(d)", "truncf(f)", "fmaf(f, g, f)", "fma(d, e, e)",
    "fabs(d) < 2e9 ? (int)d : 0", "f > -1 && f < 4e9f ? (unsigned)f : 0",
    "fabsf(f) < 9e18f ? (long)f : 0", "__builtin_popcount(u)", "x ? __builtin_clzl(x) : 0",
    "f != g ? fminf(f, g) : 0", "d != e ? fmax(d, e) : 0",
]

DIVISORS = [2, 3, 5, 6, 7, 10, 14, 16, 25, 641, 1000, 0x7fffffff]
REWRITES = [
    *(f"{name} / {divisor} + 5ul * ({name} % {divisor})"
      for name in "aulx" for divisor in DIVISORS),
    "a / -7", "l % -8", "a / (-0x7fffffff - 1)", "u / 0xfffffffbu", "x / 0xfffffffffffffff1ul",
    "(u & 255) / 7", "(u * 1 + 0) - 0", "(u & u) + (v - v)", "(u & 255) & 0xfff", "u - 5 + 9",
    "(9 - u) + 4", "u + -v", "(u - v) + v", "(u + v) - u", "u - (u + v)", "u - (u - v)",
    "(u + 3) - (u + v)", "u * 3 + u * 5", "u * 7 - u", "(u * 3) * 5", "(u << 2) * 3", "u * -1",
    "(a & 255) / (b & 15 | 1)", "u % (1u << (v & 31))", "(short)a * 12 / 4", "(a & ~7) / 8",
    "(u & 7) % (v | 8)", "(u & 0xff00) | (u & 0xff)", "(u >> 8) << 8", "(u >> 3) >> 4",
    "(a >> 20) >> 20", "(u >> 20) >> 20", "((u | 0xff00) ^ 0x10000) & 0xff", "(a & 0x7fff) >> 3",
    "(int)(u << 24) >> 24", "(signed char)(a & 63)", "u & (u | v)", "u ^ (u ^ v)", "u & ~u",
    "u << 5 | v >> 27", "u << (v & 31) | u >> (-v & 31)", "u >> (v & 31) | u << (-v & 31)",
    "(x >> 32) << 32 | (unsigned)x", "(int)((long)a * 3 + b)", "(long)(a & 255)",
    "(x & 0xffff) + (unsigned)(x >> 40)", "(x >> 40) + (unsigned long)(unsigned)(x >> 40)",
    "(unsigned long)u / (v | 1ul)", "(long)a / (long)(b & 0x7fffffff | 1)", "(long)a < (long)b",
    "(unsigned long)u > 77", "(float)(long)a", "(double)(unsigned long)u", "a <= a", "u >= 1",
    "(u >> 4 & 3) != 0", "(u >> 30 & 7) == 0", "(x >> 40 & 5) != 0", "(a >> 30 & 6) != 0",
    "(u >> 1) < (v >> 1)", "a <= 99", "u - v == 0", "(u ^ v) != 0", "u + 5 == 3",
    "(short)a + 5 < 3", "(short)a + 1 > (short)a", "u + 1 > u", "!(f < g)", "!(a < b)",
    "(a < b) | (a == b)", "(u < v) & (a < b)", "(a > 3) & (a < 100)", "(a < -2) | (a > 7)",
    "a < b ? a : b", "u > v ? u : v", "a <= 99 ? a : 99", "(a & 15) < 16 ? (a & 15) : 16",
    "min(a & 15, b | 16 | b & 255)", "min(u & 15, v & 255)", "max(a & 15, -1)", "abs(a & 255)",
    "(short)a < 0 ? -(short)a : (short)a", "(a < b) == (u < v)", "(a ? 3 : 5) * 7",
    "!(a && b) ? u : v", "a ? (b ? u : v) : v", "a ? u : (b ? u : v)", "(a ? 0 : b) == 7",
    "f * 1.0f", "d - 0.0", "f + 0.0f", "f + -g", "-d * -e", "fabsf(-f)", "-(-d)", "f / 4",
    "(double)f < 0.5", "(double)f < 0.1", "(float)((double)f * g)", "(float)sqrt(f)",
    "(float)(1.0 / f)", "(float)(f + (g > 0 ? g : 0.0))", "(float)floor(f)", "(float)(f * 0.1)",
    "fabsf(f) < 1e9f ? (int)floorf(f) : 0", "(u ^ 5) ^ 9", "(float)(f + (a ? g : 0.0) + 0)",
    "a < 0 ? -u : u", "a < b ? (double)f : g",
    "(short)a < 0 ? -(short)a : (int)(short)a", "(float)(f * (a ? (double)g : (double)f))",
    "(float)(f * 0.5 + g)", "(float)(g - 2.0 * f)", "(float)(f * -0.25 - 1.0)",
    "(double)f < e ? (double)f : 0.0",
    "fabsf(f) < 9e18f ? (long)(double)f : 0",
    "(float)(f * 0.3 + g)", "(float)(fabs(f) / -(double)g)", "(float)((short)a / 255.0)",
    "(float)((double)a * f)", "f ? (float)(fmax(f, 0.5) * g) : 0",
    "(float)(g + (a ? (double)(f / g) : 0.0))", "(float)(g + (a ? (double)(f / g) : 0.1))",
    "u % (a ? 16 : 64) + u / (4u << (v & 15))", "x / (4ul << (v & 31))",
    "a % (int)(2u << (v & 15))", "l % (1l << (v & 31))", "a % (b & 1 ? 8 : -0x7fffffff - 1)",
]

PROLOGUE = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef __NVOPENCC__
#define min(p, q) ((p) < (q) ? (p) : (q))
#define max(p, q) ((p) > (q) ? (p) : (q))
#endif
static unsigned long of_integer(unsigned long value) { return value; }
static unsigned long of_float(double value) {
    union { double value; unsigned long bits; } pun = {value};
    return value != value ? 1 : pun.bits;
}
#define BITS(value) _Generic(value, float: of_float, double: of_float, default: of_integer)(value)
#define MIX(value) (sum = (sum ^ sum >> 29 ^ (value)) * 0x9e3779b97f4a7c15ul + 1)
#define PARAMETERS long l, long m, double d, double e
#define NAMES int a = l, b = m; unsigned u = l, v = m; size_t x = l, y = m; float f = d, g = e
"""


def inputs():
    for first, second in itertools.product(range(len(INTEGERS)), repeat=2):
        yield (INTEGERS[first], INTEGERS[second],
               FLOATS[first % len(FLOATS)], FLOATS[second % len(FLOATS)])


def main(is_folded):
    expressions = OPERATIONS if is_folded else OPERATIONS + REWRITES
    print(PROLOGUE, "static const struct { long l, m; double d, e; } rows[] = {")
    print(*(f"{{{', '.join(row)}}}," for row in inputs()), "};")
    for number, expression in enumerate(expressions):
        print("static", "inline" if is_folded else "__attribute__((noinline))",
              f"unsigned long value{number}(PARAMETERS) {{ NAMES; return BITS({expression}); }}")
        print(f"static __attribute__((noinline)) unsigned long sum{number}(void) {{",
              "unsigned long sum = 0;")
        # Several loops, since #pragma unroll has a limit on size.
        for first in range(0, len(INTEGERS) ** 2, 2 * len(INTEGERS)):
            print("#pragma unroll", "" if is_folded else 1)
            print(f"for (int i = {first}; i < {first + 2 * len(INTEGERS)}; i++)",
                  f"MIX(value{number}(rows[i].l, rows[i].m, rows[i].d, rows[i].e));")
        print("return sum; }")
    print("int main(void) {")
    for number, expression in enumerate(expressions):
        print(f'printf("%s: %lx\\n", "{expression}", sum{number}());')
    print("return 0; }")


main("--constants" in sys.argv)
