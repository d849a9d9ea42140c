"""Removes waits and stalls from ptxas's code, one at a time, and counts what the hazard check sees.

A mutant is a program's cached listing with other control bits in one instruction: it waits for one
scoreboard fewer, or its stall count is 1. Instructions that no thread runs do not count.
The stall of a queued or a tensor instruction, or of an exit, is counted apart as a pause, since
ptxas seldom puts it there for a result.
"""

import argparse
import collections
import os
import pathlib
import random
import re
import subprocess
import tempfile

INSTRUCTION = re.compile(r"\s+/\*[0-9a-f]+\*/\s+(?:@\S+ )?(\w+)")
STALL_SHIFT, WAIT_SHIFT = 105 - 64, 116 - 64
CANNOT_RUN = 125

# ptxas also stalls to space out the instructions of a busy pipe, which takes up to this long.
PACING = 2
PAUSING = re.compile(r"LD|ST|ATOM|RED|SHFL|MATCH|S2U?R|MUFU|F2[FI]$|I2F$|FCHK|.MMA|EXIT")


class Subject:
    """A program, and the listing of its one cubin."""

    def __init__(self, program, folder):
        self.program = program
        self.environment = {**os.environ, "PTXSIM_CACHE": folder}
        done = self.run()
        assert done.returncode == 0, done.stderr
        self.path, = pathlib.Path(folder).iterdir()
        self.lines = self.path.read_text().split("\n")

    def run(self):
        return subprocess.run(["ptxsim", "--sass", "--jobs", "1", self.program], text=True,
                              capture_output=True, env=self.environment, timeout=120)

    def run_with(self, number, line):
        self.path.write_text("\n".join([*self.lines[:number], line, *self.lines[number + 1:]]))
        return self.run()

    def mutants(self):
        """Each is a kind, the number of the instruction's line, and its new second word."""
        for number, line in enumerate(self.lines):
            if not (instruction := INSTRUCTION.match(line)):
                continue
            word = int(self.lines[number + 1].split()[1], 16)
            for bit in range(WAIT_SHIFT, WAIT_SHIFT + 6):
                if word >> bit & 1:
                    yield "wait", number, word & ~(1 << bit)
            if word >> STALL_SHIFT & 15 > PACING:
                kind = "pause" if PAUSING.match(instruction[1]) else "stall"
                yield kind, number, word & ~(15 << STALL_SHIFT) | 1 << STALL_SHIFT

    def is_caught(self, number, word):
        return "ptxsim: hazard: " in self.run_with(number + 1, f"/* {word:#018x} */").stderr

    def is_reached(self, number):
        line = self.lines[number]
        end = INSTRUCTION.match(line).end()
        return self.run_with(number, line[:end] + "UNKNOWN" + line[end:]).returncode == CANNOT_RUN


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--count", type=int, default=20, help="of mutants, for each program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--least", type=float, default=0, help="a percentage, without the pauses")
    settings = parser.parse_args()
    dice, tried, caught = random.Random(settings.seed), collections.Counter(), collections.Counter()
    for program in settings.programs:
        with tempfile.TemporaryDirectory() as folder:
            subject = Subject(program, folder)
            mutants, left = list(subject.mutants()), settings.count
            dice.shuffle(mutants)
            for kind, number, word in mutants:
                if not left:
                    break
                if subject.is_caught(number, word):
                    caught[kind] += 1
                elif subject.is_reached(number):
                    text = " ".join(subject.lines[number].partition(";")[0].split())
                    print(f"missed a {kind}: {program}, line {number + 1}: {text}")
                else:
                    continue
                tried[kind] += 1
                left -= 1
    for kind in sorted(tried):
        print(f"caught {caught[kind]} of {tried[kind]} {kind}s")
    share = (caught["wait"] + caught["stall"]) / (tried["wait"] + tried["stall"])
    return 100 * share < settings.least


if __name__ == "__main__":
    raise SystemExit(main())
