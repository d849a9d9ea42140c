"""Prints a program that shows the layout of seeded random records, and what their members hold."""

import random

TYPES = {"_Bool": 1, "signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16,
         "int": 32, "unsigned": 32, "long": 64, "unsigned long": 64}
choices = random.Random(1)


def member(name, earlier):
    """Returns a declaration, and whether the member can be assigned a number."""
    kind, bits = choices.choice(list(TYPES.items()))
    attribute = choices.choice([""] * 8 + ["packed", "aligned(2)", "aligned(16)"])
    attribute = f" __attribute__(({attribute}))"
    style = choices.random()
    if style < 0.5:
        return f"{kind} {name} : {choices.randint(1, bits)}{attribute};", True
    if style < 0.65:
        return f"{kind} : {choices.choice([0, choices.randint(0, bits)])};", False
    if style < 0.75 and earlier:
        return f"R{choices.randrange(earlier)} {name}{attribute};", False
    return f"{kind} {name}{attribute};", True


def main():
    print('#include "show.h"')
    count = 120
    for number in range(count):
        members = [member(f"m{index}", min(number, 10)) for index in range(choices.randint(1, 7))]
        print(f"#pragma pack({choices.choice([''] * 6 + ['1', '2', '4'])})")
        print("typedef", choices.choice(["struct"] * 5 + ["union"]),
              choices.choice([""] * 4 + ["__attribute__((packed))"]),
              "{", *(text for text, _ in members), f"}} R{number};")
        print(f"static void show{number}(void) {{ static R{number} r; SHOW(_Alignof(R{number}));")
        for index, (_, is_number) in enumerate(members):
            if is_number:
                print(f"SHOW(r.m{index} = {choices.getrandbits(64)}u); SHOW(r.m{index} ^= 5);")
        print("SHOW_BYTES(r); }")
    print("int main(void) {", *(f"show{number}();" for number in range(count)), "}")


main()
