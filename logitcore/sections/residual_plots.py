"""Plots of residuals and influence, whose points know their spreadsheet rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitcore.arrays import Floats, Ints, quantile_bins
from logitcore.document import Axis, Block, Figure, Mark
from logitcore.methods.bootstrap import expected_seconds
from logitcore.methods.influence import ENVELOPE_REPLICATES, envelope, half_normal_scores
from logitcore.model.predictors import Predictor
from logitcore.sections.context import Context
from logitcore.sections.patterns import LEAVE_OUT
from logitcore.sections.units import first_rows, spreadsheet_rows, unit_noun

MAX_POINTS = 600
EXTREMES = 50  # of each kind, that thinning always keeps
MAX_PREDICTORS = 20
TREND_BINS = 20
RESIDUAL = "Standardised Pearson residual"


@dataclass(frozen=True)
class _Points:
    context: Context
    chosen: Ints

    @cached_property
    def _labels(self) -> list[str]:
        rows = spreadsheet_rows(self.context, self.chosen)
        return [f"Row{'' if text.isdigit() else 's'} {text}" for text in rows]

    def mark(self, x: Floats, y: Floats, size: Floats | None = None) -> Mark:
        """From values for every unit."""
        design, chosen = self.context.fit.design, self.chosen
        return Mark(
            kind="points",
            name=unit_noun(self.context).capitalize(),
            x=x[chosen],
            y=y[chosen],
            size=np.nan_to_num(design.units.trials if size is None else size)[chosen],
            labels=self._labels,
            keys=design.rows[first_rows(self.context)[chosen]],
        )

    def figure(
        self, name: str, title: str, x: Axis, y: str, marks: list[Mark], reading: str
    ) -> Figure:
        total = len(self.context.fit.design.units.trials)
        notes = [reading]
        if len(self.chosen) < total:
            notes.append(f"Drawn: {len(self.chosen):,} of {total:,}, with all the most extreme.")
        alt = f"{y} against {x.label}, for each {unit_noun(self.context)}."
        return Figure(
            id=name,
            title=title,
            alt=alt,
            x=x,
            y=Axis(label=y),
            marks=marks,
            notes=notes,
            compact=True,
            action=LEAVE_OUT,
        )


def _guides(*levels: float) -> Mark:
    return Mark(kind="rule", name="Guide", y=levels, guide=True)


def _thinned(*concerns: Floats) -> Ints:
    """Positions spread evenly over all, plus those with the largest of each concern."""
    total = len(concerns[0])
    if total <= MAX_POINTS:
        return np.arange(total)
    extremes = [np.argpartition(np.nan_to_num(np.abs(c)), -EXTREMES)[-EXTREMES:] for c in concerns]
    even = np.linspace(0, total - 1, MAX_POINTS - EXTREMES * len(concerns)).astype(np.intp)
    return np.unique(np.concatenate([even, *extremes]))


def _usual_points(context: Context) -> _Points:
    found = context.influence
    return _Points(context, _thinned(found.standardised_pearson, found.leverage, found.delta_beta))


def residual_plots(context: Context) -> Iterator[Block]:
    fit, found, points = context.fit, context.influence, _usual_points(context)
    residuals, units = found.standardised_pearson, fit.design.units
    if np.isnan(residuals).all():
        return
    bands = " Single trials always form two curved bands." if units.too_sparse else ""
    yield points.figure(
        "residuals",
        "Residuals",
        Axis(label=f"Fitted {fit.link.name}"),
        RESIDUAL,
        [_guides(-3, 0, 3), points.mark(fit.eta[units.pattern], residuals)],
        f"Look for points beyond ±3, above all large ones: area grows with trials.{bands}",
    )
    high = Mark(
        kind="rule", name="Twice the mean leverage", x=[2 * np.nanmean(found.leverage)], guide=True
    )
    figure = points.figure(
        "influence",
        "Leverage and influence",
        Axis(label="Leverage"),
        RESIDUAL,
        [
            _guides(0),
            *[high] * (high.x[0] < 1),
            points.mark(found.leverage, residuals, found.delta_beta),
        ],
        "Area grows with Δβ, the pull on the estimates. It is greatest for points that are both "
        "to the right (past twice the mean leverage) and far from zero.",
    )
    yield figure.model_copy(update={"size_label": "Δβ"})


def half_normal(context: Context) -> Iterator[Block]:
    fit, sizes = context.fit, np.abs(context.influence.deviance)
    if np.isnan(context.influence.standardised_pearson).all():
        return
    order = np.argsort(sizes, kind="stable")
    ranks = _thinned(sizes[order])
    scores = np.empty(len(sizes))
    scores[order] = half_normal_scores(len(sizes))
    points = _Points(context, order[ranks])
    marks = [points.mark(scores, sizes, np.ones(len(sizes)))]
    reading = "Points that bend upwards from a straight line are outliers."
    if fit.can_simulate:
        seconds, seed = expected_seconds(fit, ENVELOPE_REPLICATES), context.spec.bootstrap.seed
        offer = context.offer("envelope", "Simulated envelope", "Simulate the envelope", seconds)
        if offer.done:
            low, middle, high = envelope(fit, ranks, context.spec.confidence, seed, context.runner)
            x = scores[order[ranks]]
            marks.append(Mark(kind="band", name="Envelope", x=x, low=low, high=high, guide=True))
            marks.append(Mark(kind="line", name="Median", x=x, y=middle, guide=True))
            reading = (
                f"If the model is true, a point lies in the envelope {context.confidence} of the "
                f"time ({ENVELOPE_REPLICATES} simulations, seed {seed}). Many points above it mean "
                "more variation than the model allows."
            )
        else:
            yield offer
    else:
        reading += " A quasi-binomial model cannot be simulated, so there is no envelope."
    figure = points.figure(
        "half_normal",
        "Half-normal plot",
        Axis(label="Half-normal score"),
        "Absolute deviance residual",
        marks,
        reading,
    )
    yield figure.model_copy(update={"size_label": ""})


def residuals_by_predictor(context: Context) -> Iterator[Block]:
    residuals, points = context.influence.standardised_pearson, _usual_points(context)
    if np.isnan(residuals).all():
        return
    predictors = list(context.space.predictors.values())
    for position, predictor in enumerate(predictors[:MAX_PREDICTORS], 1):
        values = predictor.values[first_rows(context)]
        scatter = points.mark(values, residuals)
        marks, reading = [_guides(0), scatter], "Each level should scatter alike around zero."
        if predictor.levels:
            scatter.x = [predictor.show(code) for code in scatter.x]
        else:
            marks.append(_trend(context, predictor, values))
            reading = "The line joins the mean residuals of bins. A bend suggests a curved effect."
        if position == MAX_PREDICTORS < len(predictors):
            reading += f" Only the first {MAX_PREDICTORS} predictors are plotted."
        axis = Axis(label=context.caption(predictor.name), categories=list(predictor.levels))
        yield points.figure(
            f"residuals_{position}",
            f"Residuals by {context.name_of(predictor.name)}",
            axis,
            RESIDUAL,
            marks,
            reading,
        )


def _trend(context: Context, predictor: Predictor, values: Floats) -> Mark:
    residuals = context.influence.standardised_pearson
    known = np.isfinite(residuals)
    values, residuals = values[known], residuals[known]
    bins = int(np.clip(np.sqrt(len(values)) / 1.5, 3, TREND_BINS))
    group = quantile_bins(values, bins)
    x, y = (np.bincount(group, v) / np.bincount(group) for v in (values, residuals))
    return Mark(kind="line", name=f"Mean by {predictor.name}", x=x, y=y, colour=1)
