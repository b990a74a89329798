"""The things that a user can vary, such as `size`, as against variables such as `log(size)`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.model.arithmetic import evaluate
from logitcore.model.cells import LARGEST
from logitcore.model.design import Design, group_rows
from logitcore.model.syntax import Name, label, unwrapped
from logitcore.model.variables import Variable
from logitcore.wording import exact, round_within

Point = dict[str, float]  # by predictor: a number, or a category's position in its levels


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str
    values: Floats  # by kept row
    trials: Floats
    levels: tuple[str, ...]
    variables: tuple[str, ...]  # those that change with it

    def show(self, value: float) -> str:
        return self.levels[int(value)] if self.levels else exact(value)

    def totals(self, successes: Floats) -> tuple[Floats, Floats]:
        """A category's successes and trials, by level."""
        codes = self.values.astype(np.intp)
        return np.bincount(codes, successes) * 1.0, np.bincount(codes, self.trials) * 1.0

    @cached_property
    def spread(self) -> float:
        return spread_of(self.values, self.trials)

    @cached_property
    def typical(self) -> float:
        """A category's reference level; a number's mean over trials."""
        if self.levels:
            return 0
        return round_within(float(np.average(self.values, weights=self.trials)), self.spread)

    @cached_property
    def two_valued(self) -> bool:
        return is_two_valued(self.values)

    @cached_property
    def quartiles(self) -> list[float]:
        """Or the two ends, where ties make the quartiles one value."""
        found = np.quantile(
            self.values, [0.25, 0.5, 0.75], weights=self.trials, method="inverted_cdf"
        )
        if found[0] == found[-1]:
            found = np.array([self.values.min(), self.values.max()])
        rounded = [round_within(value, self.spread) for value in found.tolist()]
        return np.unique(np.clip(rounded, self.values.min(), self.values.max())).tolist()


def is_two_valued(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def spread_of(values: Floats, trials: Floats) -> float:
    """The standard deviation over trials, so that grouping the rows does not change it."""
    if values.min() == values.max():
        return 0.0
    centred = values - values @ trials / trials.sum()
    return float(np.sqrt(centred * trials @ centred / trials.sum()))


class PredictorSpace:
    """Turns chosen values of the predictors into rows of the model matrix."""

    def __init__(self, design: Design) -> None:
        self.design = design
        variables = design.recipe.variables.values()
        uses = Counter(column for variable in variables for column in variable.columns)
        # Categories that are set directly, and not computed from numbers that vary elsewhere.
        self._direct = {
            v.text: _direct_name(v)
            for v in variables
            if v.levels and (isinstance(v.source, Name) or all(uses[c] == 1 for c in v.columns))
        }
        sources = {
            v.text: (self._direct[v.text],) if v.text in self._direct else v.columns
            for v in variables
        }
        self.predictors = {
            name: self._predictor(name, tuple(text for text in sources if name in sources[text]))
            for names in sources.values()
            for name in names
        }
        self.categories = [p for p in self.predictors.values() if p.levels]
        self.numbers = [p for p in self.predictors.values() if not p.levels]

    def _predictor(self, name: str, variables: tuple[str, ...]) -> Predictor:
        design = self.design
        for text in variables:
            if text in self._direct:
                levels = design.recipe.variables[text].levels
                return Predictor(name, design.values[text], design.counts.trials, levels, variables)
        numbers = design.table.columns[name].numbers
        assert numbers is not None
        return Predictor(
            name,
            numbers if design.kept.all() else numbers[design.kept],
            design.counts.trials,
            (),
            variables,
        )

    def values(self, points: list[Point]) -> dict[str, Floats]:
        """Each variable at each point. A predictor that a point leaves out is at its typical."""
        return self.values_at(self.settings(points))

    def settings(self, points: list[Point]) -> dict[str, Floats]:
        return {
            name: np.array([point.get(name, predictor.typical) for point in points], float)
            for name, predictor in self.predictors.items()
        }

    def values_at(self, settings: Mapping[str, Floats]) -> dict[str, Floats]:
        values = {}
        for text, variable in self.design.recipe.variables.items():
            if text in self._direct:
                values[text] = settings[self._direct[text]]
            else:
                numbers = {c: self._as_numbers(c, settings[c]) for c in variable.columns}
                values[text] = evaluate(variable.source, numbers)
        return values

    def _as_numbers(self, name: str, setting: Floats) -> Floats:
        levels = self.predictors[name].levels
        # The last entry is for AVERAGED, which has no single number.
        return np.array([*levels, "nan"], float)[setting.astype(int)] if levels else setting

    def matrix(self, points: list[Point]) -> Floats:
        return self.design.recipe.matrix(self.values(points), len(points))

    def read(self, name: str, text: str) -> float | None:
        """A predictor's value from its text, or None if the model has no value there."""
        try:
            levels = self.predictors[name].levels
            value = levels.index(text) if levels else float(text)
        except (KeyError, ValueError):
            return None
        defined = all((abs(v) < LARGEST).all() for v in self.values([{name: value}]).values())
        return value if defined else None

    def has_effect(self, predictor: Predictor) -> bool:
        """False for one that only makes an offset or a random slope."""
        return any(set(term) & set(predictor.variables) for term in self.design.recipe.terms)

    def moderators(self, predictor: Predictor) -> list[Predictor]:
        """The other predictors on which this one's effect depends."""
        terms = [t for t in self.design.recipe.terms if set(t) & set(predictor.variables)]
        linked = {text for term in terms for text in term}
        others = (p for p in self.predictors.values() if p is not predictor)
        return [other for other in others if linked & set(other.variables)]

    def observed(self, categories: list[Predictor]) -> dict[tuple[float, ...], Ints]:
        """The kept rows of each combination of levels that occurs, in order of the levels."""
        grouping = group_rows((c.values for c in categories), len(self.design.rows))
        order = np.argsort(grouping.group, kind="stable")
        members = np.split(order, np.cumsum(np.bincount(grouping.group))[:-1])
        keys = (tuple(float(c.values[row]) for c in categories) for row in grouping.first)
        return dict(sorted(zip(keys, members, strict=True)))

    def count_observed(self, categories: list[Predictor]) -> int:
        return len(group_rows((c.values for c in categories), len(self.design.rows)).first)

    def extrapolated(self, point: Point, members: Ints) -> list[str]:
        """The numbers of `point` that lie outside what the given kept rows observed."""
        found = []
        for number in self.numbers:
            seen = number.values[members]
            if number.name in point and not seen.min() <= point[number.name] <= seen.max():
                found.append(f"{number.name} (observed {seen.min():.7g} to {seen.max():.7g})")
        return found

    def describe(self, point: Point) -> dict[str, str]:
        return {name: self.predictors[name].show(value) for name, value in point.items()}


def _direct_name(variable: Variable) -> str:
    source = unwrapped(variable.source, "I")
    return source.column if isinstance(source, Name) else label(str(source))


def every_point(choices: Mapping[str, Iterable[float]]) -> list[Point]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
