"""Fitted probability against one numeric predictor, over the data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.arrays import Floats, Ints, quantile_bins
from logitcore.document import Axis, Block, Figure, Mark
from logitcore.methods.estimates import estimate
from logitcore.model.predictors import Point, Predictor
from logitcore.sections.context import Context
from logitcore.sections.forest import forest
from logitcore.sections.grouping import (
    probability_at,
    probability_axis,
    whose_note,
    whose_settings,
)
from logitcore.sections.holding import (
    axis_settings,
    extrapolation_note,
    hold,
    is_tied,
    series_style,
)
from logitcore.sections.own_curves import OwnCurves
from logitcore.sections.probabilities import probability_figure
from logitcore.wording import listed

MAX_CURVES = 42  # as many as there are colours and dashes to tell apart
MAX_POINTS = 600  # more would only hide each other, and slow the page
MAX_BINS = 50
CURVE_POINTS = 81


def curves(context: Context) -> Iterator[Block]:
    space = context.space
    if not context.has_probabilities:
        yield from forest(context)
        return
    if not space.numbers:
        yield from probability_figure(context)
        return
    axis = next((p for p in space.numbers if p.name == context.spec.view.axis), None) or min(
        space.numbers,
        key=lambda p: (not space.has_effect(p), is_tied(context, p), p.two_valued),
    )
    holding = hold(context, axis, MAX_CURVES, observed_only=True)
    groups = holding.shown_groups(space)
    points = {codes: _observations(context, axis, rows) for codes, rows in groups.items()}
    binned = sum(len(x) for x, _, _ in points.values()) > MAX_POINTS
    bins = min(MAX_BINS, max(MAX_POINTS // (3 * max(len(groups), 1)), 4))
    names = [category.name for category in holding.varied]
    marks: list[Mark] = []
    outside, own = [], OwnCurves(context)
    for codes, rows in groups.items():
        style = series_style(holding.varied, codes)
        place = holding.place(dict(zip(names, codes, strict=True)), rows)
        if names and (beyond := space.extrapolated(holding.held, rows)):
            outside.append(f"{style['series']} in {listed(beyond)}")
        marks += fitted_marks(context, axis, axis.values[rows], place, style)
        marks += own.marks(axis, rows, place, style)
        x, successes, trials = _binned(*points[codes], bins) if binned else points[codes]
        marks.append(
            Mark(kind="points", name="Observed", x=x, y=successes / trials, size=trials, **style)
        )

    notes = [
        *_notes(context, axis, binned, bool(names)),
        *whose_note(context),
        *own.notes,
        *holding.notes,
        *extrapolation_note(outside),
    ]
    if not groups:
        notes.insert(0, "No row has all the levels held, so there is nothing to draw.")
    elif any(None in mark.y for mark in marks if mark.kind != "strands"):
        notes.insert(0, "No curve is drawn where the model has no finite estimate.")
    outcome = context.fit.design.counts.axis
    settings = axis_settings(axis, space.numbers) + holding.settings
    settings += whose_settings(context, own_curves=True)
    yield Figure(
        id="curves",
        title=f"Fitted probability by {listed(map(context.name_of, [axis.name, *names]))}",
        alt=f"The fitted probability of {outcome} against {context.name_of(axis.name)}, "
        "with the observed data.",
        x=Axis(label=context.caption(axis.name), scale="log" if is_logged(axis) else "linear"),
        y=probability_axis(context),
        marks=marks,
        legend=", ".join(map(context.name_of, names)),
        notes=notes,
        settings=settings,
    )


def is_logged(axis: Predictor) -> bool:
    """A log axis pays only when the values span more than tenfold."""
    logged = all(text.startswith(("log(", "log2(", "log10(")) for text in axis.variables)
    return logged and 0 < 10 * axis.values.min() < axis.values.max()


def _notes(context: Context, axis: Predictor, binned: bool, several: bool) -> list[str]:
    notes = [
        f"Bands are {context.confidence} Wald intervals, made on the link scale. "
        "Points are observed proportions, with area growing with the number of trials."
    ]
    if several:
        name = context.name_of(axis.name)
        notes.append(f"Each curve covers only the range of {name} observed in its group.")
    if binned:
        notes.append(
            f"There are too many points to draw, so they are pooled in bins of {axis.name}."
        )
    if len(context.space.numbers) > 1:
        notes.append("Points keep their own values of the other numeric predictors.")
    return notes


def fitted_marks(
    context: Context, axis: Predictor, observed: Floats, place: Point, style: dict[str, Any]
) -> list[Mark]:
    spacing = np.geomspace if is_logged(axis) else np.linspace
    ends = observed.min(), observed.max()
    x = spacing(*ends, CURVE_POINTS if ends[0] < ends[1] else 1)
    points = [place | {axis.name: value} for value in x]
    found = estimate(context.fit, context.space.matrix(points), "wald", context.cutoff)
    y, low, high = map(probability_at(context, points), (found.value, found.low, found.high))
    if len(x) == 1:
        return [Mark(kind="interval", name="Fitted", x=x, y=y, low=low, high=high, **style)]
    return [
        Mark(kind="band", name=f"{context.confidence} CI", x=x, low=low, high=high, **style),
        Mark(kind="line", name="Fitted", x=x, y=y, **style),
    ]


def _observations(context: Context, axis: Predictor, rows: Ints) -> tuple[Floats, Floats, Floats]:
    design = context.fit.design
    x, successes, trials = (
        axis.values[rows],
        design.counts.successes[rows],
        design.counts.trials[rows],
    )
    if not design.one_trial_rows:
        return x, successes, trials
    distinct, group = np.unique(x, return_inverse=True)
    return distinct, np.bincount(group, successes) * 1.0, np.bincount(group, trials) * 1.0


def _binned(
    x: Floats, successes: Floats, trials: Floats, bins: int
) -> tuple[Floats, Floats, Floats]:
    group = quantile_bins(x, bins)
    sums = np.array([np.bincount(group, w) for w in (x * trials, successes, trials)])
    return sums[0] / sums[2], sums[1], sums[2]
