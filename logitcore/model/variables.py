"""A variable is one thing that a term multiplies: `size`, `log(size)` or `factor(year)`."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.data.table import Categories, Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic, is_comparison
from logitcore.model.cells import LARGEST, computed
from logitcore.model.recodes import LEFT_OUT, merged, merged_name
from logitcore.model.shapes import SHAPES, Shape, learn_shape, shape_options
from logitcore.model.spec import Spec
from logitcore.model.syntax import (
    Call,
    Expression,
    Name,
    columns_in,
    label,
    parse_expression,
    unwrapped,
)
from logitcore.wording import quoted, quoted_list

TRUTH_LEVELS = ("FALSE", "TRUE")
AVERAGED = -1.0  # in place of a level: all levels, equally weighted


@dataclass(frozen=True)
class Variable:
    text: str
    source: Expression  # what is read from the table: a column, or arithmetic on columns
    levels: tuple[str, ...] = ()  # of a category, with the reference first
    shape: Shape | None = None

    @property
    def label(self) -> str:
        return label(self.text)

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_in(self.source)

    @property
    def unit(self) -> float | None:
        """How far the source moves to add 1 to the variable. None unless it is a straight line."""
        if self.levels or is_offset(self.text):
            return None
        return self.shape.unit if self.shape else 1.0

    def encode(self, values: Floats, every_level: bool) -> Floats:
        """Model columns for values of the source, or for positions in a category's `levels`."""
        if not self.levels:
            return self.shape.columns(values) if self.shape else values[:, None]
        columns = (values[:, None] == np.arange(not every_level, len(self.levels))).astype(float)
        columns[values == AVERAGED] = 1 / len(self.levels)
        return columns

    def column_names(self, every_level: bool) -> list[str]:
        if self.shape and self.shape.width > 1:
            return [f"{self.label}{i + 1}" for i in range(self.shape.width)]
        return [self.label + level for level in self.levels[not every_level :]] or [self.label]


def is_offset(text: str) -> bool:
    return text.startswith("offset(")


def _source(expression: Expression) -> Expression:
    if isinstance(expression, Call) and expression.function in SHAPES:
        shape_options(expression)
        return expression.operands[0]
    return unwrapped(expression, "offset" if is_offset(str(expression)) else "factor")


def _is_factor(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function == "factor"


def check_variable(expression: Expression, columns: Collection[str]) -> None:
    source = _source(expression)
    check_arithmetic(source, columns)
    if _is_factor(expression) and not (isinstance(source, Name) or is_comparison(source)):
        raise Refusal(f"In {expression}, give factor() just the name of a column.", "formula")


def learn_variable(text: str, table: Table, kept: Flags, spec: Spec) -> tuple[Variable, Floats]:
    """The variable, and its values on the kept rows."""
    expression = parse_expression(text)
    source = _source(expression)
    if isinstance(source, Name):
        column = table.columns[source.column]
        if _is_factor(expression) or (column.numbers is None and source == expression):
            found = Categories(column.categories.levels, column.categories.codes[kept])
            recodes, reference = (
                spec.recodes.get(source.column, {}),
                spec.references.get(source.column),
            )
            usable = reference and recodes.get(reference) != LEFT_OUT
            chosen = merged_name(recodes, reference) if reference and usable else ""
            return _category(text, source, merged(found, recodes) if recodes else found, chosen)
    values = computed(table, source, kept, "predictors")
    if isinstance(expression, Call) and expression.function in SHAPES:
        shape = learn_shape(expression, values[np.abs(values) < LARGEST])
        return Variable(text, source, shape=shape), values[kept]
    if is_comparison(source) and not is_offset(text):
        return _category(text, source, Categories(TRUTH_LEVELS, values[kept].astype(np.intp)), "")
    return Variable(text, source), values if kept.all() else values[kept]


def _category(
    text: str, source: Expression, found: Categories, reference: str
) -> tuple[Variable, Floats]:
    used = np.flatnonzero(np.bincount(found.codes)).tolist()
    used.sort(key=lambda code: found.levels[code] != reference)
    levels = tuple(found.levels[code] for code in used)
    if len(levels) == 1:
        raise Refusal(
            f"{label(text)} is {quoted(levels[0])} in every row used, so it can explain "
            "nothing. Remove it from the model.",
            "predictors",
        )
    if reference and levels[0] != reference:
        raise Refusal(
            f"No row used has {label(text)} {quoted(reference)}. "
            f"Choose {quoted_list(levels, 'or')} as its reference level.",
            "predictors",
        )
    positions = np.zeros(len(found.levels))
    positions[used] = np.arange(len(used))
    return Variable(text, source, levels), positions[found.codes]
