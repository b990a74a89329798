"""Cells to typed columns."""

from collections.abc import Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats, Ints
from logitcore.data import missing
from logitcore.data.grid import Cells, RawColumn, among, blanked, matches, may_hold, with_points
from logitcore.data.levels import merge_spellings
from logitcore.data.marks import Habits, choose_marks, proven_marks
from logitcore.data.numerals import Numerals, plain_numbers
from logitcore.data.table import Column
from logitcore.wording import quoted, quoted_list

NUMBER_SHARE = 0.9
_SAMPLE = 500
_COMMA_NOTE = "Read commas in numbers as decimal marks, so 1,5 is 1.5."


@dataclass(frozen=True)
class _Draft:
    """A column typed as far as it can be without a look at the others."""

    source: RawColumn
    cells: Cells  # null where missing
    missing_spellings: list[str]
    numbers: Floats | None = None
    numerals: Numerals | None = None  # instead, when they need more care; neither for a category
    marks: Set[str] = frozenset()  # the decimal marks that its cells prove


def type_columns(
    columns: list[RawColumn], rows: Ints, separator: str | None, notes: list[str]
) -> dict[str, Column]:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow releases the interpreter lock
        drafts = list(pool.map(_draft, columns))
        # A workbook's true numbers say nothing of how people typed its text.
        marks = {mark for d in drafts if not d.source.stores_fractions for mark in d.marks}
        habits = Habits(separator == ";", marks.pop() if len(marks) == 1 else None)
        finished = list(pool.map(lambda draft: _finish(draft, rows, habits), drafts))
    if spellings := sorted({s for d in drafts for s in d.missing_spellings} - set(missing.PLAIN)):
        notes.append(f"Read {quoted_list(spellings)} as missing.")
    notes.extend(dict.fromkeys(note for _, own in finished for note in own))
    return {column.name: column for column, _ in finished}


def _draft(column: RawColumn) -> _Draft:
    known, spellings = column.cells, list[str]()
    if (numbers := plain_numbers(known)) is None:
        known, spellings = _without(known, missing.ANYWHERE + missing.AMONG_NUMBERS)
        numbers = plain_numbers(known) if known.null_count < len(known) else None
    marks = proven_marks(Numerals(known[:_SAMPLE]))
    if numbers is not None:
        return _Draft(column, known, spellings, numbers, marks=marks)
    if marks == {","} and not may_hold(known, "."):  # the fast path for decimal commas
        pointed = with_points(known)
        if (numbers := plain_numbers(pointed)) is not None:
            return _Draft(column, pointed, spellings, numbers, marks=marks)
    if _is_number_column(numerals := Numerals(known)):
        return _Draft(column, known, spellings, numerals=numerals, marks=proven_marks(numerals))
    if set(spellings) <= set(missing.ANYWHERE):
        return _Draft(column, known, spellings)
    return _Draft(column, *_without(column.cells, missing.ANYWHERE))


def _without(cells: Cells, spellings: tuple[str, ...]) -> tuple[Cells, list[str]]:
    found = among(cells, spellings)
    return blanked(cells, found), pc.unique(cells.filter(found)).to_pylist()


def _is_number_column(numerals: Numerals) -> bool:
    known = numerals.cells.drop_null()
    if len(known) > _SAMPLE:  # spares a long column of words the patterns
        sample = known.filter(np.arange(len(known)) % (len(known) // _SAMPLE) == 0)
        if Numerals(sample).are_numbers.mean() < 0.1:
            return False
    count = numerals.are_numbers.sum()
    if not count or count / len(known) < NUMBER_SHARE:
        return False
    if count == len(known):
        return True
    # 0, 1, 2 and 3+ are classes, however rare the last one is.
    distinct = pc.unique(known)
    return len(distinct) > 11 or not matches(distinct, r"\d+\+?").all()


def _finish(draft: _Draft, rows: Ints, habits: Habits) -> tuple[Column, list[str]]:
    notes: list[str] = []
    name, text, numbers, numerals = draft.source.name, draft.cells, draft.numbers, draft.numerals
    if numbers is not None and draft.marks == {","}:
        notes.append(_COMMA_NOTE)
    # Where decimal commas are usual, a plain 1.234 may be a thousand.
    is_unproven = numbers is not None and not draft.marks
    if is_unproven and (habits.decimal == "," or habits.has_semicolons) and may_hold(text, "."):
        numerals = Numerals(text)
    if numerals is not None:
        text, numbers = _read_numerals(draft.source, numerals, rows, habits, notes)
    elif numbers is None:
        text = merge_spellings(name, text, notes)
    return Column(name, pd.Series(text, dtype="str"), numbers), notes


def _read_numerals(
    column: RawColumn, numerals: Numerals, rows: Ints, habits: Habits, notes: list[str]
) -> tuple[Cells, Floats]:
    name = column.name
    with_comma, doubtful = choose_marks(column, numerals, rows, habits)
    percentages = numerals.percentages
    if percentages.any():
        # Beside 45%, a bare 30 could be 30% or 3000%.
        bare = numerals.are_numbers & ~percentages & ~matches(numerals.cells, "0[.,]?0*")
        doubtful = doubtful | (bare if bare.sum() <= percentages.sum() else percentages)
    readable = numerals.are_numbers & ~doubtful
    text, numbers = numerals.read(with_comma, readable)
    commas, points = numerals.holding(",") & readable, numerals.holding(".") & readable
    if (commas & with_comma).any():
        notes.append(_COMMA_NOTE)
    for meaning, found in (
        ("has thousands marks", np.where(with_comma, points, commas)),
        ("holds percentages", percentages & readable),
    ):
        if found.any():
            first = int(found.argmax())
            cell = quoted(numerals.cells[first].as_py())
            notes.append(f"{quoted(name)} {meaning}: {cell} was read as {numbers[first]:.15g}.")
    return text, numbers
