"""The statistics of gpu_check.py: how two builds' kernel times compare, and how much is noise."""

import csv
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from statistics import geometric_mean, median, quantiles

Times = dict[str, list[float]]  # One run's samples in milliseconds, by kernel.

HEADING = f"{'kernel':44} {'ours, ms':>9} spread {'nvcc, ms':>9} spread  ratio control"
EXTREMES_SHOWN = 10
CLOCK_TICK = 1e-6  # The harness prints no finer, so a sample of 0 counts as this.


@dataclass
class Row:
    kernel: str
    ours_ms: float
    ours_spread: float
    nvcc_ms: float
    nvcc_spread: float
    ratio: float
    control: float  # The ratio of one executable to itself, so 1 but for noise.

    def __str__(self) -> str:
        return (f"{self.kernel:44} {self.ours_ms:9.4f} {self.ours_spread:6.1%} {self.nvcc_ms:9.4f} "
                f"{self.nvcc_spread:6.1%} {self.ratio:6.3f} {self.control:7.3f}")

    @property
    def exceeds_noise(self) -> bool:
        noise = max(self.ours_spread, self.nvcc_spread, abs(self.control - 1))
        return abs(self.ratio - 1) > noise


def read_times(output: str) -> Times:
    times: Times = {}
    for line in output.splitlines():
        if line.startswith("time\t"):
            _, name, *samples = line.split("\t")
            while name in times:
                name += "'"
            times[name] = [max(float(sample), CLOCK_TICK) for sample in samples]
    return times


def spread(samples: list[float]) -> float:
    """The interquartile range, as a share of the median."""
    lower, middle, upper = quantiles(samples, method="inclusive")
    return (upper - lower) / middle


def compare(program: str, ours: list[Times], nvcc: list[Times]) -> list[Row]:
    def pooled(rounds: list[Times], kernel: str) -> list[float]:
        return [sample for times in rounds for sample in times[kernel]]

    rows = []
    for kernel in ours[0]:
        if all(kernel in times for times in ours + nvcc):
            our_samples, their_samples = pooled(ours, kernel), pooled(nvcc, kernel)
            our_time, their_time = median(our_samples), median(their_samples)
            control = median(pooled(nvcc[1::2], kernel)) / median(pooled(nvcc[::2], kernel))
            rows.append(Row(f"{program}:{kernel}", our_time, spread(our_samples), their_time,
                            spread(their_samples), our_time / their_time, control))
    return rows


def summarize(rows: list[Row]) -> str:
    if not rows:
        return "No kernel was timed"
    clear = sorted((row for row in rows if row.exceeds_noise), key=lambda row: -row.ratio)
    slower = [row for row in clear if row.ratio > 1]
    faster = [row for row in reversed(clear) if row.ratio < 1]
    lines = [""]
    for word, group in ("slower", slower), ("faster", faster):
        lines.append(f"{len(group)} {word} than nvcc's by more than their noise")
        lines += map(str, group[:EXTREMES_SHOWN])
    for title, ratios in (("to nvcc's time", [row.ratio for row in rows]),
                          ("the control", [row.control for row in rows])):
        lines.append(f"{len(rows)} kernels, {title}: geometric mean {geometric_mean(ratios):.3f}, "
                     f"from {min(ratios):.3f} to {max(ratios):.3f}")
    return "\n".join(lines)


def write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(column.name for column in fields(Row))
        for kernel, *figures in map(astuple, rows):
            writer.writerow([kernel, *(f"{figure:.6g}" for figure in figures)])
