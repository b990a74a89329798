"""The effects in plain sentences: on the odds under the logit link, and otherwise on the chance."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Prose, Sentence
from logitcore.methods.effects import Effect, Levels, Slope, Span, turning_points
from logitcore.methods.estimates import estimate
from logitcore.sections.columns import limit_cells
from logitcore.sections.context import Context
from logitcore.sections.effect_lists import leading_effects, short_label, starting_point_note
from logitcore.sections.grouping import spread_sentences
from logitcore.wording import aligned, alike, exact, listed, probability, ratio

MAX_SENTENCES = 12
DOUBT = " The direction is uncertain."


def sentences(context: Context) -> Iterator[Block]:
    shown = leading_effects(context, MAX_SENTENCES)
    notes, written = shown.notes, []
    if shown.effects and context.has_odds_ratios:
        rows = zip(*limit_cells(context.estimate(shown.weights), np.exp).values(), strict=True)
        written = [_on_odds(context, e, *r) for e, r in zip(shown.effects, rows, strict=True)]
        if len(context.space.predictors) > 1:
            notes = ["Each effect is for equal values of the other predictors.", *notes]
        notes += ["Odds ratios compare trials within one group."] * bool(context.spec.groups)
    elif shown.effects:
        start, end, change = shown.on_probability(context)
        rows = zip(start, end, change.low, change.high, strict=True)
        written = [_on_chance(context, e, *r) for e, r in zip(shown.effects, rows, strict=True)]
        # The start can be infinite, under separation, where the effect itself is not.
        found, scale = context.estimate(shown.weights), context.fit.link.scale
        for i in np.flatnonzero(np.isnan(change.value) & np.isfinite(found.value)):
            effect = shown.effects[i]
            value, low, high = alike(
                partial(aligned, places=2), found.value[i], found.low[i], found.high[i]
            )
            written[i] = Sentence(
                before=_opening(
                    context, effect, f"{_change(context, effect, 'a')} changes the {scale} by "
                ),
                stressed=value,
                after=f" ({context.confidence} CI {low} to {high}).",
            )
        notes = [starting_point_note(context), *notes]
    written += [*_turning_sentences(context), *spread_sentences(context)]
    if written:
        yield Prose(id="effects", title="What the model says", sentences=written, notes=notes)


def _turning_sentences(context: Context) -> Iterator[Sentence]:
    def eta(matrix: Floats) -> Floats:
        return estimate(context.fit, matrix, "wald", 0).value

    for number in context.space.numbers:
        for word, value in turning_points(context.space, number, eta):
            before = f"The fitted curve in {context.name_of(number.name)} is {word} near "
            yield Sentence(
                before=before, stressed=context.with_unit(number.name, exact(value)), after="."
            )


def _opening(context: Context, effect: Effect, words: str) -> str:
    if effect.at:
        places = (f"{context.name_of(name)} is {value}" for name, value in effect.at.items())
        words = f"when {listed(places)}, {words}"
    return words[0].upper() + words[1:]


def _unknown(context: Context, effect: Effect) -> Sentence:
    return Sentence(
        before=f"These data give no finite estimate for {short_label(context, effect)}."
    )


def _change(context: Context, effect: Effect, article: str) -> str:
    name = context.name_of(effect.variable)
    match effect.change:
        case Slope(_, step, column, 2):
            return f"{article} {'doubling' if step > 0 else 'halving'} of {context.name_of(column)}"
        case Slope(_, step, column, multiplier) if column:
            way = "rise" if step > 0 else "fall"
            return f"{article} {exact(multiplier)}-fold {way} in {context.name_of(column)}"
        case Slope(_, step):
            way, amount = "rise" if step > 0 else "fall", exact(abs(step))
            return f"{article} {way} of {context.with_unit(effect.variable, amount)} in {name}"
        case Span(start, end):
            way, to = (
                "rise" if end > start else "fall",
                context.with_unit(effect.variable, exact(end)),
            )
            return f"a {way} in {name} from {exact(start)} to {to}"
        case Levels(level, versus):
            return f"a change in {name} from {versus} to {level}"


def _on_odds(context: Context, effect: Effect, value: float, low: float, high: float) -> Sentence:
    if np.isnan(value):
        return _unknown(context, effect)
    words, tail = f"{_change(context, effect, 'each')} multiplies the odds by ", ""
    if isinstance(effect.change, Levels):
        words = f"the odds where {context.name_of(effect.variable)} is {effect.change.level} are "
        tail = f" times those where it is {effect.change.versus}"
    shown, *limits = alike(ratio, value, low, high)
    return Sentence(
        before=_opening(context, effect, words),
        stressed=shown,
        after=f"{tail} ({context.confidence} CI {' to '.join(limits)})."
        + DOUBT * bool(low < 1 < high),
    )


def _on_chance(
    context: Context, effect: Effect, start: float, end: float, low: float, high: float
) -> Sentence:
    if np.isnan(end - start):
        return _unknown(context, effect)
    limits = " to ".join(alike(partial(aligned, places=3), low, high))
    return Sentence(
        before=_opening(context, effect, f"{_change(context, effect, 'a')} takes the probability "),
        stressed=f"from {' to '.join(alike(probability, start, end))}",
        after=f" ({context.confidence} CI for the change {limits})." + DOUBT * bool(low < 0 < high),
    )
