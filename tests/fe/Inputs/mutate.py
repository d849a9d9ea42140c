"""Feeds gfec seeded mutations of the programs in these tests. It must succeed or report an error.

Usage: mutate.py COUNT [SEED], or mutate.py --corpus FOLDER to write the programs for a fuzzer."""

import random
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
PART = re.compile(r"^//--- (\S+)\n(.*?)(?=^//---|\Z)", re.M | re.S)
TOKEN = re.compile(r'\w*"(?:\\.|[^"\n])*"|\w*\'(?:\\.|[^\'\n])+\'|\.?\d(?:[eEpP][-+]|[\w.])*|[\w$]+'
                   r'|\.\.\.|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S|\n')
STRUCTURE = set("(){}[];,\n")
# Unlike show.h's macros, these do not copy their argument into a string.
SHOW = """#define SHOW(...) printf("", (__VA_ARGS__))
#define SHOW_REAL SHOW
#define SHOW_BYTES(object) SHOW(&(object))"""


def run(*command, **settings):
    return subprocess.run(command, capture_output=True, errors="replace", timeout=120, **settings)


def programs():
    """Yields a suffix and preprocessed text for each."""
    for test in sorted(TESTS.glob("*.test")):
        for name, text in PART.findall(test.read_text()):
            if name.endswith(".txt"):
                yield from ((".i", line.split(" => ")[0]) for line in text.splitlines()[::4])
            elif name.endswith(".c") and "#include <assert.h>" not in text:
                source = text.replace('#include "show.h"', SHOW)
                yield ".i", run("cpp", "-P", "-w", input=source).stdout
            elif name.endswith((".i", ".gpu")):
                yield Path(name).suffix, text


def mutate(tokens, vocabulary, choices):
    tokens = list(tokens)
    for _ in range(choices.randint(1, 2)):
        place, other = choices.randrange(len(tokens)), choices.randrange(len(tokens))
        style = choices.random()
        if style < 0.8:  # A word for a word, or a sign for a sign, often keeps the syntax.
            nearby = tokens[max(place - 60, 0):place + 60]
            others = choices.choices(nearby, k=30) + choices.choices(vocabulary, k=5)
            alike = [token for token in others if token not in STRUCTURE
                     and token[0].isalnum() == tokens[place][0].isalnum()]
            if tokens[place] not in STRUCTURE and alike:
                tokens[place] = choices.choice(alike)
        elif style < 0.9:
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
        result = run("gfec", "-w", path, "-o", "mutant.B")
        if result.returncode == 0 or (result.returncode == 1 and "error: " in result.stderr):
            path.unlink()
        else:
            print(f"{path}: status {result.returncode}: {result.stderr[:400]}", flush=True)
            failed = True
    return failed


sys.exit(main(*sys.argv[1:]))
