"""Laplace fits with standard errors, from a table in memory, beside glmer and glmmTMB."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.common import context_for, run_r, seconds, show, simulated
from logitcore.methods.bootstrap import bootstrap_fit_tests
from logitcore.runner import Runner
from logitcore.sections.context import Context
from tests.servers import MANAGE

CBPP = "cbind(incidence, size - incidence) ~ factor(period) + (1 | herd)"
VERBAGG = "r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item)"
NESTED = "y ~ x1 + x2 + x3 + (1 | site / plot)"


def _write_nested(path: Path) -> None:
    """100,000 one-trial rows in 5,000 plots, ten to a site."""
    random, table = np.random.default_rng(1), simulated(100_000, 3, (1, 1))
    plot = random.integers(0, 5_000, len(table))
    eta = 0.5 * table["x1"] - 0.5 + random.normal(size=500)[plot // 10]
    eta += 0.6 * random.normal(size=5_000)[plot]
    names = {"site": [f"s{i}" for i in plot // 10], "plot": [f"p{i}" for i in plot % 10]}
    table.assign(**names, y=random.binomial(1, expit(eta))).to_csv(path, index=False)


def _laplace(path: Path, formula: str) -> Context:
    context = context_for(path, formula)
    return replace(context, spec=context.spec.replace(quadrature=1))


def _fit_row(name: str, path: Path, formula: str, repeats: int) -> list[object]:
    context = _laplace(path, formula)
    ours = seconds(lambda: replace(context).fit, max(repeats, 3))
    glmer, tmb = run_r("mixed.R", "fit", path, formula, repeats)
    return [name, ours, glmer, tmb, min(glmer, tmb) / ours]


def _peak_megabytes(path: Path, formula: str) -> int:
    command = [*MANAGE, "analyse", path, "--formula", formula, "--only", "coefficients,summary"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss // 1024  # Linux counts in kilobytes


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        cbpp, verbagg, nested = (Path(name, f"{n}.csv") for n in ("cbpp", "verbagg", "nested"))
        run_r("mixed.R", "data", name)
        _write_nested(nested)
        fit = _laplace(cbpp, CBPP).fit
        ours = seconds(lambda: bootstrap_fit_tests(fit, 999, 1, Runner()))
        [boot] = run_r("mixed.R", "boot", cbpp, CBPP)
        rows = [
            _fit_row("cbpp", cbpp, CBPP, 21),
            _fit_row("verbagg", verbagg, VERBAGG, 3),
            ["cbpp, 999 bootstrap refits", ours, boot, None, boot / ours],
            _fit_row("100,000 rows, 5,000 nested groups", nested, NESTED, 1),
        ]
        show(["Model", "Ours (s)", "lme4 (s)", "glmmTMB (s)", "Ratio to the faster"], rows)
        print(f"\nPeak memory of analyse on the last: {_peak_megabytes(nested, NESTED)} MB")
