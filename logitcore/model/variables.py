"""A variable is one thing that a term multiplies: `size`, `log(size)` or `factor(year)`."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.data.table import Categories, Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic, is_comparison
from logitcore.model.cells import computed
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


@dataclass(frozen=True)
class Variable:
    text: str
    source: Expression  # what is read from the table: a column, or arithmetic on columns
    levels: tuple[str, ...] = ()  # of a category, with the reference first

    @property
    def label(self) -> str:
        return label(self.text)

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_in(self.source)

    def encode(self, values: Floats, every_level: bool) -> Floats:
        """Model columns for `values`, which for a category are positions in `levels`."""
        if not self.levels:
            return values[:, None]
        return (values[:, None] == np.arange(not every_level, len(self.levels))).astype(float)

    def column_names(self, every_level: bool) -> list[str]:
        return [self.label + level for level in self.levels[not every_level :]] or [self.label]


def check_variable(expression: Expression, columns: Collection[str]) -> None:
    source = unwrapped(expression, "factor")
    check_arithmetic(source, columns)
    if source != expression and not (isinstance(source, Name) or is_comparison(source)):
        raise Refusal(f"In {expression}, give factor() just the name of a column.", "formula")


def learn_variable(
    text: str, table: Table, kept: Flags, references: dict[str, str]
) -> tuple[Variable, Floats]:
    """The variable, and its values on the kept rows."""
    expression = parse_expression(text)
    source = unwrapped(expression, "factor")
    if is_comparison(source):
        codes = computed(table, source, kept, "predictors")[kept].astype(np.intp)
        return _category(text, source, Categories(TRUTH_LEVELS, codes), "")
    if isinstance(source, Name):
        column = table.columns[source.column]
        if column.numbers is None or isinstance(expression, Call):
            found = Categories(column.categories.levels, column.categories.codes[kept])
            return _category(text, source, found, references.get(source.column, ""))
    return Variable(text, source), computed(table, source, kept, "predictors")[kept]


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
