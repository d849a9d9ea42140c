"""Sets a GPU's answers to the cycle model's microbenchmarks beside the model's own."""

import csv
from dataclasses import dataclass
from pathlib import Path

from runs import MODEL_ARCHITECTURE, MODEL_SMS
from sources import TESTS
from tools import Failure, find, run

PROGRAMS = ("microbenchmarks", "pairs")
HEADING = f"{'known answer':40} {'expected':>15} {'modelled':>9} {'measured':>9}  ratio"


@dataclass
class Answer:
    name: str
    least: float
    most: float
    modelled: float | None = None
    measured: float | None = None

    def __str__(self) -> str:
        figures = [f"{figure:9.4g}" if figure else f"{'-':>9}"
                   for figure in (self.modelled, self.measured)]
        ratio = f"{self.modelled / self.measured:6.2f}" if self.modelled and self.measured else ""
        expected = f"{self.least:g} to {self.most:g}"
        return f"{self.name:40} {expected:>15} {' '.join(figures)} {ratio}".rstrip()


def add_answers(answers: dict[str, Answer], column: str, output: str) -> None:
    for line in output.splitlines():
        if line.startswith("known\t"):
            _, name, figure, least, most = line.split("\t")
            answer = answers.setdefault(name, Answer(name, float(least), float(most)))
            setattr(answer, column, float(figure))


def run_program(name: str, build: Path, architecture: str, folder: Path,
                is_small: bool) -> list[Answer]:
    """nvcc builds it: the answers are known for its code, and must not move with our optimizer."""
    program, answers = folder / name, dict[str, Answer]()

    def fill(column: str, options: list[str], command: list[object]) -> None:
        try:
            run([find("nvcc"), *options, TESTS / f"timing/Inputs/{name}.cu", "-o", program])
            add_answers(answers, column, run(command).output)
        except Failure as error:
            print(f"No {column} figures from {name}: {error}")
        program.unlink(missing_ok=True)

    fill("measured", [f"-arch=sm_{architecture}"], [program, *([] if is_small else ["full"])])
    fill("modelled", [f"-arch=sm_{MODEL_ARCHITECTURE}", "-cudart", "shared"],
         [build / "bin/ptxsim", "--cycles=/dev/null", f"--sms={MODEL_SMS}", program])
    return list(answers.values())


def compare_with_model(build: Path, architecture: str, folder: Path, is_small: bool) -> None:
    print(f"\n{HEADING}")
    with (folder / "model.tsv").open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["name", "least", "most", "modelled", "measured"])
        for name in PROGRAMS:
            for answer in run_program(name, build, architecture, folder, is_small):
                print(answer)
                writer.writerow(vars(answer).values())
