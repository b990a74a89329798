"""Simulate, refit and compute both fit statistics, from a finished fit."""

import pandas as pd

from benchmarks.common import context_for, formula_for, run_r, saved, seconds, show, simulated
from logitcore.methods.bootstrap import bootstrap_fit_tests, expected_seconds
from logitcore.runner import Runner


def _measure(name: str, table: pd.DataFrame, replicates: int) -> list[object]:
    with saved(table) as path:
        fit = context_for(path, formula_for(table)).fit
        ours = seconds(lambda: bootstrap_fit_tests(fit, replicates, 1, Runner()))
        fastglm, glm = run_r("bootstrap.R", path, formula_for(table), replicates)
    forecast = expected_seconds(fit, replicates)
    return [name, replicates, ours, forecast, fastglm, fastglm / ours, round(glm / ours)]


def main() -> None:
    cases = [
        ("20 rows, 4 levels", simulated(20, 0, (5, 60), levels=4), 9_999),
        ("20 rows, 3 numbers", simulated(20, 3, (5, 60)), 9_999),
        ("20 sparse rows, 3 levels and a number", simulated(20, 1, (2, 8), levels=3), 9_999),
        ("2,000 rows, 10 numbers", simulated(2_000, 10, (5, 30)), 999),
        ("2,000 rows, 40 levels and 2 numbers", simulated(2_000, 2, (5, 30), levels=40), 199),
    ]
    headers = ["Table", "Refits", "Ours (s)", "Forecast", "fastglm (s)", "Ratio", "Ratio to glm()"]
    show(headers, [_measure(*case) for case in cases])
