"""Looks at a table that need no model."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from logitcore.arrays import Floats, quantile_bins
from logitcore.data.table import Table as Data
from logitcore.document import Axis, Block, Column, Figure, Mark, Notice, Table
from logitcore.model.design import build_design
from logitcore.model.predictors import PredictorSpace
from logitcore.sections.columns import rows_of
from logitcore.sections.context import Context
from logitcore.wording import counted

MAX_VALUES = 20  # a number with more is binned
MAX_CORRELATED = 200  # columns
MAX_SQUARE = 12
MAX_LISTED = 100
BLOCK_ROWS = 20_000


def observed_proportions(context: Context) -> Iterator[Block]:
    """For a Spec with one predictor, which is never fitted."""
    design = build_design(context.table, context.spec)
    [predictor] = PredictorSpace(design).predictors.values()
    name, values, counts = predictor.name, predictor.values, design.counts
    distinct, group = np.unique(values, return_inverse=True)
    if binned := not predictor.levels and len(distinct) > MAX_VALUES:
        bins = int(np.clip(np.sqrt(len(values)) / 1.5, 4, MAX_VALUES))
        group = quantile_bins(values, bins)
    successes, trials, moments = (
        np.bincount(group, weights)
        for weights in (counts.successes, counts.trials, values * counts.trials)
    )
    low, high = proportion_confint(successes, trials, method="wilson")
    x = list(predictor.levels) or (moments / trials if binned else distinct).tolist()
    notes = [
        "Raw proportions, ignoring every other column, with 95% Wilson intervals that take the "
        "trials as independent."
    ]
    notes += [f"Each point is a bin of {name}, drawn at its mean."] * binned
    if left_out := int((~design.kept).sum()):
        notes.append(f"Left out: {counted(left_out, 'row')} with a missing value or no trials.")
    yield Figure(
        id="observed",
        title=f"Observed proportion by {context.name_of(name)}",
        alt=f"The observed proportion of {counts.axis} against {name}, with intervals.",
        x=Axis(label=context.caption(name), categories=list(predictor.levels)),
        y=Axis(label=f"Proportion of {counts.axis}", scale="probability"),
        marks=[
            Mark(kind="interval", name="Observed", x=x, y=successes / trials, low=low, high=high)
        ],
        notes=notes,
    )


@np.errstate(all="ignore")
def pairwise_correlations(columns: list[Floats]) -> tuple[Floats, Floats]:
    """Pearson's r, and the rows that have both values, for each pair."""
    centres = np.array([np.nansum(c) / np.isfinite(c).sum() for c in columns])
    rows, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    for start in range(0, len(columns[0]), BLOCK_ROWS):
        block = np.array([c[start : start + BLOCK_ROWS] for c in columns]) - centres[:, None]
        known, block = np.isfinite(block) * 1.0, np.nan_to_num(block)
        rows += known @ known.T
        sums += block @ known.T
        squares += block**2 @ known.T
        products += block @ block.T
    spreads = squares - sums**2 / rows
    spreads[spreads <= 1e-12 * squares] = np.nan  # constant on the rows that the pair shares
    r = (products - sums * sums.T / rows) / np.sqrt(spreads * spreads.T)
    return np.where(rows > 2, r.clip(-1, 1), np.nan), rows


def correlations(table: Data, outcome: tuple[str, ...]) -> Iterator[Block]:
    numbers = {
        name: column.numbers
        for name, column in table.columns.items()
        if column.numbers is not None and name not in outcome and not column.doubt
    }
    names = list(numbers)[:MAX_CORRELATED]
    if len(names) < 2:
        yield Notice(id="correlations", text="Correlations need two numeric predictors.")
        return
    r, rows = pairwise_correlations([numbers[name] for name in names])
    notes = [
        "Pearson's r, on the rows that have both values. Beyond about ±0.7, a model can hardly "
        "tell the two effects apart."
    ]
    notes += [f"Among the first {len(names)} numeric columns."] * (len(names) < len(numbers))
    if len(names) <= MAX_SQUARE:
        columns = [Column(key="with", item=name, label=name, kind="statistic") for name in names]
        square = [dict(zip(names, row, strict=True)) for row in r]
        yield Table(
            id="correlations",
            title="Correlations among the numeric predictors",
            columns=[Column(key="name", label="Column", kind="text"), *columns],
            rows=rows_of(name=names, **{"with": square}),
            notes=notes,
        )
        return
    pairs = sorted(
        combinations(range(len(names)), 2), key=lambda pair: -np.nan_to_num(abs(r[pair]))
    )
    yield Table(
        id="correlations",
        title="The strongest correlations among the numeric predictors",
        columns=[
            Column(key="name", label="Column", kind="text"),
            Column(key="with", label="With", kind="text"),
            Column(key="r", label="r", kind="statistic"),
            Column(key="rows", label="Rows", kind="count"),
        ],
        rows=[
            {"name": names[i], "with": names[j], "r": r[i, j], "rows": rows[i, j]}
            for i, j in pairs[:MAX_LISTED]
        ],
        notes=notes,
        sortable=True,
    )
