"""Whether the points and commas in a number column are decimal marks or thousands marks."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags
from logitcore.data.grid import RawColumn, matches
from logitcore.data.numerals import OTHER_MARK, Numerals
from logitcore.data.options import Decision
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


def choose_marks(column: RawColumn, numerals: Numerals, habits: Habits) -> tuple[Flags, Flags]:
    """Which cells have a decimal comma, and which could be read either way."""
    votes = {mark: numerals.proving(mark).sum() for mark in OTHER_MARK}
    either_way = numerals.either_way
    if column.stores_fractions:
        either_way = either_way & numerals.holding(",")
    decimal: str = column.choices.decimal
    doubtful = np.zeros_like(either_way)
    if not decimal and (any(votes.values()) or column.stores_fractions):
        decimal = max(votes, key=lambda mark: votes[mark])
        # Among values such as 0.62, a lone 1,234 is as likely a slip as a thousand.
        grouped = either_way & numerals.holding(OTHER_MARK[decimal])
        if grouped.any() and not matches(numerals.cells, _LARGE).any():
            doubtful = grouped
    elif not decimal and either_way.any() and not (decimal := _from_habits(numerals, habits)):
        doubtful = either_way
    return numerals.proving(",") | (either_way & (decimal == ",")), doubtful


def _from_habits(numerals: Numerals, habits: Habits) -> str:
    """Empty if they do not settle it."""
    mark = "," if (numerals.either_way & numerals.holding(",")).any() else "."
    # 950 beside 1,234 suggests thousands, and semicolons suggest a decimal comma.
    has_hundreds = matches(numerals.cells, _LARGE).any()
    if habits.decimal:
        return habits.decimal
    if mark == "." and not (has_hundreds and habits.has_semicolons):
        return "."
    if mark == "," and has_hundreds != habits.has_semicolons:
        return "," if habits.has_semicolons else "."
    return ""


def mark_question(name: str, cell: str, row: int) -> Decision:
    mark = "," if "," in cell else "."
    whole, fraction = cell.replace(mark, ""), cell.replace(mark, ".")
    return Decision(
        f"In column {quoted(name)}, {quoted(cell)} in row {row} could be the whole number "
        f"{whole} or have three decimals.",
        {f"It is {whole}": {"decimal": OTHER_MARK[mark]}, f"It is {fraction}": {"decimal": mark}},
        name,
        asks=True,
    )
