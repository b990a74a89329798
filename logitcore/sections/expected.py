"""Observed against expected counts: by unit, and in Hosmer and Lemeshow's bins."""

from collections.abc import Iterator

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Column, Table
from logitcore.fitting.fit import Fit
from logitcore.methods.goodness import risk_groups
from logitcore.sections.columns import rows_of
from logitcore.sections.context import Context
from logitcore.sections.units import rows_to_list, unit_cells, unit_columns
from logitcore.wording import percent

SMALL_EXPECTED = 5
MAX_SMALL_SHARE = 0.2
COUNT_COLUMNS = [
    Column(key="successes", label="Successes", kind="count"),
    Column(key="expected_successes", label="Expected", kind="statistic"),
    Column(key="failures", label="Failures", kind="count"),
    Column(key="expected_failures", label="Expected", kind="statistic"),
]


def _expected(fit: Fit) -> Floats:
    units = fit.design.units
    return units.trials * np.array(fit.link.chances(fit.eta[units.pattern]))


def small_share(fit: Fit) -> float:
    return float((_expected(fit) < SMALL_EXPECTED - 1e-9).mean())


def small_counts_note(fit: Fit) -> str:
    share = small_share(fit)
    trust = "are untrustworthy" if share > MAX_SMALL_SHARE else "can be trusted"
    return (
        f"{percent(share)} of the expected counts are under {SMALL_EXPECTED} (the usual limit is "
        f"{MAX_SMALL_SHARE:.0%}), so the chi-squared p-values of the deviance and Pearson "
        f"tests {trust}."
    )


def _count_cells(successes: Floats, trials: Floats, expected: Floats) -> dict[str, Floats]:
    values = (successes, expected[0], trials - successes, expected[1])
    return {column.key: cells for column, cells in zip(COUNT_COLUMNS, values, strict=True)}


def expected_counts(context: Context) -> Iterator[Block]:
    fit, units = context.fit, context.fit.design.units
    if units.too_sparse:
        return
    chosen, notes = rows_to_list(
        context, np.abs(context.influence.pearson), "the largest residuals"
    )
    counts = _count_cells(units.successes[chosen], units.trials[chosen], _expected(fit)[:, chosen])
    yield Table(
        id="expected_counts",
        title="Observed and expected counts",
        columns=[*unit_columns(context), *COUNT_COLUMNS],
        rows=rows_of(**unit_cells(context, chosen), **counts),
        notes=[small_counts_note(fit) if fit.independent_trials else "", *notes],
        sortable=True,
        folded=True,
    )


def hosmer_lemeshow(context: Context) -> Iterator[Block]:
    groups = risk_groups(context.fit)
    yield Table(
        id="hosmer_lemeshow",
        title="Hosmer–Lemeshow bins",
        columns=[
            Column(key="lowest", label="Fitted from", kind="probability"),
            Column(key="highest", label="to", kind="probability"),
            *COUNT_COLUMNS,
        ],
        rows=rows_of(
            lowest=groups.lowest,
            highest=groups.highest,
            **_count_cells(groups.successes, groups.trials, groups.expected),
        ),
        notes=[
            "Trials in tenths by fitted value. Ties stay together, which can leave fewer bins. "
            "A run of bins that are all above or all below what is expected suggests a wrong shape."
        ],
        folded=True,
    )
