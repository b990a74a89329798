"""The effects in plain sentences: on the odds under the logit link, and otherwise on the chance."""

from collections.abc import Iterator

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Prose, Sentence
from logitcore.methods.effects import Effect, Levels, Slope, Span, turning_points
from logitcore.methods.estimates import estimate
from logitcore.sections.columns import limit_cells
from logitcore.sections.context import Context
from logitcore.sections.effect_lists import leading_effects, short_label, starting_point_note
from logitcore.sections.grouping import spread_sentences
from logitcore.wording import aligned, exact, listed, probability, ratio

MAX_SENTENCES = 12
DOUBT = " The direction is uncertain."


def sentences(context: Context) -> Iterator[Block]:
    shown = leading_effects(context, MAX_SENTENCES)
    notes, written = shown.notes, []
    if shown.effects and context.has_odds_ratios:
        rows = zip(*limit_cells(context.estimate(shown.weights), np.exp).values(), strict=True)
        written = [
            _on_odds(e, context.confidence, *r) for e, r in zip(shown.effects, rows, strict=True)
        ]
        if len(context.space.predictors) > 1:
            notes = ["Each effect is for equal values of the other predictors.", *notes]
        notes += ["Odds ratios compare trials within one group."] * bool(context.spec.groups)
    elif shown.effects:
        start, end, change = shown.on_probability(context)
        rows = zip(start, end, change.low, change.high, strict=True)
        written = [
            _on_chance(e, context.confidence, *r) for e, r in zip(shown.effects, rows, strict=True)
        ]
        # The start can be infinite, under separation, where the effect itself is not.
        found, scale = context.estimate(shown.weights), context.fit.link.scale
        for i in np.flatnonzero(np.isnan(change.value) & np.isfinite(found.value)):
            low, high = aligned(found.low[i], 2), aligned(found.high[i], 2)
            written[i] = Sentence(
                before=_opening(
                    shown.effects[i], f"{_change(shown.effects[i], 'a')} changes the {scale} by "
                ),
                stressed=aligned(found.value[i], 2),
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
            before = f"The fitted curve in {number.name} is {word} near "
            yield Sentence(before=before, stressed=exact(value), after=".")


def _opening(effect: Effect, words: str) -> str:
    if effect.at:
        words = f"when {listed(f'{k} is {v}' for k, v in effect.at.items())}, {words}"
    return words[0].upper() + words[1:]


def _unknown(effect: Effect) -> Sentence:
    return Sentence(before=f"These data give no finite estimate for {short_label(effect)}.")


def _change(effect: Effect, article: str) -> str:
    match effect.change:
        case Slope(_, step, column, 2):
            return f"{article} {'doubling' if step > 0 else 'halving'} of {column}"
        case Slope(_, step, column, multiplier) if column:
            return (
                f"{article} {exact(multiplier)}-fold {'rise' if step > 0 else 'fall'} in {column}"
            )
        case Slope(_, step):
            way = "rise" if step > 0 else "fall"
            return f"{article} {way} of {exact(abs(step))} in {effect.variable}"
        case Span(start, end):
            way = "rise" if end > start else "fall"
            return f"a {way} in {effect.variable} from {exact(start)} to {exact(end)}"
        case Levels(level, versus):
            return f"a change in {effect.variable} from {versus} to {level}"


def _on_odds(effect: Effect, confidence: str, value: float, low: float, high: float) -> Sentence:
    if np.isnan(value):
        return _unknown(effect)
    words, tail = f"{_change(effect, 'each')} multiplies the odds by ", ""
    if isinstance(effect.change, Levels):
        words = f"the odds where {effect.variable} is {effect.change.level} are "
        tail = f" times those where it is {effect.change.versus}"
    return Sentence(
        before=_opening(effect, words),
        stressed=ratio(value),
        after=f"{tail} ({confidence} CI {ratio(low)} to {ratio(high)})."
        + DOUBT * bool(low < 1 < high),
    )


def _on_chance(
    effect: Effect, confidence: str, start: float, end: float, low: float, high: float
) -> Sentence:
    if np.isnan(end - start):
        return _unknown(effect)
    return Sentence(
        before=_opening(effect, f"{_change(effect, 'a')} takes the probability "),
        stressed=f"from {probability(start)} to {probability(end)}",
        after=f" ({confidence} CI for the change {aligned(low, 3)} to {aligned(high, 3)})."
        + DOUBT * bool(low < 0 < high),
    )
