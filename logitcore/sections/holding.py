"""Which predictors a figure varies, where it holds the others, and how it says so."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcore.arrays import Flags, Ints
from logitcore.document import Setting
from logitcore.model.predictors import Point, Predictor, PredictorSpace
from logitcore.sections.context import Context
from logitcore.wording import listed

EVERY_LEVEL = ""
MAX_STATED = 30


@dataclass(frozen=True)
class Holding:
    varied: list[Predictor]  # the categories shown at every level
    held: Point
    tied: list[Predictor]  # numbers that the categories decide, which cannot be held apart
    shown: Flags  # the kept rows that have the levels held
    notes: list[str]
    settings: list[Setting]

    def place(self, levels: Point, members: Ints) -> Point:
        """Where to predict for one combination of levels, given its rows."""
        own = {p.name: float(p.values[members[0]]) for p in self.tied if len(members)}
        return self.held | levels | own

    def shown_groups(self, space: PredictorSpace) -> dict[tuple[float, ...], Ints]:
        """The rows that are shown, by the levels of the varied categories."""
        return {
            codes: shown
            for codes, rows in space.observed(self.varied).items()
            if len(shown := rows[self.shown[rows]])
        }


def hold(context: Context, axis: Predictor | None, most: int, observed_only: bool) -> Holding:
    """Vary as many categories as give at most `most` combinations, and hold all the rest."""
    space = context.space
    held = {name: value for name, value in context.held.items() if not axis or name != axis.name}
    shown = np.ones(len(space.design.rows), bool)
    varied: list[Predictor] = []
    crowded = []
    for category in sorted(space.categories, key=lambda category: category.name not in held):
        tried = [*varied, category]
        size = math.prod(len(c.levels) for c in tried)
        if category.name not in held:
            if size <= most or (observed_only and space.count_observed(tried) <= most):
                varied = tried
                continue
            crowded.append(category.name)
            held[category.name] = float(category.values[shown].min()) if shown.any() else 0
        shown &= category.values == held[category.name]
    numbers = [number for number in space.numbers if number is not axis]
    tied = [p for p in numbers if p.name not in held and is_tied(context, p)]
    held |= {p.name: p.typical for p in numbers if p.name not in held and p not in tied}

    others = [p for p in space.predictors.values() if p.name in held]
    values = (
        f"{context.name_of(p.name)} = {p.show(held[p.name])}{_origin(context, p)}" for p in others
    )
    notes = [f"Held at {listed(values, MAX_STATED)}."] if held else []
    if tied:
        notes.append(f"Each group has its own value of {listed(p.name for p in tied)}.")
    if crowded:
        notes.append(f"There are too many combinations to show every level of {listed(crowded)}.")
    for name, asked in context.spec.view.held.items():
        if name in held and name not in context.held:
            notes.append(f"The model has no value where {name} is {asked}.")
    # Holding the only predictor, a category, would leave nothing to compare.
    adjustable = [*varied, *others] if len(space.predictors) > 1 else others
    settings = [
        _setting(p, held, p.name in crowded) for p in space.predictors.values() if p in adjustable
    ]
    return Holding(varied, held, tied, shown, notes, settings)


def stated(predictors: Iterable[Predictor], point: Point) -> str:
    """Each one's value in words: the point's, or else its typical one."""
    values = (f"{p.name} = {p.show(point.get(p.name, p.typical))}" for p in predictors)
    return listed(values, MAX_STATED)


def is_tied(context: Context, number: Predictor) -> bool:
    space = context.space
    if not context.fit.whole.basis.redundant.any():
        return False
    return space.count_observed([*space.categories, number]) == space.count_observed(
        space.categories
    )


def _origin(context: Context, predictor: Predictor) -> str:
    if predictor.levels:
        return ""
    if predictor.name not in context.held:
        return " (its mean)"
    inside = predictor.values.min() <= context.held[predictor.name] <= predictor.values.max()
    return "" if inside else " (outside the range observed)"


def _setting(predictor: Predictor, held: Point, crowded: bool) -> Setting:
    name = predictor.name
    value = predictor.show(held[name]) if name in held else EVERY_LEVEL
    if not predictor.levels:
        return Setting(field="view.held", item=name, label=f"Hold {name} at", value=value)
    options = {} if crowded else {EVERY_LEVEL: "every level"}
    options |= {level: level for level in predictor.levels}
    return Setting(field="view.held", item=name, label=name, value=value, options=options)


def axis_settings(axis: Predictor, choices: list[Predictor]) -> list[Setting]:
    options = {choice.name: choice.name for choice in choices}
    setting = Setting(field="view.axis", label="Along", value=axis.name, options=options)
    return [setting] if len(choices) > 1 else []


def extrapolation_note(places: list[str]) -> list[str]:
    return (
        [f"Extrapolated beyond what was observed: {listed(f'({place})' for place in places)}."]
        if places
        else []
    )


def series_style(categories: list[Predictor], codes: tuple[float, ...]) -> dict[str, Any]:
    """Colour follows the first category and shape the rest, so colour is never the only cue."""
    if not categories:
        return {}
    shape = 0 if len(categories) > 1 else int(codes[0])
    for category, code in zip(categories[1:], codes[1:], strict=True):
        shape = shape * len(category.levels) + int(code)
    name = ", ".join(c.show(code) for c, code in zip(categories, codes, strict=True))
    return {"series": name, "colour": int(codes[0]), "shape": shape}
