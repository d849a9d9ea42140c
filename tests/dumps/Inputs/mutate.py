"""Feeds seeded mutations of the passes' tests to --passes. It must succeed or report an error, and
what it prints must read back.

Usage: mutate.py COUNT [SEED], or mutate.py --corpus FOLDER PHASE to write a phase's dumps for a
fuzzer and print its passes."""

import random
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[2]
TOKEN = re.compile(r'"(?:\\.|[^"\n])*"|->|-?\d+\.\d+|\w+|\s+|.')
NUMBERS = ["0", "1", "-1", "7", "32", "64", "65536", "2147483647", "-2147483648", "4294967296",
           "9223372036854775807"]


def run(passes, path):
    return subprocess.run(["be", "-w", f"--passes={passes}", f"-fD,{path}", "-o", "-"],
                          capture_output=True, errors="replace", timeout=60)


def dumps():
    """Yields the phase, the passes that its test runs, and the text of each."""
    for test in sorted([*TESTS.rglob("*.ssa"), *(TESTS / "cg").rglob("*.ops")]):
        text = test.read_text()
        yield (re.search(r"^\.dump (\w+)", text, re.M)[1], re.search(r"--passes=(\S*)", text)[1],
               re.sub(r"(?m)^ *//.*\n", "", text))


def passes_of(phase):
    Path("empty.dump").write_text(f".dump {phase}\n")
    return re.search(r"passes are (.*)", run("?", "empty.dump").stderr)[1].split(", ")


def kind(token):
    return re.sub(r"\d+", "0", re.sub(r"[a-zA-Z_]{2,}", "word", token))


def mutate(text, vocabulary, choices):
    if choices.random() < 0.2:
        lines = text.splitlines(keepends=True)
        line = lines.pop(choices.randrange(len(lines)))
        for _ in range(choices.randint(0, 2)):
            lines.insert(choices.randrange(len(lines)), line)
        return "".join(lines)
    tokens = TOKEN.findall(text)
    place = choices.choice([place for place, token in enumerate(tokens) if token.strip()])
    source = choices.choice([tokens, tokens, vocabulary])
    alike = [token for token in source if kind(token) == kind(tokens[place])]
    if kind(tokens[place]) == "0":
        alike = NUMBERS
    tokens[place] = choices.choice(alike if choices.random() < 0.9 else ["", *tokens])
    return "".join(tokens)


def fault(passes, path):
    result = run(passes, path)
    if result.returncode == 1 and "error: " in result.stderr:
        return None
    if result.returncode == 0:
        Path("result.dump").write_text(result.stdout)
        result = run("", "result.dump")
    return f"status {result.returncode}: {result.stderr[:400]}" if result.returncode else None


def main(count, seed="1", only_phase=None):
    corpus = list(dumps())
    if count == "--corpus":
        for number, (phase, _, text) in enumerate(corpus):
            if phase == only_phase:
                Path(seed, f"{number}.dump").write_text(text)
        print(",".join(passes_of(only_phase)))
        return False
    passes = {phase: passes_of(phase) for phase in {phase for phase, _, _ in corpus}}
    vocabulary = sorted({token for _, _, text in corpus for token in TOKEN.findall(text)})
    choices, failed = random.Random(seed), False
    for number in range(int(count)):
        phase, own_passes, text = choices.choice(corpus)
        path = Path(f"mutant{seed}-{number}.dump")
        path.write_text(mutate(text, vocabulary, choices))
        chosen = ",".join([own_passes, *choices.choices(passes[phase], k=choices.choice([0, 6]))])
        description = fault(chosen, path)
        if description:
            print(f"--passes={chosen} {path}: {description}", flush=True)
            failed = True
        else:
            path.unlink()
    return failed


sys.exit(main(*sys.argv[1:]))
