"""Each predictor's effect: in sentences, as odds ratios, and in a forest plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Axis, Block, Column, Figure, Mark, Prose, Sentence, Setting, Table
from logitcore.methods.effects import Effect, Levels, Slope, Span, effects_of
from logitcore.sections.columns import limit_columns
from logitcore.sections.context import Context
from logitcore.wording import exact, listed, ratio

MAX_SENTENCES = 12
MAX_FOREST_ROWS = 60


@dataclass(frozen=True)
class Measured:
    effect: Effect
    limits: Floats  # estimate, low and high on the link scale; for a slope, per unit

    @property
    def comparable(self) -> Floats:
        """With a slope taken over its round step."""
        change = self.effect.change
        return self.limits * (change.step if isinstance(change, Slope) else 1)


def _effects(context: Context, every_pair: bool) -> tuple[list[Effect], list[str]]:
    effects, notes = [], []
    for predictor in context.space.predictors.values():
        found, shortened = effects_of(context.space, predictor, context.held, context.spec.view.per)
        effects += [
            effect
            for effect in found
            if every_pair
            or not isinstance(effect.change, Levels)
            or effect.change.against_reference
        ]
        if shortened:
            notes.append(f"{predictor.name} has too many comparisons to list them all.")
    if any(effect.at for effect in effects):
        notes.append("An effect that depends on another predictor is given at stated values of it.")
    return effects, notes


def _measure(context: Context, effects: list[Effect]) -> list[Measured]:
    found = context.estimate(np.array([effect.weights for effect in effects]))
    limits = np.column_stack([found.value, found.low, found.high])
    return [Measured(effect, row) for effect, row in zip(effects, limits, strict=True)]


@np.errstate(over="ignore")
def _odds_ratios(limits: Floats) -> list[float]:
    return np.exp(limits).tolist()


def sentences(context: Context) -> Iterator[Block]:
    effects, notes = _effects(context, every_pair=False)
    if not effects:
        return
    shown = _fair_share(effects, MAX_SENTENCES)
    if len(context.space.predictors) > 1:
        notes.insert(0, "Each effect is for equal values of the other predictors.")
    if len(shown) < len(effects):
        notes.append(f"The table of odds ratios has {len(effects) - len(shown)} more.")
    written = [_sentence(measured, context.confidence) for measured in _measure(context, shown)]
    yield Prose(id="effects", title="What the model says", sentences=written, notes=notes)


def _fair_share(effects: list[Effect], most: int) -> list[Effect]:
    """Shorten the list by taking from the variables that have the most effects."""
    seen: dict[str, int] = {}
    places = []
    for effect in effects:
        places.append(seen.get(effect.variable, 0))
        seen[effect.variable] = places[-1] + 1
    return [effects[i] for i in np.sort(np.argsort(places, kind="stable")[:most])]


def _sentence(measured: Measured, confidence: str) -> Sentence:
    effect = measured.effect
    verb, tail = "multiplies the odds by", ""
    match effect.change:
        case Levels(level, versus):
            subject = f"the odds where {effect.variable} is {level}"
            verb, tail = "are", f" times those where it is {versus}"
        case Slope(_, column, 2):
            subject = f"each doubling of {column}"
        case Slope(_, column, multiplier) if column:
            subject = f"each {exact(multiplier)}-fold rise in {column}"
        case Slope(step):
            subject = f"each {exact(step)} more in {effect.variable}"
        case Span(start, end):
            subject = f"a rise in {effect.variable} from {exact(start)} to {exact(end)}"
    if effect.at:
        subject = f"when {listed(f'{k} is {v}' for k, v in effect.at.items())}, {subject}"
    subject = subject[0].upper() + subject[1:]
    value, low, high = _odds_ratios(measured.comparable)
    if np.isnan(value):
        return Sentence(before=f"{_short_label(effect)} cannot be estimated from these data.")
    doubt = " The direction is uncertain." if low < 1 < high else ""
    return Sentence(
        before=f"{subject} {verb} ",
        stressed=ratio(value),
        after=f"{tail} ({confidence} CI {ratio(low)} to {ratio(high)}).{doubt}",
    )


def _where(effect: Effect) -> str:
    return ", ".join(f"{name} = {value}" for name, value in effect.at.items())


def odds_ratios(context: Context) -> Iterator[Block]:
    effects, notes = _effects(context, every_pair=True)
    if not effects:
        return
    rows = [_row(measured, context.spec.view.per) for measured in _measure(context, effects)]
    columns = [
        Column(key="variable", label="Predictor", kind="text"),
        Column(key="comparison", label="Comparison", kind="text"),
        *([Column(key="where", label="Where", kind="text")] if any(e.at for e in effects) else []),
        Column(
            key="estimate",
            label="Odds ratio",
            kind="ratio",
            help="What the odds are multiplied by. 1 means no effect.",
        ),
        *limit_columns(context, "ratio"),
    ]
    if any(np.isnan(row["estimate"]) for row in rows):
        notes.append("A dash marks a comparison that these data cannot estimate.")
    steps = {row["variable"]: row["per"] for row in rows if "per" in row}
    yield Table(
        id="odds_ratios",
        title="Odds ratios",
        columns=columns,
        rows=rows,
        notes=[context.interval_note, *notes],
        settings=[
            Setting(field="view.per", item=name, label=f"Step in {name}", value=exact(step))
            for name, step in steps.items()
        ],
    )


def _row(measured: Measured, per: dict[str, float]) -> dict[str, Any]:
    effect, limits = measured.effect, measured.limits
    row: dict[str, Any] = {"variable": effect.variable, "at": effect.at, "where": _where(effect)}
    match effect.change:
        case Levels(level, versus):
            row |= {"level": level, "versus": versus, "comparison": f"{level} vs {versus}"}
        case Slope():
            step = per.get(effect.variable, 1.0)
            row |= {"per": step, "comparison": f"per {exact(step)}"}
            limits = limits * step
        case Span(start, end):
            row |= {"per": end - start, "comparison": f"{exact(start)} to {exact(end)}"}
    return row | dict(zip(("estimate", "low", "high"), _odds_ratios(limits), strict=True))


def forest(context: Context) -> Iterator[Block]:
    effects, notes = _effects(context, every_pair=False)
    if not effects:
        return
    shown = _fair_share(effects, MAX_FOREST_ROWS)
    if len(shown) < len(effects):
        notes.append(f"The table of odds ratios has {len(effects) - len(shown)} more.")
    measured = [m for m in _measure(context, shown) if np.isfinite(m.limits[0])]
    if not measured:
        return
    scale = context.spec.view.forest_scale
    as_ratios = scale == "ratio"
    value, low, high = np.transpose(
        [_odds_ratios(m.comparable) if as_ratios else m.comparable for m in measured]
    )
    labels = [_short_label(m.effect) for m in measured]
    quantity = "Odds ratio" if as_ratios else "Log odds ratio"
    if any(isinstance(m.effect.change, Slope) for m in measured):
        notes.insert(
            0,
            "So that effects are comparable, a numeric predictor is drawn for the step in its "
            "label: a round amount near one standard deviation, unless you chose another.",
        )
    yield Figure(
        id="forest",
        title="Forest plot",
        alt=f"{quantity}s with {context.confidence} intervals for {listed(labels)}.",
        x=Axis(
            label=f"{quantity} ({context.confidence} CI)", scale="log" if as_ratios else "linear"
        ),
        y=Axis(label="", categories=labels),
        marks=[
            Mark(kind="rule", name="No effect", x=[float(as_ratios)]),
            Mark(kind="interval", name=quantity, x=value, y=labels, low=low, high=high),
        ],
        notes=[f"{context.interval_note} The dashed line marks no effect.", *notes],
        settings=[
            Setting(
                field="view.forest_scale",
                label="Scale",
                value=scale,
                options={"log": "Log odds ratios", "ratio": "Odds ratios"},
            )
        ],
    )


def _short_label(effect: Effect) -> str:
    match effect.change:
        case Levels(level, versus):
            text = f"{effect.variable}: {level} vs {versus}"
        case Slope(_, column, multiplier) if column:
            text = f"{column}: × {exact(multiplier)}"
        case Slope(step):
            text = f"{effect.variable}: + {exact(step)}"
        case Span(start, end):
            text = f"{effect.variable}: {exact(start)} to {exact(end)}"
    return f"{text} ({_where(effect)})" if effect.at else text
