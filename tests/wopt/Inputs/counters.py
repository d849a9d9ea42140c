"""Writes a C program that runs counted loops of every form near the ends of their types' ranges.

Each loop runs with its start and bound as arguments, then its step too and, for a seeded sample,
with constants. Only runs that end soon and overflow no signed counter are kept. One body's guard
against overlap depends on the count of trips. The host's compiler gives the answers.
"""

import itertools
import operator
import random

TYPES = {"int": (-2**31, 2**31), "unsigned": (0, 2**32), "long": (-2**63, 2**63),
         "unsigned long": (0, 2**64), "unsigned char": (0, 256), "short": (-2**15, 2**15)}
TESTS = {"<": operator.lt, "<=": operator.le, "!=": operator.ne, ">": operator.gt,
         ">=": operator.ge}
FORMS = ["for ({type} i = {start}; i {test} {bound}; i += {step}) {{ {body} }}",
         "{type} i = {start}; do {{ {body} i += {step}; }} while (i {test} {bound});"]
BODIES = ["sum = sum * 31 + i;", "sum += table[(unsigned)(i - ({start})) % 64] ^ i;",
          "sum = sum * 3 + table[trips++]; if (sum % 23 == 0) break;",
          "*cell += table[trips++] + 1;",
          "if (i & 2) continue; table[i & 63] += sum++;"]
PRAGMAS = ["", "", "", "#pragma unroll 3", "#pragma unroll"]
LONGEST = 40


def ends_soon(kind, test, step, start, bound, tests_first):
    low, end = TYPES[kind]
    count = start
    for trip in range(LONGEST):
        if (trip or tests_first) and not TESTS[test](count, bound):
            return True
        count += step
        if kind in ("int", "long") and not low <= count < end:
            return False
        count = (count - low) % (end - low) + low
    return False


def runs(chooser, kind, test, step, tests_first):
    low, end = TYPES[kind]
    near = [value for middle in (low, 0, 100, end // 2, end)
            for value in range(middle - 9, middle + 9) if low <= value < end]
    pairs = [(chooser.choice(near), chooser.choice(near)) for _ in range(400)]
    return [pair for pair in pairs if ends_soon(kind, test, step, *pair, tests_first)
            and (not tests_first or TESTS[test](*pair) or chooser.random() < 0.02)][:12]


def literal(kind, value):
    return f"({kind}){value % 2**64:#x}ul"


def function(name, parameters, pragma, loop):
    first, keyword, rest = loop.partition("do " if "do " in loop else "for ")
    print(f"static __attribute__((noinline)) unsigned long {name}({parameters}) {{",
          "unsigned long sum = 1; int trips = 0; unsigned *cell = table + turn++ % 7;",
          f"{first}\n{pragma}\n{keyword}{rest}", "return sum + *cell; }")


def main():
    chooser = random.Random(1)
    print("#include <stdio.h>\nstatic unsigned table[64] = {5, 7, 11, 13}, turn;")
    calls = []
    shapes = itertools.product(TYPES, TESTS, (1, 2, 3, -1, -4, 3 << 29), FORMS)
    for number, (kind, test, step, form) in enumerate(shapes):
        pairs = runs(chooser, kind, test, step, form.startswith("for"))
        body = chooser.choice(BODIES if "for" in form else BODIES[:-1])
        pragma = chooser.choice(PRAGMAS)
        if kind in ("int", "long"):
            body = body.replace("(i - ({start}))", "i")
        text = form.replace("{body}", body)

        def loop(start, bound, step=step):
            return text.format(type=kind, test=test, step=step, start=start, bound=bound)

        function(f"loop{number}", f"{kind} start, {kind} bound", pragma, loop("start", "bound"))
        pairs = [(literal(kind, start), literal(kind, bound)) for start, bound in pairs]
        calls += [f"loop{number}({start}, {bound})" for start, bound in pairs]
        if test in ("<", "<="):
            function(f"stepped{number}", f"{kind} start, {kind} bound, {kind} step", pragma,
                     loop("start", "bound", "step"))
            calls += [f"stepped{number}({start}, {bound}, {step})" for start, bound in pairs]
        for index, pair in enumerate(pairs[:2]):
            function(f"fixed{number}_{index}", "void", pragma, loop(*pair))
            calls.append(f"fixed{number}_{index}()")
    print("static __attribute__((noinline)) void show(int line, unsigned long sum) {",
          'printf("line %d: %lx\\n", line, sum); }\nint main(void) {')
    print(*(f"show(__LINE__, {call});" for call in calls), "return 0; }", sep="\n")


main()
