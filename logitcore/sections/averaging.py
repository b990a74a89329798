"""Predictions and coefficients averaged over all subsets, by their weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.document import Axis, Block, Column, Figure, Mark, Notice, Table
from logitcore.methods.estimates import coefficient_weights, estimate
from logitcore.methods.subsets import Subsets
from logitcore.model.predictors import Point, Predictor, every_point
from logitcore.model.subsets import margins
from logitcore.sections.columns import (
    SE,
    TERM,
    estimate_cells,
    limit_cells,
    limit_columns,
    remark_column,
    rows_of,
)
from logitcore.sections.context import Context
from logitcore.sections.curves import fitted_marks, is_logged
from logitcore.sections.grouping import probability_axis, typical_note
from logitcore.sections.holding import series_style, stated
from logitcore.wording import listed

MAX_FIGURES = 8
MAX_SERIES = 6
INTERVALS = "Intervals are Wald's, and allow for the uncertainty about which model is best."


def averaged_predictions(context: Context, found: Subsets) -> Iterator[Block]:
    if not context.has_probabilities:
        return
    context = context.showing(found.averaged, averaged=False)
    space, terms = context.space, found.full.design.recipe.terms

    def support(predictor: Predictor) -> float:
        own = [bool(set(term) & set(predictor.variables)) for term in terms]
        return float(found.weights @ found.models[:, own].any(axis=1))

    predictors = sorted(
        filter(space.has_effect, space.predictors.values()), key=support, reverse=True
    )
    rows = []
    for place, predictor in enumerate(predictors, 1):
        moderators = (m for m in space.moderators(predictor) if 0 < len(m.levels) <= MAX_SERIES)
        by = list(moderators)[:1]
        own = _rows(context, predictor, by)
        if place <= MAX_FIGURES:
            yield _figure(context, f"averaged_plot_{place}", predictor, by, own)
        rows += own
    yield Table(
        id="averaged_predictions",
        title="Model-averaged predictions",
        columns=[
            Column(key="variable", label="Predictor", kind="text"),
            Column(key="setting", label="At", kind="text"),
            Column(key="estimate", label="Probability", kind="probability"),
            *limit_columns(context, "probability"),
        ],
        rows=rows,
        notes=[
            f"Every subset's prediction counts by its weight, on the {context.fit.link.scale} "
            "scale. Numbers are shown at their quartiles.",
            _held_note(context, []),
            INTERVALS,
            *typical_note(context),
        ],
        folded=len(predictors) <= MAX_FIGURES,
    )


def _held_note(context: Context, varied: list[Predictor]) -> str:
    others = [p for p in context.space.predictors.values() if p not in varied]
    held = stated(others, {})
    return f"{'Held' if varied else 'Unless varied, predictors are held'} at {held}." * bool(others)


def _rows(context: Context, predictor: Predictor, by: list[Predictor]) -> list[dict[str, Any]]:
    choices = {p.name: range(len(p.levels)) or p.quartiles for p in (*by, predictor)}
    points, fit = every_point(choices), context.fit
    found = estimate(fit, context.space.matrix(points), "wald", context.cutoff)
    at = [context.space.describe(point) for point in points]
    return rows_of(
        variable=[predictor.name] * len(points),
        at=at,
        setting=[
            ", ".join([own[predictor.name], *(f"{c.name} = {own[c.name]}" for c in by)])
            for own in at
        ],
        **limit_cells(found, fit.link.probability),
    )


def _figure(
    context: Context, name: str, axis: Predictor, by: list[Predictor], rows: list[dict[str, Any]]
) -> Figure:
    marks = []
    for codes, members in context.space.observed(by).items():
        place: Point = {c.name: code for c, code in zip(by, codes, strict=True)}
        style = series_style(by, codes)
        if not axis.levels:
            marks += fitted_marks(context, axis, axis.values[members], place, style)
            continue
        own = [row for row in rows if context.space.describe(place).items() <= row["at"].items()]
        y, low, high = ([row[key] for row in own] for key in ("estimate", "low", "high"))
        marks.append(
            Mark(kind="interval", name="Fitted", x=axis.levels, y=y, low=low, high=high, **style)
        )
    outcome, shown = context.fit.design.counts.axis, context.name_of(axis.name)
    return Figure(
        id=name,
        title=f"Averaged prediction by {shown}",
        alt=f"The model-averaged probability of {outcome} by {shown}, with intervals.",
        x=Axis(
            label=context.caption(axis.name),
            scale="log" if not axis.levels and is_logged(axis) else "linear",
            categories=list(axis.levels),
        ),
        y=probability_axis(context),
        marks=marks,
        legend=", ".join(context.name_of(c.name) for c in by),
        notes=list(filter(None, [_held_note(context, [axis, *by])])),
        compact=True,
    )


def averaged_coefficients(context: Context, found: Subsets) -> Iterator[Block]:
    fit, recipe = found.averaged, found.full.design.recipe
    if fit.whole.basis.redundant.any():
        yield Notice(
            id="averaging_withheld",
            text="Some terms repeat others, so a coefficient does not mean the same in every "
            "subset, and coefficients are not averaged.",
        )
        return
    full = estimate(fit, coefficient_weights(fit), "wald", context.cutoff)
    means, errors = found.conditional()
    cells = estimate_cells(full) | {"conditional": means, "conditional_se": errors}
    remarks = [""] * len(recipe.names)
    optional = ~found.models.all(axis=0)
    for term, containing in zip(recipe.terms, margins(recipe.terms).T & optional, strict=True):
        if containing.any():
            others = listed(recipe.term_label(recipe.terms[i]) for i in np.flatnonzero(containing))
            for column in recipe.term_columns[term]:
                remarks[column] = f"Not averaged: its meaning changes with {others}"
    withheld = np.array(remarks) != ""
    rows = rows_of(
        term=recipe.names,
        **{key: np.where(withheld, np.nan, values) for key, values in cells.items()},
        remark=remarks,
    )
    yield Table(
        id="averaged",
        title="Model-averaged coefficients",
        columns=[
            TERM,
            Column(
                key="estimate", label="Full average", help="Counts as zero where a model lacks it."
            ),
            SE,
            *limit_columns(context, "number"),
            Column(
                key="conditional",
                label="Conditional average",
                help="Over only the models that have it, which overstates a weak effect.",
            ),
            SE.model_copy(update={"key": "conditional_se"}),
            *remark_column(rows),
        ],
        rows=rows,
        notes=[
            f"On the {fit.link.scale} scale. {INTERVALS} Where predictors are correlated, a "
            "coefficient changes its meaning from model to model, so prefer the predictions."
        ],
    )
