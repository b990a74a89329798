import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from tabulate import tabulate

from logitcore.data.reading import read_table
from logitcore.model.formula import read_formula
from logitcore.sections.context import Context

RSCRIPT = os.environ.get("RSCRIPT", "Rscript")


def simulated(rows: int, numbers: int, trials: tuple[int, int], levels: int = 0) -> pd.DataFrame:
    """Columns x1, x2, ..., a category g if `levels` is given, and y successes out of n."""
    random = np.random.default_rng(rows + numbers)
    values = random.normal(size=(rows, numbers)).round(3)
    table = pd.DataFrame(values, columns=[f"x{i + 1}" for i in range(numbers)])
    eta = values @ random.normal(size=numbers) / np.sqrt(max(numbers, 1)) - 0.5
    if levels:
        codes = np.arange(rows) % levels
        table["g"] = [f"level{code}" for code in codes]
        eta = eta + random.normal(size=levels)[codes] / 2
    table["n"] = random.integers(trials[0], trials[1] + 1, rows)
    return table.assign(y=random.binomial(table["n"], expit(eta)))


def formula_for(table: pd.DataFrame) -> str:
    return "cbind(y, n - y) ~ " + " + ".join(table.columns.drop(["y", "n"]))


@contextmanager
def saved(table: pd.DataFrame, **dialect: Any) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "table.csv", index=False, **dialect)
        yield path


def context_for(path: Path, formula: str) -> Context:
    table = read_table(path.read_bytes())
    return Context(table, read_formula(formula, table.columns))


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def r_command(script: str, *arguments: object) -> list[str]:
    return [RSCRIPT, str(Path(__file__).with_name(script)), *map(str, arguments)]


def run_r(script: str, *arguments: object) -> list[float]:
    """The numbers that a script in this folder prints."""
    printed = subprocess.check_output(r_command(script, *arguments), text=True)
    return [float(word) for word in printed.split()]


def show(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(tabulate(rows, headers, "github", floatfmt=".3g", intfmt=","), flush=True)


def measured(command: Sequence[object]) -> tuple[str, float, int]:
    """What a program prints, its seconds, and its peak memory in MB."""
    # From a small parent, since a child's peak starts at its parent's.
    wrapper = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    started = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", wrapper, *map(str, command)], text=True
    )
    output, _, peak = printed.strip().rpartition("\n")
    return output, time.perf_counter() - started, int(peak)
