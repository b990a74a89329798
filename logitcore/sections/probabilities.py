"""The fitted probability for each combination of categories."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.document import Axis, Block, Column, Figure, Mark, Table
from logitcore.model.predictors import Point, every_point
from logitcore.model.variables import AVERAGED
from logitcore.sections.columns import limit_cells, limit_columns, remark_column, rows_of
from logitcore.sections.context import Context
from logitcore.sections.grouping import (
    probability_at,
    probability_axis,
    typical_note,
    whose_note,
    whose_settings,
)
from logitcore.sections.holding import Holding, extrapolation_note, hold, series_style
from logitcore.wording import exact, listed

MAX_COMBINATIONS = 500


def _grid(context: Context) -> tuple[Holding, list[Point], list[dict[str, Any]]]:
    space, counts = context.space, context.fit.design.counts
    holding = hold(context, None, MAX_COMBINATIONS, observed_only=False)
    points = every_point({c.name: range(len(c.levels)) for c in holding.varied})
    observed = space.observed(space.categories)
    cells = [{c.name: (holding.held | point)[c.name] for c in space.categories} for point in points]
    groups = [observed.get(tuple(cell.values()), np.empty(0, np.intp)) for cell in cells]
    places = list(map(holding.place, cells, groups))
    found = context.estimate(space.matrix(places))
    rows = rows_of(**limit_cells(found, probability_at(context, places)))
    for cell, members, row in zip(cells, groups, rows, strict=True):
        trials = counts.trials[members].sum()
        row |= {"at": space.describe(cell), "trials": trials, "observed": None, "remark": "no rows"}
        if trials:
            beyond = space.extrapolated(holding.held, members)
            row["observed"] = counts.successes[members].sum() / trials
            row["remark"] = f"extrapolated in {listed(beyond)}" if beyond else ""
    return holding, points, rows


def _notes(context: Context, holding: Holding, rows: list[dict[str, Any]]) -> list[str]:
    notes = [context.interval_note, *whose_note(context), *holding.notes]
    if any(not row["trials"] and np.isfinite(row["estimate"]) for row in rows):
        notes.append("A combination with no trials is predicted from the others.")
    if any(np.isnan(row["estimate"]) for row in rows):
        notes.append("Some combinations have no finite estimate, and so no value here.")
    return notes


def probabilities(context: Context) -> Iterator[Block]:
    if not context.has_probabilities:
        return
    holding, points, rows = _grid(context)
    if context.space.categories or not context.space.numbers:
        yield from _figure(context, holding, points, rows)
    categories = context.space.categories
    yield Table(
        id="probabilities",
        title="Probabilities",
        columns=[
            *(
                Column(key="at", item=c.name, label=context.name_of(c.name), kind="text")
                for c in categories
            ),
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
            *remark_column(rows),
        ],
        rows=rows,
        notes=_notes(context, holding, rows),
        settings=[] if categories else holding.settings + whose_settings(context),
        sortable=True,
    )


def marginal_means(context: Context) -> Iterator[Block]:
    space = context.space
    if len(space.categories) < 2 or not context.has_probabilities:
        return
    numbers = {p.name: context.held.get(p.name, p.typical) for p in space.numbers}
    averaged = numbers | {category.name: AVERAGED for category in space.categories}
    cells = [(c, code) for c in space.categories for code in range(len(c.levels))]
    found = context.estimate(space.matrix([averaged | {c.name: code} for c, code in cells]))
    notes = [
        f"Each is the mean on the {context.fit.link.scale} scale over the levels of the other "
        "categories, weighted equally, taken back to a probability.",
        context.interval_note,
        *typical_note(context),
    ]
    if numbers:
        notes.append(f"Held at {listed((f'{k} = {exact(v)}' for k, v in numbers.items()), 30)}.")
    if np.isnan(found.value).any():
        notes.append("A mean has no value if a combination in it has no finite estimate.")
    yield Table(
        id="marginal_means",
        title="Marginal means",
        columns=[
            Column(key="variable", label="Predictor", kind="text"),
            Column(key="level", label="Level", kind="text"),
            Column(key="estimate", label="Probability", kind="probability"),
            *limit_columns(context, "probability"),
            Column(key="over", label="Averaged over", kind="text"),
        ],
        rows=rows_of(
            variable=[category.name for category, _ in cells],
            level=[category.levels[code] for category, code in cells],
            **limit_cells(found, context.fit.link.probability),
            over=[listed(o.name for o in space.categories if o is not c) for c, _ in cells],
        ),
        notes=notes,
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
    outside = (row for row in rows if row["trials"] and row["remark"])
    notes += extrapolation_note([", ".join(row["at"].values()) for row in outside])
    if others:
        notes.append(
            "Lines that are not parallel here need not mean an interaction: effects that add up "
            "on the link scale do not add up as probabilities."
        )
    outcome = context.fit.design.counts.axis
    names = listed(context.name_of(category.name) for category in holding.varied)
    yield Figure(
        id="probability_plot",
        title=f"Probability by {names}" if names else "Probability",
        alt=f"The fitted probability of {outcome} with {context.confidence} intervals"
        + (f", for each combination of {names}." if names else "."),
        x=Axis(label=context.caption(along.name) if along else "", categories=levels),
        y=probability_axis(context),
        marks=marks,
        legend=", ".join(context.name_of(category.name) for category in others),
        notes=notes,
        settings=holding.settings + whose_settings(context),
    )
