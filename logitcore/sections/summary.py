"""The model as a whole, and the rows that it leaves out."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from logitcore.arrays import Ints
from logitcore.document import Block, Column, Notice, Table
from logitcore.fitting.marginal.betabinomial import BetaBinomialFit, correlation
from logitcore.fitting.marginal.fit import SINGULAR, MarginalFit
from logitcore.methods.likelihoods import likelihoods
from logitcore.sections.context import Context
from logitcore.wording import listed

MAX_RUNS_LISTED = 500

COLUMNS = [
    Column(key="rows", label="Rows used", kind="count"),
    Column(
        key="null_deviance",
        label="Null deviance",
        kind="statistic",
        help="The misfit of a model with no predictors.",
    ),
    Column(key="df_null", label="Null df", kind="count"),
    Column(
        key="deviance",
        label="Residual deviance",
        kind="statistic",
        help="The misfit that this model leaves.",
    ),
    Column(
        key="df_residual",
        label="Residual df",
        kind="count",
        help="Rows used, less the parameters estimated.",
    ),
    Column(
        key="dispersion",
        label="Dispersion",
        kind="statistic",
        help="Pearson's chi-squared over its df. Binomial counts give about 1.",
    ),
    Column(
        key="deviance_ratio",
        label="Deviance / df",
        kind="statistic",
        help="A second estimate of the dispersion, less reliable with small counts.",
    ),
    Column(
        key="correlation",
        label="Correlation within rows",
        kind="probability",
        help="Between two trials of one row. 0 is the binomial.",
    ),
    Column(
        key="precision",
        label="Beta precision",
        help="The sum of the beta's shapes, which glmmTMB calls the dispersion.",
    ),
    Column(key="log_likelihood", label="Log-likelihood", kind="statistic"),
    Column(
        key="aic",
        label="AIC",
        kind="statistic",
        help="Lower is better, among models of the same outcome and rows.",
    ),
]


def summary(context: Context) -> Iterator[Block]:
    fit = context.fit
    row = asdict(likelihoods(fit))
    row |= {"rows": len(fit.design.observations.trials), "df_residual": fit.df_residual}
    notes = []
    if fit.dispersion:
        row |= {"dispersion": fit.dispersion, "deviance_ratio": row["deviance"] / fit.df_tests}
        notes.append("A quasi-binomial model has no likelihood, and so no AIC.")
    if isinstance(fit, MarginalFit):
        row["null_deviance"] = row["df_null"] = None
        notes.append(
            "The log-likelihood has all its constants, so AIC can be compared with "
            "a plain binomial model's on the same rows."
        )
    if fit.design.groups:
        notes.append("The deviance is conditional on the estimated group effects.")
    if isinstance(fit, BetaBinomialFit):
        spread = abs(fit.spreads[0])
        row |= {"deviance": None, "correlation": 0.0}
        if spread > SINGULAR:
            row |= {"correlation": correlation(spread), "precision": spread**-2}
    if fit.penalised:
        notes.append(
            "The deviance is taken at Firth's estimates. There is no AIC, because a penalised fit "
            "cannot be compared with ordinary ones."
        )
    columns = [column for column in COLUMNS if row.get(column.key) is not None]
    row["dispersion"] = row.get("precision", fit.scale)
    yield Table(
        id="summary", title="The model", columns=columns, rows=[row], record=True, notes=notes
    )


def rows_left_out(context: Context) -> Iterator[Block]:
    if left_out := context.fit.design.left_out:
        yield Table(
            id="rows_left_out",
            title="Rows left out",
            columns=[
                Column(key="reason", label="Because", kind="text"),
                Column(key="count", label="How many", kind="count"),
                Column(key="rows", label="Rows", kind="text"),
            ],
            rows=[
                {"reason": reason, "count": len(rows), "rows": _runs(rows)}
                for reason, rows in left_out.items()
            ],
            notes=["Rows are numbered as in your spreadsheet. A row can have several reasons."],
        )


def reading(context: Context) -> Iterator[Block]:
    if notes := context.table.notes:
        yield Notice(id="reading", text=f"How the file was read: {' '.join(notes)}")


def _runs(rows: Ints) -> str:
    breaks = np.diff(rows) > 1
    ends = zip(rows[np.r_[True, breaks]], rows[np.r_[breaks, True]], strict=True)
    return listed((f"{a}" if a == b else f"{a}–{b}" for a, b in ends), MAX_RUNS_LISTED)
