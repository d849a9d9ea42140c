"""Turns seeds into cases, and cases into a program. `cases.py SEED...` prints one."""

import bisect
import random
import sys
from dataclasses import dataclass
from pathlib import Path

import constants
import layouts
import names
import nans
import wide_integers
from draft import DETAILS, KINDS, Draft

HARNESS = Path(__file__).resolve().parent / "Inputs" / "harness.cuh"
WRITERS = {"names": names.write, "layout": layouts.write, "int128": wide_integers.write,
           "nans": nans.write, "constants": constants.write}
WEIGHTS = {"names": 4, "layout": 4, "int128": 3, "nans": 1, "constants": 1}
# Seeds with the same quotient by this share their flags and features, and so can share a file.
GROUP = 250


@dataclass
class Case:
    seed: int
    kind: str
    lines: list[str]


def standard(seed: int) -> str:
    return ("c++17", "c++20")[seed // GROUP % 2]


def level(seed: int) -> str:
    return ("-O2", "-O0", "-O0", "-O2")[seed // GROUP % 4]


def features_of_group(seed: int, features: set[str]) -> set[str]:
    """Some groups lack some features: a repair that one case sets off may hide another's need."""
    dice = random.Random(f"group {seed // GROUP}")
    if seed // GROUP % 3 == 2:
        fewer = features - {feature for feature in KINDS + DETAILS if dice.random() < 0.4}
        if fewer.intersection(KINDS):
            return fewer
    return features


def generate(seed: int, features: set[str]) -> Case:
    draft = Draft(seed, features_of_group(seed, features) | {standard(seed)})
    kind = draft.pick([kind for kind in KINDS if draft.has(kind) for _ in range(WEIGHTS[kind])])
    return Case(seed, kind, WRITERS[kind](draft))


class Program:
    def __init__(self, cases: list[Case]):
        self.cases = cases
        seed = cases[0].seed
        self.lines = [f"// nvcc-open -w -arch=compute_90 -std={standard(seed)} -Xopencc "
                      f"{level(seed)} -cudart shared FILE -o t && ptxsim ./t",
                      *HARNESS.read_text().splitlines()]
        self.starts = []
        for case in cases:
            self.starts.append(len(self.lines) + 1)
            self.lines += ["", f"// Seed {case.seed}: {case.kind}", *case.lines]
        self.starts.append(len(self.lines) + 1)
        self.lines += ["", "void (*const cases[])() = {",
                       *(f"    case_{case.seed}," for case in cases), "    nullptr};",
                       "int main(int argc, char **argv) {",
                       "    return hunt::run_all(cases, argc, argv);", "}"]

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def case_at(self, line: int) -> Case | None:
        index = bisect.bisect(self.starts, line) - 1
        return self.cases[index] if 0 <= index < len(self.cases) else None


if __name__ == "__main__":
    chosen = [generate(int(seed), {*KINDS, *DETAILS}) for seed in sys.argv[1:]]
    print(Program(chosen).text(), end="")
