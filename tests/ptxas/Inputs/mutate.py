"""Spoils valid PTX word by word. ptxas-open must assemble the result or refuse it, never crash.

Most changes keep the syntax, so they reach selection and the passes, as changes of bytes seldom do.
"""

import argparse
import pathlib
import random
import re
import subprocess
import sys
import time

import agree
import random_lines

TOKEN = re.compile(r"[%.]?[\w$]+|\s+|.")
ODD_WORDS = ["0", "-1", "4294967296", "99999999999999999999", "1.5", "0f7fc00000", "_", "{", "}",
             "!", "|", "[]", "{}", "()", ".v4", ".b128", ".pred", "%tid", "%clock64", "tile", "k0"]


def kind_of(token):
    return token[0] if token[0] in "%." else "0" if token[0].isdigit() else token[0].isalpha()


def mutated(dice, tokens, words):
    tokens = list(tokens)
    places = [index for index, token in enumerate(tokens) if not token.isspace()]
    for _ in range(dice.choice([1, 1, 2, 4])):
        # The line under test is near the end.
        index = dice.choice(places[-150:] if dice.random() < 0.7 else places)
        alike = words.get(kind_of(tokens[index] or "_"), ODD_WORDS)
        tokens[index] = dice.choice([dice.choice(alike)] * 6 + [
            dice.choice(ODD_WORDS), "", tokens[index] + dice.choice(alike), tokens[index] * 2])
    return "".join(tokens)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="inputs that fail stay here")
    parser.add_argument("--count", type=int, default=10**9)
    parser.add_argument("--seconds", type=float, default=10**9)
    parser.add_argument("--seed", type=int, default=1)
    settings = parser.parse_args()
    settings.folder.mkdir(parents=True, exist_ok=True)
    tests = [*agree.HERE.parent.glob("*.test"), agree.HERE.parents[1] / "sass/instructions.test"]
    lines = [line.split(" == ")[0] for test in sorted(tests)
             for line in agree.instructions.read_lines(test)]
    lines += map(random_lines.generate, range(20))
    words = {}
    for token in sorted(set(TOKEN.findall(" ".join(lines)))):
        words.setdefault(kind_of(token), []).append(token)

    dice, end = random.Random(settings.seed), time.time() + settings.seconds
    ptx, tried, assembled, failures = settings.folder / "input.ptx", 0, 0, 0
    while tried < settings.count and time.time() < end and failures < 20:
        target = dice.choice([80, 90])
        agree.write_module(ptx, [dice.choice(lines)], target)
        ptx.write_text(mutated(dice, TOKEN.findall(ptx.read_text()), words))
        result = subprocess.run(["ptxas-open", "-w", "-OPT:verify", f"-arch=sm_{target}", ptx,
                                 "-o", "/dev/null"], capture_output=True, text=True, timeout=60)
        tried += 1
        assembled += not result.returncode
        if result.returncode not in (0, 1) or "Sanitizer" in result.stderr \
                or "runtime error" in result.stderr:
            failures += 1
            print(ptx.rename(settings.folder / f"{tried}.ptx"), result.stderr[:300], flush=True)
    print(f"{tried} inputs, {assembled} assembled, {failures} crashes")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
