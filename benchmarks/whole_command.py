"""From a CSV file to coefficients with profile intervals, start-up included."""

import subprocess

from benchmarks.common import formula_for, run_r, saved, seconds, show, simulated
from tests.servers import MANAGE


def _measure(rows: int, numbers: int) -> list[object]:
    table = simulated(rows, numbers, (5, 30) if rows < 1000 else (1, 1))
    repeats = 3 if rows < 10_000 else 1
    with saved(table) as path:
        formula = formula_for(table)
        command = [*MANAGE, "analyse", path, "--formula", formula, "--only", "coefficients,summary"]
        ours = seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)
        in_r = seconds(lambda: run_r("whole_command.R", path, formula), repeats)
    return [f"{rows:,} × {numbers}", ours, in_r, in_r / ours]


def main() -> None:
    sizes = [(20, 3), (2_000, 10), (100_000, 20)]
    show(["Table", "analyse (s)", "Rscript (s)", "Ratio"], [_measure(*size) for size in sizes])
