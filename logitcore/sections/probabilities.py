"""The fitted probability for each combination of categories."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.document import Axis, Block, Column, Figure, Mark, Table
from logitcore.model.predictors import Point, every_point
from logitcore.sections.columns import limit_columns
from logitcore.sections.context import Context
from logitcore.sections.holding import Holding, hold, series_style
from logitcore.wording import listed

MAX_COMBINATIONS = 500


def _grid(context: Context) -> tuple[Holding, list[Point], list[dict[str, Any]]]:
    space, counts = context.space, context.fit.design.counts
    holding = hold(context, None, MAX_COMBINATIONS, observed_only=False)
    points = every_point({c.name: range(len(c.levels)) for c in holding.varied})
    found = context.estimate(space.matrix([holding.held | point for point in points]))
    value, low, high = map(context.fit.link.probability, (found.value, found.low, found.high))
    observed = space.observed(space.categories)
    rows = []
    for i, point in enumerate(points):
        cell = {c.name: (holding.held | point)[c.name] for c in space.categories}
        members = observed.get(tuple(cell.values()), np.empty(0, np.intp))
        trials = counts.trials[members].sum()
        rows.append(
            {
                "at": space.describe(cell),
                "estimate": value[i],
                "low": low[i],
                "high": high[i],
                "trials": trials,
                "observed": counts.successes[members].sum() / trials if trials else None,
            }
        )
    return holding, points, rows


def _notes(context: Context, holding: Holding, rows: list[dict[str, Any]]) -> list[str]:
    notes = [context.interval_note, *holding.notes]
    if any(not row["trials"] and np.isfinite(row["estimate"]) for row in rows):
        notes.append("A combination with no trials is predicted from the others.")
    if any(np.isnan(row["estimate"]) for row in rows):
        notes.append("Some combinations cannot be estimated from these data, and have no value.")
    return notes


def probabilities(context: Context) -> Iterator[Block]:
    if context.space.numbers and not context.space.categories:
        return
    holding, points, rows = _grid(context)
    yield from _figure(context, holding, points, rows)
    categories = context.space.categories
    yield Table(
        id="probabilities",
        title="Probabilities",
        columns=[
            *(Column(key="at", item=c.name, label=c.name, kind="text") for c in categories),
            Column(
                key="estimate",
                label="Probability",
                kind="probability",
                help="The chance that the model gives.",
            ),
            *limit_columns(context, "probability"),
            Column(
                key="observed",
                label="Observed",
                kind="probability",
                help="The raw proportion in these rows.",
            ),
            Column(key="trials", label="Trials", kind="count"),
        ],
        rows=rows,
        notes=_notes(context, holding, rows),
    )


def probability_figure(context: Context) -> Iterator[Block]:
    yield from _figure(context, *_grid(context))


def _figure(
    context: Context, holding: Holding, points: list[Point], rows: list[dict[str, Any]]
) -> Iterator[Block]:
    # The category with most levels goes along the axis, which leaves the fewest series.
    along = max(holding.varied, key=lambda category: len(category.levels), default=None)
    others = [category for category in holding.varied if category is not along]
    series: dict[tuple[float, ...], list[dict[str, Any]]] = {}
    for point, row in zip(points, rows, strict=True):
        series.setdefault(tuple(point[c.name] for c in others), []).append(row)
    levels = list(along.levels) if along else ["All rows" if not holding.held else "As held"]
    marks = [
        Mark(
            kind="interval",
            name="Fitted",
            x=levels,
            y=[row["estimate"] for row in members],
            low=[row["low"] for row in members],
            high=[row["high"] for row in members],
            joined=bool(others),
            **series_style(others, codes),
        )
        for codes, members in series.items()
    ]
    notes = _notes(context, holding, rows)
    if others:
        notes.append(
            "Lines that are not parallel here need not mean an interaction: effects that add up "
            "on the link scale do not add up as probabilities."
        )
    outcome = context.fit.design.counts.axis
    names = listed(category.name for category in holding.varied)
    yield Figure(
        id="probability_plot",
        title=f"Probability by {names}" if names else "Probability",
        alt=f"The fitted probability of {outcome} with {context.confidence} intervals"
        + (f", for each combination of {names}." if names else "."),
        x=Axis(label=along.name if along else "", categories=levels),
        y=Axis(label=f"Probability of {outcome}", scale="probability"),
        marks=marks,
        legend=", ".join(category.name for category in others),
        notes=notes,
        settings=holding.settings,
    )
