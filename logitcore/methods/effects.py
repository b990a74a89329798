"""Each predictor's effect as a contrast of the coefficients: a difference on the link scale.

An effect that depends on another predictor is given at stated values of that predictor, and a
curved one between stated values of its own, so no coefficient is passed off as the whole effect.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from logitcore.arrays import Floats
from logitcore.model.predictors import Point, Predictor, PredictorSpace, every_point, spread_of
from logitcore.model.syntax import Call, Name
from logitcore.model.variables import Variable
from logitcore.wording import round_step

MAX_PER_PREDICTOR = 120
LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
MULTIPLIERS = (1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 3, 5, 10, 100, 1000)


@dataclass(frozen=True)
class Levels:
    level: str
    versus: str
    against_reference: bool


@dataclass(frozen=True)
class Slope:
    """One more of a variable. `step` is a round amount near one standard deviation."""

    step: float
    column: str = ""  # for a logged column, the step multiplies it by `multiplier`
    multiplier: float = 0


@dataclass(frozen=True)
class Span:
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Effect:
    variable: str
    change: Levels | Slope | Span
    at: dict[str, str]
    weights: Floats


def effects_of(
    space: PredictorSpace, predictor: Predictor, held: Point, per: Mapping[str, float]
) -> tuple[list[Effect], bool]:
    """The predictor's effects, and whether some were left out as too many."""
    places, complete = _places(space.moderators(predictor), held)
    if predictor.levels:
        found = _level_effects(space, predictor, places)
    elif variable := _lone_variable(space, predictor, per):
        found = _slope_effects(space, variable, places, per)
    else:
        found = _span_effects(space, predictor, places, per)
    effects = list(islice(found, max(MAX_PER_PREDICTOR, len(predictor.levels)) + 1))
    if len(effects) > max(MAX_PER_PREDICTOR, len(predictor.levels)):
        return effects[:-1], True
    return effects, not complete


def _places(moderators: list[Predictor], held: Point) -> tuple[list[Point], bool]:
    choices: dict[str, list[float]] = {}
    complete = True
    for other in sorted(moderators, key=lambda other: not other.levels):
        values = list(map(float, range(len(other.levels)))) or other.quartiles
        if other.name in held:
            values = [held[other.name]]
        elif math.prod(map(len, choices.values())) * len(values) > MAX_PER_PREDICTOR:
            values, complete = [other.typical], False
        choices[other.name] = values
    return every_point(choices), complete


def _level_effects(
    space: PredictorSpace, predictor: Predictor, places: list[Point]
) -> Iterator[Effect]:
    name, levels = predictor.name, predictor.levels
    pairs = list(combinations(range(len(levels)), 2))
    if len(pairs) * len(places) > MAX_PER_PREDICTOR:
        pairs = pairs[: len(levels) - 1]
    for place in places:
        rows = space.matrix([place | {name: code} for code in range(len(levels))])
        for versus, level in pairs:
            change = Levels(levels[level], levels[versus], versus == 0)
            yield Effect(name, change, space.describe(place), rows[level] - rows[versus])


def _lone_variable(
    space: PredictorSpace, predictor: Predictor, per: Mapping[str, float]
) -> Variable | None:
    """The one straight-line variable through which a predictor acts, if there is one."""
    variable = space.design.recipe.variables[predictor.variables[0]]
    lone = len(predictor.variables) == 1 and len(variable.columns) == 1 and not variable.levels
    asked_in_own_units = predictor.name in per and predictor.name != variable.label
    return variable if lone and not asked_in_own_units else None


def _slope_effects(
    space: PredictorSpace, variable: Variable, places: list[Point], per: Mapping[str, float]
) -> Iterator[Effect]:
    design = space.design
    change = _slope(variable, design.values[variable.text], design.counts.trials, per)
    values = space.values(places)
    before, after = (
        design.recipe.matrix(values | {variable.text: np.full(len(places), x)}, len(places))
        for x in (0.0, 1.0)
    )
    for place, weights in zip(places, after - before, strict=True):
        yield Effect(variable.label, change, space.describe(place), weights)


def _slope(variable: Variable, values: Floats, trials: Floats, per: Mapping[str, float]) -> Slope:
    if variable.label in per:
        return Slope(per[variable.label])
    spread = spread_of(values, trials) or 1.0
    match variable.source:
        case Call(function, (Name(column),)) if function in LOG_BASES:
            steps = {m: math.log(m, LOG_BASES[function]) for m in MULTIPLIERS}
            multiplier = min(steps, key=lambda m: abs(math.log(steps[m] / spread)))
            return Slope(steps[multiplier], column, multiplier)
    # Half of a 0/1 indicator, or of an egg, is no step that anyone could take.
    return Slope(max(round_step(spread), 0 if (values % 1).any() else 1))


def _span_effects(
    space: PredictorSpace, predictor: Predictor, places: list[Point], per: Mapping[str, float]
) -> Iterator[Effect]:
    step = per.get(predictor.name) or round_step(predictor.spread or 1.0)
    inside = [x for x in predictor.quartiles if x + step <= predictor.values.max()]
    starts = inside or [float(predictor.values.min())]
    for place in places:
        for start in starts:
            rows = space.matrix([place | {predictor.name: x} for x in (start, start + step)])
            change = Span(start, start + step)
            with np.errstate(invalid="ignore"):
                weights = rows[1] - rows[0]
            yield Effect(predictor.name, change, space.describe(place), weights)
