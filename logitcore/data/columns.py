"""Cells to typed columns."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats, Ints
from logitcore.data import missing
from logitcore.data.grid import among, blanked, matches
from logitcore.data.levels import merge_spellings
from logitcore.data.marks import Habits, choose_marks, proven_marks
from logitcore.data.numerals import Numerals, plain_numbers
from logitcore.data.table import Column
from logitcore.data.wording import quoted, quoted_list

NUMBER_SHARE = 0.9
_SAMPLE = 2_000


@dataclass(frozen=True)
class _Draft:
    name: str
    cells: pa.Array  # null where missing
    missing_spellings: list[str]
    plain: Floats | None = None
    numerals: Numerals | None = None  # neither, for a category


def type_columns(
    cells: dict[str, pa.Array], rows: Ints, separator: str | None, notes: list[str]
) -> dict[str, Column]:
    with ThreadPoolExecutor(4) as pool:  # Arrow's kernels release the interpreter lock
        drafts = list(pool.map(_draft, cells, cells.values()))
        marks = set().union(*map(_marks_shown, drafts))
        habits = Habits(separator, marks.pop() if len(marks) == 1 else None)
        finished = list(pool.map(lambda draft: _finish(draft, rows, habits), drafts))
    if spellings := sorted({s for d in drafts for s in d.missing_spellings} - set(missing.PLAIN)):
        notes.append(f"Read {quoted_list(spellings)} as missing.")
    notes.extend(dict.fromkeys(note for _, own in finished for note in own))
    return {column.name: column for column, _ in finished}


def _draft(name: str, cells: pa.Array) -> _Draft:
    if (plain := plain_numbers(cells)) is not None:
        return _Draft(name, cells, [], plain)
    known, spellings = _without(cells, missing.ANYWHERE + missing.AMONG_NUMBERS)
    if known.null_count < len(known):
        if (plain := plain_numbers(known)) is not None:
            return _Draft(name, known, spellings, plain)
        if _is_number_column(numerals := Numerals(known)):
            return _Draft(name, known, spellings, numerals=numerals)
    return (
        _Draft(name, *_without(cells, missing.ANYWHERE)) if spellings else _Draft(name, cells, [])
    )


def _without(cells: pa.Array, spellings: tuple[str, ...]) -> tuple[pa.Array, list[str]]:
    found = among(cells, spellings)
    return blanked(cells, found), pc.unique(cells.filter(found)).to_pylist()


def _is_number_column(numerals: Numerals) -> bool:
    known = numerals.cells.drop_null()
    if len(known) > _SAMPLE:  # spares a long column of words the patterns
        sample = known.take(np.random.default_rng(0).integers(len(known), size=_SAMPLE))
        if Numerals(sample).are_numbers.mean() < 0.5:
            return False
    count = numerals.are_numbers.sum()
    if count == len(known) or count / len(known) < NUMBER_SHARE:
        return bool(count == len(known))
    # 0, 1, 2 and 3+ are classes, however rare the last one is.
    distinct = pc.unique(known)
    return len(distinct) > 11 or not matches(distinct, r"\d+\+?").all()


def _marks_shown(draft: _Draft) -> set[str]:
    if draft.numerals is not None:
        return proven_marks(draft.numerals)
    return set() if draft.plain is None else proven_marks(Numerals(draft.cells[:_SAMPLE]))


def _finish(draft: _Draft, rows: Ints, habits: Habits) -> tuple[Column, list[str]]:
    notes: list[str] = []
    text, numbers, numerals = draft.cells, draft.plain, draft.numerals
    # Where decimal commas are usual, a plain 1.234 may be a thousand.
    if numbers is not None and (habits.decimal == "," or habits.separator == ";"):
        numerals = None if _marks_shown(draft) else Numerals(text)
    if numerals is not None:
        text, numbers = _read_numerals(draft.name, numerals, rows, habits, notes)
    elif numbers is None:
        text = merge_spellings(draft.name, text, notes)
    return Column(draft.name, pd.Series(text, dtype="str"), numbers), notes


def _read_numerals(
    name: str, numerals: Numerals, rows: Ints, habits: Habits, notes: list[str]
) -> tuple[pa.Array, Floats]:
    with_comma, doubtful = choose_marks(name, numerals, rows, habits)
    percentages = numerals.percentages
    if percentages.any():
        # Beside 45%, a bare 30 could be 30% or 3000%.
        bare = numerals.are_numbers & ~percentages & ~matches(numerals.cells, "0[.,]?0*")
        doubtful = doubtful | (bare if bare.sum() <= percentages.sum() else percentages)
    readable = numerals.are_numbers & ~doubtful
    text, numbers = numerals.read(with_comma, readable)
    commas, points = numerals.holding(",") & readable, numerals.holding(".") & readable
    if (commas & with_comma).any():
        notes.append("Read commas in numbers as decimal marks, so 1,5 is 1.5.")
    for meaning, found in (
        ("has thousands marks", np.where(with_comma, points, commas)),
        ("holds percentages", percentages & readable),
    ):
        if found.any():
            first = int(found.argmax())
            cell = quoted(numerals.cells[first].as_py())
            notes.append(f"{quoted(name)} {meaning}: {cell} was read as {numbers[first]:.15g}.")
    return text, numbers
