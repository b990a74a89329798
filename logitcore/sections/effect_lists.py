"""The effects that the sentences, the forest plot and the tables of effects share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Setting
from logitcore.methods.effects import Effect, Levels, Slope, Span, effects_of
from logitcore.methods.estimates import Estimates, estimate, probability_changes
from logitcore.sections.context import Context
from logitcore.sections.holding import stated
from logitcore.wording import MINUS, exact, listed


@dataclass(frozen=True)
class EffectList:
    effects: list[Effect]
    notes: list[str]
    comparable: bool  # slopes are taken over their round step, and not as tables give them
    crowded: list[str]  # predictors with too many comparisons to list them all

    @property
    def weights(self) -> Floats:
        return np.array([effect.weights * self.amount(effect) for effect in self.effects])

    def amount(self, effect: Effect) -> float:
        if not isinstance(effect.change, Slope):
            return 1
        return effect.change.step if self.comparable else effect.change.per

    def on_probability(self, context: Context) -> tuple[Floats, Floats, Estimates]:
        starts = np.array([effect.start for effect in self.effects])
        # A slope on a two-valued number can only run from one of its values to the other.
        for start, effect in zip(starts, self.effects, strict=True):
            if isinstance(effect.change, Slope) and self.amount(effect) < 0:
                start += effect.change.width * effect.weights
        return probability_changes(context.fit, starts, starts + self.weights, context.cutoff)


def every_effect(context: Context) -> EffectList:
    view = context.spec.view
    effects, crowded, notes = [], [], []
    for predictor in context.space.predictors.values():
        found, shortened = effects_of(context.space, predictor, context.held, view.per)
        effects += found
        if shortened:
            crowded.append(predictor.name)
    if any(effect.at for effect in effects):
        notes.append("An effect that depends on another predictor is given at stated values of it.")
    if beyond := context.space.extrapolated(context.held, np.arange(len(context.fit.design.rows))):
        notes.append(f"The value chosen is outside the data for {listed(beyond)}.")
    if view.flip and effects:
        values = estimate(context.fit, np.array([e.weights for e in effects]), "wald", 0).value
        effects = [
            e.reversed() if value < 0 else e for e, value in zip(effects, values, strict=True)
        ]
    return EffectList(effects, notes, comparable=False, crowded=crowded)


def leading_effects(context: Context, most: int) -> EffectList:
    """Levels against their reference only. Past `most`, the longest lists give way first."""
    every = every_effect(context)
    effects = [
        e for e in every.effects if not isinstance(e.change, Levels) or e.change.against_reference
    ]
    seen: dict[str, int] = {}
    places = []
    for effect in effects:
        places.append(seen.get(effect.variable, 0))
        seen[effect.variable] = places[-1] + 1
    shown = [effects[i] for i in np.sort(np.argsort(places, kind="stable")[:most])]
    notes = list(every.notes)
    if len(shown) < len(effects):
        notes.append(f"The table of effects has {len(effects) - len(shown):,} more.")
    if context.spec.view.adjustment != "none":
        notes.append("These intervals are not adjusted for multiple comparisons.")
    return EffectList(shown, notes, comparable=True, crowded=[])


def where(effect: Effect, name_of: Callable[[str], str] = str) -> str:
    return ", ".join(f"{name_of(name)} = {value}" for name, value in effect.at.items())


def short_label(context: Context, effect: Effect) -> str:
    name, with_unit = context.name_of(effect.variable), partial(context.with_unit, effect.variable)
    match effect.change:
        case Levels(level, versus):
            change = f"{name}: {level} vs {versus}"
        case Slope(_, step, column, multiplier) if column:
            change = f"{context.name_of(column)}: {'×' if step > 0 else '÷'} {exact(multiplier)}"
        case Slope(_, step):
            change = f"{name}: {'+' if step > 0 else MINUS} {with_unit(exact(abs(step)))}"
        case Span(start, end):
            change = f"{name}: {exact(start)} to {with_unit(exact(end))}"
    return f"{change} ({where(effect, context.name_of)})" if effect.at else change


def starting_point_note(context: Context) -> str:
    start = stated(context.space.predictors.values(), context.held)
    group = " in a typical group" if context.spec.groups else ""
    return (
        "A change in probability depends on where it starts. Apart from what each comparison "
        f"names, these start from {start}{group}."
    )


def flip_setting(context: Context) -> Setting:
    upwards = "All above 1" if context.has_odds_ratios else "All increases"
    options = {"false": "As coded", "true": upwards}
    value = str(context.spec.view.flip).lower()
    return Setting(field="view.flip", label="Direction", value=value, options=options)
