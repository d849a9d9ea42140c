"""Checks that deep input is refused, and that input which is only long compiles."""

import subprocess
import sys
from pathlib import Path

MANY, LONG = 1_000_000, 20_000
DEEP = {
    "parentheses": "int x = " + "(" * MANY,
    "prefixes": "int f(int x) { return " + "-~" * MANY + "x; }",
    "casts": "int f(int x) { return " + "(int)" * MANY + "x; }",
    "sum": "int f(int x) { return x" + "+x" * MANY + "; }",
    "assignments": "void f(int x) { " + "x=" * MANY + "x; }",
    "conditionals": "int f(int x) { return " + "x?1:" * MANY + "x; }",
    "arrows": "struct S { struct S *p; }; void *f(struct S *p) { return p" + "->p" * MANY + ";}",
    "blocks": "void f(void) " + "{" * MANY + "}" * MANY,
    "ifs": "void f(int x) { " + "if (x)" * MANY + ";}",
    "declarator": "int " + "(" * MANY,
    "pointers": "int " + "*" * LONG + "p;",
    "dimensions": "int a" + "[1]" * LONG + ";",
    "records": "struct {" * MANY,
    "members": "typedef int T0;" + "".join(
        f"typedef struct {{ T{n} m; }} T{n + 1};" for n in range(LONG)),
    "braces": "int x = " + "{" * MANY,
    "typeof": "typeof(" * MANY,
    "attributes": "int x " + "_Alignas(int " * MANY,
}
FLAT = {
    "flat sum": "int f(int x) { return x" + "+x" * LONG + "; }",
    "nested sum": "int f(int x) { return " + "x+(" * LONG + "x" + ")" * LONG + "; }",
    "conjunction": "int f(int x) { return x" + "&&x" * LONG + "; }",
    "commas": "void f(int x) { x++" + ",x++" * LONG + "; }",
    "else-ifs": "void f(int x) { " + "if (x) x--; else " * LONG + ";}",
    "cases": "void f(int x) { switch (x) {" + "".join(f"case {n}:" for n in range(LONG)) + ";} }",
    "constants": "const int c0 = 1;" + "".join(
        f"const int c{n + 1} = c{n} ^ c{n};" for n in range(LONG)),
    "elvis": "int f(int x) { return " + "(" * 100 + "x" + "?:1)" * 100 + "; }",
    "empty elements": "struct {} a[1L << 50] = {1};",
}

failed = False
for name, text in (DEEP | FLAT).items():
    Path("limit.i").write_text(text)
    result = subprocess.run(["gfec", "limit.i", "-o", "limit.B"], capture_output=True, text=True)
    is_deep = name in DEEP
    if result.returncode != is_deep or ("nested more than" in result.stderr) != is_deep:
        print(f"{name}: status {result.returncode}: {result.stderr[:300]}")
        failed = True
sys.exit(failed)
