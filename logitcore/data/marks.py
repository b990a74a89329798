"""Whether the points and commas in a number column are decimal marks or thousands marks."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Ints
from logitcore.data.grid import RawColumn, matches
from logitcore.data.numerals import OTHER_MARK, Numerals
from logitcore.errors import Refusal
from logitcore.wording import quoted

# Hundreds and up, whichever the decimal mark is: 950, 950.5 and 1,234.5, but not 123.456.
_LARGE = r"\D?(?:\d{3}(?:[.,]\d\d?)?|\d+\D\d{3}\D\d.*)"


@dataclass(frozen=True)
class Habits:
    """What the rest of the file says, for a column that cannot speak for itself."""

    has_semicolons: bool
    decimal: str | None  # the mark that other columns prove, if they agree


def proven_marks(numerals: Numerals) -> set[str]:
    return {mark for mark in OTHER_MARK if numerals.proving(mark).any()}


def choose_marks(
    column: RawColumn, numerals: Numerals, rows: Ints, habits: Habits
) -> tuple[Flags, Flags]:
    """Which cells have a decimal comma, and which are too doubtful to read."""
    votes = {mark: numerals.proving(mark).sum() for mark in OTHER_MARK}
    either_way = numerals.either_way
    if column.stores_fractions:
        either_way = either_way & numerals.holding(",")
    decimal, doubtful = ".", np.zeros_like(either_way)
    if any(votes.values()) or column.stores_fractions:
        decimal = max(votes, key=lambda mark: votes[mark])
        # Among values such as 0.62, a lone 1,234 is as likely a slip as a thousand.
        grouped = either_way & numerals.holding(OTHER_MARK[decimal])
        if grouped.any() and not matches(numerals.cells, _LARGE).any():
            doubtful = grouped
    elif either_way.any():
        decimal = _from_habits(column.name, numerals, rows, habits)
    return numerals.proving(",") | (either_way & (decimal == ",")), doubtful


def _from_habits(name: str, numerals: Numerals, rows: Ints, habits: Habits) -> str:
    with_comma = numerals.either_way & numerals.holding(",")
    mark = "," if with_comma.any() else "."
    # 950 beside 1,234 suggests thousands, and semicolons suggest a decimal comma.
    has_hundreds = matches(numerals.cells, _LARGE).any()
    if habits.decimal:
        return habits.decimal
    if mark == "." and not (has_hundreds and habits.has_semicolons):
        return "."
    if mark == "," and has_hundreds != habits.has_semicolons:
        return "," if habits.has_semicolons else "."
    position = int((with_comma if mark == "," else numerals.either_way).argmax())
    cell = numerals.cells[position].as_py()
    raise Refusal(
        f"In column {quoted(name)}, {quoted(cell)} in row {rows[position]} could be the whole "
        f"number {cell.replace(mark, '')} or have three decimals. Format the column as numbers "
        "with no thousands marks, or with four decimals, and save the file again.",
        "file",
    )
