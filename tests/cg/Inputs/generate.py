"""Prints a random C program, by seed, full of what CG's passes look for.

It has no undefined behaviour, so the host's compiler says what it must print.
"""

import random
import sys

HEAD = """
#ifdef HOST
#define __shared__
#endif
int printf(const char *, ...);
typedef unsigned long long u64;
typedef union __attribute__((aligned(16))) {
    unsigned char u8[48]; signed char s8[48]; unsigned short u16[24]; short s16[24];
    unsigned u32[12]; u64 u64[6];
} Block;
struct __attribute__((packed)) Packed { char pad; short s16; unsigned u32; u64 u64; };
Block first, second[2];
static __shared__ Block shared;
static unsigned hash(const Block *block, unsigned sum) {
    for (int i = 0; i < 12; i++) sum = sum * 31 + block->u32[i];
    return sum;
}
"""
FIELDS = {"u8": 48, "s8": 48, "u16": 24, "s16": 24, "u32": 12, "u64": 6}
BLOCKS = ["p->", "p->", "q->", "first.", "shared.", "second[n & 1]."]
VARIABLES = [f"v{number}" for number in range(8)]
pick, between = random.choice, random.randint


def variable():
    return pick(VARIABLES)


def byte_of(word, index, signed):
    return f"({'signed' if signed else 'unsigned'} char)({word} >> {8 * index})"


def dot_product(a, b):
    signs, order = (between(0, 1), between(0, 1)), random.sample(range(4), pick([3, 4, 4, 4]))
    return " + ".join(f"{byte_of(a, i, signs[0])} * {byte_of(b, i, signs[1])}" for i in order)


def expression(depth=2):
    a, b, count = variable(), variable(), between(1, 31)
    if not depth:
        return pick([a, a, a, f"{pick([0, 1, 255, 65535, between(0, 2**32 - 1)])}u"])
    left, right = expression(depth - 1), expression(depth - 1)
    mask = (1 << between(1, 32 - count)) - 1
    return "(unsigned)(" + pick([
        f"{left} {pick('+-*&|^')} {right}",
        f"{left} {pick('+-*&|^')} {right}",
        f"({pick(['short', 'unsigned short', 'signed char'])}){left}",
        f"{pick('-~')}{left}",
        f"{left} {pick(['<<', '>>'])} {pick([count, 8, 16, 24])}",
        f"(int){left} >> {pick([count, 8, 16, 24])}",
        f"({a} << {count}) {pick('|^+')} ({b} >> {32 - count})",
        f"{a} << ({b} & 31) | {a} >> (-{b} & 31)",
        f"{a} >> ({b} & 31) | {a} << ((32 - {b}) & 31)",
        f"{left} >> {count} & {mask}u",
        f"({a} & ~{mask << count}u) | ({b} << {count} & {mask << count}u)",
        " | ".join(f"({pick([a, b])} >> {8 * between(0, 3)} & 255) << {8 * i}" for i in range(4)),
        f"({left} & {pick([0xff00ff, 0xffff, 0xff000000])}u) | {right} << {pick([8, 16, 24])}",
        dot_product(a, b),
        f"!({left} {pick(['<', '==', '>='])} {right}) ? {a} : {b}",
        f"((u64)({pick(['int', 'unsigned'])}){left} * {pick([b, '12', '-3', f'(int){b}'])}"
        f" + {a}) >> {count}",
        f"((u64){left} << 32 | {right}) >> {count}",
    ]) + ")"


def run_of_accesses():
    block, other, field = pick(BLOCKS), pick(BLOCKS), pick(list(FIELDS))
    length = min(pick([2, 3, 4, 4, 8, 16]), FIELDS[field])
    start = between(0, FIELDS[field] - length) & pick([-1, -4, -4, -16])
    indexes = list(range(start, start + length))
    if between(0, 2) == 0:
        random.shuffle(indexes)
    form = pick(["{v} += {b}{f}[{i}];", "{b}{f}[{i}] = {e};", "{b}{f}[{i}] = {o}{f}[{i}];",
                 "{b}{f}[{i}] = {b}{f}[{i}] * {o}{f}[{i}] % 7u + {e};" if "8" in field
                 else "{b}{f}[{i}] ^= {o}{f}[{i}] + {e};", "{b}{f}[{i}] = v0 >> 8 * ({i} & 3);"])
    return [form.format(v=variable(), b=block, o=other, f=field, i=index,
                        e=expression(between(0, 1)))
            for index in indexes]


def statements(depth):
    kind = between(-1, 9 if depth else 6)
    a, b, c = random.sample(VARIABLES, 3)
    if kind < 0:
        fill = f"for (int k = 0; k < 12; k++) t[k] = {a} * k + {b};"
        return [f"{{ unsigned t[12]; {fill}", *body(0, between(0, 1)), f"{c} ^= t[{a} % 12]; }}"]
    if kind <= 1:
        lines, others = run_of_accesses(), run_of_accesses()[:pick([0, 0, 1, 4])]
        for line in others:
            lines.insert(between(0, len(lines)), line)
        return lines
    if kind <= 3:
        return [f"{a} = {expression()};"]
    if kind == 4:
        return [f"{{ unsigned old = {a}; {a} = {b}; {b} = {c}; {c} = old; }}"]
    if kind == 5:
        member = f"((struct Packed *)(p->u8 + {between(0, 30)}))->{pick(['s16', 'u32', 'u64'])}"
        return [pick([f"{a} ^= {member};", f"{member} = (u64){a} << 29 ^ {b};"])]
    if kind == 6:
        return [f"if ({a} & 2) {pick(BLOCKS)}u32[{between(0, 11)}] = {b};"]
    if kind == 7:
        return [f"if ({expression(1)} & 4) {{", *body(depth - 1, 2), "} else {",
                *body(depth - 1, between(0, 1)), "}"]
    return [f"for (int i{depth} = 0; i{depth} < n; i{depth}++) {{", *body(depth - 1, 3),
            f"if (({a} & 7) == 1) {pick(['break', 'continue'])};", *body(0, between(0, 1)), "}"]


def body(depth, count):
    return [line for _ in range(count) for line in statements(depth)]


def main(seed, function_count):
    random.seed(seed)
    print(HEAD)
    for number in range(function_count):
        print(f"__attribute__((noinline)) unsigned f{number}(Block *p, Block *q, int n) {{")
        for index, name in enumerate(VARIABLES):
            print(f"unsigned {name} = {pick(BLOCKS)}u32[{index}] + {between(0, 2**32 - 1)}u;")
        print("\n".join(body(2, 6)))
        print("return " + " + ".join(f"{name} * {2 * index + 1}"
                                     for index, name in enumerate(VARIABLES)) + ";\n}")
    print("int main(void) {\nunsigned sum = 1;")
    print("for (int i = 0; i < 12; i++) shared.u32[i] = first.u32[i] = 0x9e3779b9u * (i + 1);")
    for number in range(function_count):
        for arguments in ["&first, &first, 3", "second, &shared, 2", "&shared, second + 1, 5"]:
            print(f"sum += f{number}({arguments});")
        print(f'printf("f{number} %x %x\\n", sum, '
              "hash(&first, hash(&shared, hash(second, hash(second + 1, 0)))));")
    print("return 0;\n}")


main(int(sys.argv[1]), int(sys.argv[2]))
