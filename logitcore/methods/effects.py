"""Each predictor's effect as a contrast of the coefficients: a difference on the link scale.

An effect that depends on another predictor is given at stated values of that predictor, and a
curved one between stated values of its own, so no coefficient is passed off as the whole effect.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np

from logitcore.arrays import Floats
from logitcore.model.predictors import (
    Point,
    Predictor,
    PredictorSpace,
    every_point,
    is_two_valued,
    spread_of,
)
from logitcore.model.syntax import Call, Name
from logitcore.model.variables import Variable
from logitcore.wording import round_step, round_within

MAX_COMPARISONS = 500  # a predictor; every pair of 32 levels
MAX_PLACES = 60
SPANS = 4
LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
MULTIPLIERS = (1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 3, 5, 10, 100, 1000)


@dataclass(frozen=True)
class Levels:
    level: str
    versus: str
    against_reference: bool

    def reversed(self) -> "Levels":
        return replace(self, level=self.versus, versus=self.level)


@dataclass(frozen=True)
class Slope:
    """Steps in a variable: `per` for tables, and `step`, near one SD, to compare."""

    per: float
    step: float
    column: str = ""  # for a logged column, the step multiplies or divides it by `multiplier`
    multiplier: float = 0
    width: float = 0  # for a variable with two values, from the lower to the higher

    def reversed(self) -> "Slope":
        return replace(self, per=-self.per, step=-self.step)


@dataclass(frozen=True)
class Span:
    start: float
    end: float

    def reversed(self) -> "Span":
        return Span(self.end, self.start)


@dataclass(frozen=True, eq=False)
class Effect:
    variable: str
    change: Levels | Slope | Span
    at: dict[str, str]
    start: Floats  # the row of the model matrix that the change starts from
    weights: Floats  # what the change adds to it; for a slope, one unit of change

    def reversed(self) -> "Effect":
        turned = replace(self, change=self.change.reversed())
        if isinstance(self.change, Slope):
            return turned
        return replace(turned, start=self.start + self.weights, weights=-self.weights)


def effects_of(
    space: PredictorSpace, predictor: Predictor, held: Point, per: Mapping[str, float]
) -> tuple[list[Effect], bool]:
    """The predictor's effects, and whether some were left out as too many."""
    if not space.has_effect(predictor):
        return [], False
    places, complete = _places(space.moderators(predictor), held)
    if predictor.levels:
        pairs = list(combinations(range(len(predictor.levels)), 2))
        if len(pairs) * len(places) > MAX_COMPARISONS:
            pairs, complete = pairs[: len(predictor.levels) - 1], False
        found = _level_effects(space, predictor, places, held, pairs)
    elif variable := _lone_variable(space, predictor, per):
        found = _slope_effects(space, variable, places, held, per)
    else:
        found = _span_effects(space, predictor, places, held, per)
    return list(islice(found, MAX_COMPARISONS)), not complete or next(found, None) is not None


def _places(moderators: list[Predictor], held: Point) -> tuple[list[Point], bool]:
    choices: dict[str, list[float]] = {}
    complete = True
    for other in sorted(moderators, key=lambda other: not other.levels):
        values = list(map(float, range(len(other.levels)))) or other.quartiles
        if other.name in held:
            values = [held[other.name]]
        elif math.prod(map(len, choices.values())) * len(values) > MAX_PLACES:
            values, complete = [other.typical], False
        choices[other.name] = values
    return every_point(choices), complete


def _level_effects(
    space: PredictorSpace,
    predictor: Predictor,
    places: list[Point],
    held: Point,
    pairs: list[tuple[int, int]],
) -> Iterator[Effect]:
    name, levels = predictor.name, predictor.levels
    for place in places:
        rows = space.matrix([held | place | {name: code} for code in range(len(levels))])
        for versus, level in pairs:
            change = Levels(levels[level], levels[versus], versus == 0)
            yield Effect(
                name, change, space.describe(place), rows[versus], rows[level] - rows[versus]
            )


def _lone_variable(
    space: PredictorSpace, predictor: Predictor, per: Mapping[str, float]
) -> Variable | None:
    """The one straight-line variable through which a predictor acts, if there is one."""
    variable = space.design.recipe.variables[predictor.variables[0]]
    lone = len(predictor.variables) == 1 and len(variable.columns) == 1 and variable.unit
    asked_in_own_units = predictor.name in per and variable.source != Name(predictor.name)
    return variable if lone and not asked_in_own_units else None


def _slope_effects(
    space: PredictorSpace,
    variable: Variable,
    places: list[Point],
    held: Point,
    per: Mapping[str, float],
) -> Iterator[Effect]:
    design, name, unit = space.design, variable.label, variable.unit or 1.0
    if variable.columns[0] in per:  # the step is in the column's own units, even if it is scaled
        name, unit = variable.columns[0], 1.0
    observed = design.values[variable.text]
    change = _slope(variable, observed / unit, design.counts.trials, per.get(name))
    values = space.values([held | place for place in places])
    if change.width:
        values[variable.text] = np.full(len(places), observed.min())
    starts = design.recipe.matrix(values, len(places))
    at_zero, at_one = (
        design.recipe.matrix(values | {variable.text: np.full(len(places), x)}, len(places))
        for x in (0.0, unit)
    )
    for place, start, weights in zip(places, starts, at_one - at_zero, strict=True):
        yield Effect(name, change, space.describe(place), start, weights)


def _slope(variable: Variable, values: Floats, trials: Floats, per: float | None) -> Slope:
    width = float(np.ptp(values)) if is_two_valued(values) else 0
    if per:
        return Slope(per, per, width=width)
    if width and isinstance(variable.source, Name) and not variable.shape:
        return Slope(1, width, width=width)
    spread = spread_of(values, trials) or 1.0
    match variable.source:
        case Call(function, (Name(column),)) if function in LOG_BASES and not variable.shape:
            steps = {m: math.log(m, LOG_BASES[function]) for m in MULTIPLIERS}
            multiplier = min(steps, key=lambda m: abs(math.log(steps[m] / spread)))
            return Slope(1, steps[multiplier], column, multiplier)
    # Half an egg is no step that anyone could take.
    return Slope(1, max(round_step(spread), 0 if (values != np.floor(values)).any() else 1))


def _span_effects(
    space: PredictorSpace,
    predictor: Predictor,
    places: list[Point],
    held: Point,
    per: Mapping[str, float],
) -> Iterator[Effect]:
    name = predictor.name
    step, starts = _spans(predictor, per.get(name))
    if name in held:
        starts = [held[name]]
    for place in places:
        for start in starts:
            rows = space.matrix([held | place | {name: x} for x in (start, start + step)])
            with np.errstate(invalid="ignore"):
                weights = rows[1] - rows[0]
            yield Effect(name, Span(start, start + step), space.describe(place), rows[0], weights)


def _spans(predictor: Predictor, step: float | None) -> tuple[float, list[float]]:
    """A few round steps that lie inside the observed range and run from one end to the other."""
    lowest, highest = float(predictor.values.min()), float(predictor.values.max())
    if predictor.two_valued:
        return step or highest - lowest or 1.0, [lowest]
    whole_numbers = not (predictor.values % 1).any()
    low, high = np.quantile(
        predictor.values, [0.01, 0.99], weights=predictor.trials, method="inverted_cdf"
    )
    if low == high:
        low, high = lowest, highest
    grain = max(round_step((high - low) / (5 * SPANS)), whole_numbers)
    step = step or max(round_step((high - low) / SPANS), whole_numbers)
    first = math.ceil(low / grain) * grain
    count = int((highest - first) / step + 1e-9)
    if count <= SPANS + 1:
        return step, [first + i * step for i in range(max(count, 1))]
    return step, (np.floor(np.linspace(first, high - step, SPANS) / grain + 1e-9) * grain).tolist()


def turning_points(
    space: PredictorSpace, predictor: Predictor, eta: Callable[[Floats], Floats]
) -> Iterator[tuple[str, float]]:
    """Where a curve that depends on nothing else is highest or lowest, short of its ends."""
    if predictor.levels or not space.has_effect(predictor):
        return
    if space.moderators(predictor) or _lone_variable(space, predictor, {}):
        return
    grid = np.linspace(predictor.values.min(), predictor.values.max(), 401)
    curve = eta(space.matrix([{predictor.name: x} for x in grid]))
    if np.isfinite(curve).all() and not predictor.two_valued:
        for word, sign in ("highest", 1), ("lowest", -1):
            best = np.argmax(sign * curve)
            if sign * curve[best] > max(sign * curve[[0, -1]]) + 1e-9:
                yield word, round_within(float(grid[best]), predictor.spread)
