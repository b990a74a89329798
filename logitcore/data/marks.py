"""Whether the points and commas in a number column are decimal marks or thousands marks."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Ints
from logitcore.data.grid import matches
from logitcore.data.numerals import OTHER_MARK, Numerals
from logitcore.data.wording import quoted
from logitcore.errors import Refusal


@dataclass(frozen=True)
class Habits:
    """What the rest of the file says, for a column that cannot speak for itself."""

    separator: str | None  # None in a workbook, whose true numbers are spelt with a point
    decimal: str | None  # the mark that other columns prove, if they agree


def proven_marks(numerals: Numerals) -> set[str]:
    return {mark for mark in OTHER_MARK if numerals.proving(mark).any()}


def choose_marks(name: str, numerals: Numerals, rows: Ints, habits: Habits) -> tuple[Flags, Flags]:
    """Which cells have a decimal comma, and which are too doubtful to read."""
    votes = {mark: numerals.proving(mark).sum() for mark in OTHER_MARK}
    either_way = numerals.either_way
    doubtful = np.zeros_like(either_way)
    if any(votes.values()):
        decimal = max(votes, key=lambda mark: votes[mark])
        # Among values such as 0.62, a lone 1,234 is as likely a slip as a thousand.
        grouped = either_way & numerals.holding(OTHER_MARK[decimal])
        if grouped.any() and not matches(numerals.cells, r"\D?(\d{3}|\d+\D\d{3}\D\d).*").any():
            doubtful = grouped
    else:
        decimal = _from_habits(name, numerals, rows, habits) if either_way.any() else "."
    with_comma = numerals.proving(",") | (either_way & (decimal == ","))
    if habits.separator is None:
        stored = numerals.fits["."] & ~numerals.holding(",")
        return with_comma & ~stored, doubtful & ~stored
    return with_comma, doubtful


def _from_habits(name: str, numerals: Numerals, rows: Ints, habits: Habits) -> str:
    with_comma = numerals.either_way & numerals.holding(",")
    mark = "," if with_comma.any() else "."
    if habits.separator is None and mark == ".":
        return mark
    if habits.separator is not None and habits.decimal:
        return habits.decimal
    # 950 beside 1,234 suggests thousands, and semicolons suggest a decimal comma.
    has_hundreds = matches(numerals.cells, r"\D?\d{3}").any()
    has_semicolons = habits.separator == ";"
    if mark == "." and not (has_hundreds and has_semicolons):
        return "."
    if mark == "," and has_hundreds != has_semicolons:
        return "," if has_semicolons else "."
    position = int((with_comma if mark == "," else numerals.either_way).argmax())
    cell = numerals.cells[position].as_py()
    raise Refusal(
        f"In column {quoted(name)}, {quoted(cell)} in row {rows[position]} could be the whole "
        f"number {cell.replace(mark, '')} or have three decimals. Format the column as numbers "
        "with no thousands marks, or with four decimals, and save the file again.",
        "file",
    )
