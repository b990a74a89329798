"""Which predictors a figure varies, where it holds the others, and how it says so."""

import math
from dataclasses import dataclass
from typing import Any

from logitcore.document import Setting
from logitcore.model.predictors import Point, Predictor
from logitcore.sections.context import Context
from logitcore.wording import listed

EVERY_LEVEL = ""


@dataclass(frozen=True)
class Holding:
    varied: list[Predictor]  # the categories shown at every level
    held: Point
    notes: list[str]
    settings: list[Setting]


def hold(context: Context, axis: Predictor | None, most: int, observed_only: bool) -> Holding:
    """Vary as many categories as give at most `most` combinations, and hold all the rest."""
    space = context.space
    varied: list[Predictor] = []
    crowded = []
    for category in space.categories:
        if category.name in context.held:
            continue
        tried = [*varied, category]
        size = math.prod(len(c.levels) for c in tried)
        if size > most and observed_only:
            size = space.count_observed(tried)
        if size <= most:
            varied = tried
        else:
            crowded.append(category.name)
    others = [p for p in space.predictors.values() if p is not axis and p not in varied]
    held = {p.name: context.held.get(p.name, p.typical) for p in others}

    notes = []
    if held:
        stated = (f"{p.name} = {p.show(held[p.name])}{_origin(context, p)}" for p in others)
        notes.append(f"Held at {listed(stated, 30)}.")
    if crowded:
        notes.append(f"There are too many combinations to show every level of {listed(crowded)}.")
    for name, asked in context.spec.view.held.items():
        if name in held and name not in context.held:
            notes.append(f"The model has no value where {name} is {asked}.")
    adjustable = [p for p in space.predictors.values() if p is not axis]
    if len(space.predictors) == 1:
        adjustable = [p for p in adjustable if p.name in held]
    return Holding(varied, held, notes, [_setting(p, held) for p in adjustable])


def _origin(context: Context, predictor: Predictor) -> str:
    if predictor.levels:
        return ""
    if predictor.name not in context.held:
        return " (its mean)"
    inside = predictor.values.min() <= context.held[predictor.name] <= predictor.values.max()
    return "" if inside else " (outside the range observed)"


def _setting(predictor: Predictor, held: Point) -> Setting:
    name = predictor.name
    value = predictor.show(held[name]) if name in held else EVERY_LEVEL
    if not predictor.levels:
        return Setting(field="view.held", item=name, label=f"Hold {name} at", value=value)
    options = {EVERY_LEVEL: "every level"} | {level: level for level in predictor.levels}
    return Setting(field="view.held", item=name, label=name, value=value, options=options)


def series_style(categories: list[Predictor], codes: tuple[float, ...]) -> dict[str, Any]:
    """Colour follows the first category and shape the rest, so colour is never the only cue."""
    if not categories:
        return {}
    shape = 0 if len(categories) > 1 else int(codes[0])
    for category, code in zip(categories[1:], codes[1:], strict=True):
        shape = shape * len(category.levels) + int(code)
    name = ", ".join(c.show(code) for c, code in zip(categories, codes, strict=True))
    return {"series": name, "colour": int(codes[0]), "shape": shape}
