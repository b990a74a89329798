"""One fit of 1,000,000 rows and 20 predictors, from a table in memory, beside the fastest peers.

glum is timed if GLUM_PYTHON names a Python that has it.
"""

import os
from dataclasses import replace

from benchmarks.common import (
    context_for,
    formula_for,
    measured,
    run_r,
    saved,
    seconds,
    show,
    simulated,
)
from tests.servers import MANAGE

GLUM = """
import sys, time, glum, pandas
table = pandas.read_csv(sys.argv[1])
x = table.filter(like="x").to_numpy()
started = time.perf_counter()
model = glum.GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8)
model.fit(x, table.y).covariance_matrix(x, table.y, robust=False, dispersion=1)
print(time.perf_counter() - started)
"""
DEFAULT_RESULTS = "coefficients,term_tests,summary"


def main() -> None:
    table = simulated(1_000_000, 20, (1, 1))
    with saved(table) as path:
        formula = formula_for(table)
        context = context_for(path, formula)
        ours = seconds(lambda: replace(context).fit, 3)
        glm, fastglm, confint = run_r("million.R", path, formula)
        peers = {"glm()": glm, "fastglm, Cholesky": fastglm}
        if python := os.environ.get("GLUM_PYTHON"):
            peers["glum"] = float(measured([python, "-c", GLUM, path])[0])
        command = [*MANAGE, "analyse", path, "--formula", formula, "--only", DEFAULT_RESULTS]
        _, whole, peak = measured(command)
    rows = [["Fit", ours, peer, theirs, theirs / ours] for peer, theirs in peers.items()]
    scripted = glm + confint
    rows.append(
        [f"analyse ({peak:,} MB)", whole, "glm() and confint()", scripted, scripted / whole]
    )
    show(["Work", "Ours (s)", "Peer", "Peer (s)", "Ratio"], rows)
