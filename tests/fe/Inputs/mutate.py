"""Feeds gfec seeded mutations of the programs in these tests. It must succeed or report an error.

Usage: mutate.py COUNT [SEED], or mutate.py --corpus FOLDER to write the programs for a fuzzer."""

import random
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
TOKEN = re.compile(r'"(?:\\.|[^"\n])*"|[\w.]+|[-+<>=&|!]+|\S|\n')


def programs():
    """Yields a suffix and preprocessed text for each."""
    for test in sorted(TESTS.glob("*.test")):
        for name, text in re.findall(r"^//--- (\S+)\n(.*?)(?=^//---|\Z)", test.read_text(), re.M | re.S):
            if name.endswith(".txt"):
                yield from ((".i", line.split(" => ")[0]) for line in text.splitlines()[::4])
            elif name.endswith(".c") and "#include <a" not in text:
                # Without the macros that repeat their argument, more mutations stay valid.
                text = text.replace('#include "show.h"', "#define SHOW(...) printf(\"\", (__VA_ARGS__))\n"
                                    "#define SHOW_REAL SHOW\n#define SHOW_BYTES(x) SHOW(&(x))")
                text = subprocess.run(["cpp", "-P", "-w"], input=text, capture_output=True, text=True).stdout
                yield ".i", text
            elif name.endswith((".i", ".gpu")):
                yield Path(name).suffix, text


def mutate(tokens, vocabulary, choices):
    tokens = list(tokens)
    for _ in range(choices.randint(1, 3)):
        place, other = choices.randrange(len(tokens)), choices.randrange(len(tokens))
        style = choices.random()
        if style < 0.6:  # A word for a word, or a sign for a sign, often keeps the syntax.
            alike = [token for token in choices.choices(tokens, k=30) + choices.choices(vocabulary, k=9)
                     if token[0].isalnum() == tokens[place][0].isalnum() and token not in "(){}[];,\n"]
            if tokens[place] not in "(){}[];,\n" and alike:
                tokens[place] = choices.choice(alike)
        elif style < 0.8:
            tokens[place:place] = tokens[other:other + choices.randint(1, 6)]
        elif len(tokens) > 4:
            del tokens[place:place + choices.randint(1, 3)]
    return " ".join(tokens)


def main(count, seed="1"):
    corpus = list(programs())
    if count == "--corpus":
        for number, (suffix, text) in enumerate(corpus):
            Path(seed, f"{number}{suffix}").write_text(text)
        return False
    corpus = [(suffix, TOKEN.findall(text)) for suffix, text in corpus if text.strip()]
    vocabulary = sorted({token for _, tokens in corpus for token in tokens})
    choices, failed = random.Random(seed), False
    for number in range(int(count)):
        suffix, tokens = choices.choice(corpus)
        path = Path(f"mutant{seed}-{number}{suffix}")
        path.write_text(mutate(tokens, vocabulary, choices))
        result = subprocess.run(["gfec", "-w", path, "-o", "mutant.B"], capture_output=True, errors="replace", timeout=60)
        if result.returncode == 0 or (result.returncode == 1 and "error: " in result.stderr):
            path.unlink()
        else:
            print(f"{path}: status {result.returncode}: {result.stderr[:400]}", flush=True)
            failed = True
    return failed


sys.exit(main(*sys.argv[1:]))
