"""Cells to typed columns."""

from collections.abc import Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats, Ints
from logitcore.data import missing
from logitcore.data.dates import read_dates
from logitcore.data.grid import Cells, RawColumn, among, blanked, matches, may_hold, with_points
from logitcore.data.levels import merge_spellings
from logitcore.data.marks import Habits, choose_marks, mark_question, proven_marks
from logitcore.data.numerals import Numerals, plain_numbers
from logitcore.data.options import ColumnReading, Decision, Notes
from logitcore.data.pointers import about_category, about_numbers, missing_code_question
from logitcore.data.table import Column
from logitcore.wording import quoted, quoted_list

NUMBER_SHARE = 0.9
_SAMPLE = 500
_COMMA_NOTE = Decision("Read commas in numbers as decimal marks, so 1,5 is 1.5.")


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
    columns: list[RawColumn], rows: Ints, separator: str | None, notes: Notes
) -> dict[str, Column]:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow releases the interpreter lock
        drafts = list(pool.map(_draft, columns))
        # A workbook's true numbers say nothing of how people typed its text.
        marks = {mark for d in drafts if not d.source.stores_fractions for mark in d.marks}
        habits = Habits(separator == ";", marks.pop() if len(marks) == 1 else None)
        finished = list(pool.map(lambda draft: _finish(draft, rows, habits), drafts))
    if spellings := sorted({s for d in drafts for s in d.missing_spellings} - set(missing.PLAIN)):
        notes.append(Decision(f"Read {quoted_list(spellings)} as missing."))
    notes.extend({note.text: note for _, own in finished for note in own}.values())
    return {column.name: column for column, _ in finished}


def _draft(column: RawColumn) -> _Draft:
    choices = column.choices
    cells = _as_chosen(column.cells, choices)
    anywhere = ("",) if choices.only_blanks else missing.ANYWHERE
    if choices.kind == "category":
        return _Draft(column, *_without(cells, anywhere))
    known, spellings = cells, list[str]()
    if (numbers := plain_numbers(known)) is None:
        known, spellings = _without(known, anywhere + missing.AMONG_NUMBERS)
        numbers = plain_numbers(known) if known.null_count < len(known) else None
    marks = proven_marks(Numerals(known[:_SAMPLE]))
    if numbers is not None:
        return _Draft(column, known, spellings, numbers, marks=marks)
    if marks == {","} and not choices.decimal and not may_hold(known, "."):  # a fast path
        pointed = with_points(known)
        if (numbers := plain_numbers(pointed)) is not None:
            return _Draft(column, pointed, spellings, numbers, marks=marks)
    numerals = Numerals(known)
    if choices.kind == "number" or _is_number_column(numerals):
        return _Draft(column, known, spellings, numerals=numerals, marks=proven_marks(numerals))
    if set(spellings) <= set(anywhere):
        return _Draft(column, known, spellings)
    return _Draft(column, *_without(cells, anywhere))


def _as_chosen(cells: Cells, choices: ColumnReading) -> Cells:
    if choices.fill_down:
        cells = pc.fill_null_forward(blanked(cells, among(cells, [""])))
    if choices.missing:
        cells = blanked(cells, among(cells, choices.missing))
    if choices.whole_percent:
        cells = pc.replace_substring_regex(cells, r"(\d)[\s\x{a0}\x{202f}]?%$", r"\1")
    return cells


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


def _finish(draft: _Draft, rows: Ints, habits: Habits) -> tuple[Column, Notes]:
    notes, source = Notes(), draft.source
    if draft.numbers is None and draft.numerals is None:
        column = _category(draft, notes)
        notes += about_category(column, source.choices, "NA" in draft.missing_spellings, rows)
    else:
        column = _numbers(draft, rows, habits, notes)
        notes += about_numbers(column, source.choices, rows)
    return column, notes


def _column(name: str, text: Cells, numbers: Floats | None = None, **more: Any) -> Column:
    return Column(name, pd.Series(text, dtype="str"), numbers, origin=name, **more)


def _category(draft: _Draft, notes: Notes) -> Column:
    name, cells, choices = draft.source.name, draft.cells, draft.source.choices
    if dates := read_dates(name, cells, choices.dates):
        text, decision, order = dates
        notes += [decision] if decision else []
        doubt = decision.text if decision and decision.asks else ""
        return _column(name, text, is_date=True, doubt=doubt, date_order=order)
    text = merge_spellings(name, cells, choices.spellings, notes)
    return _column(name, text, plain_numbers(text) if choices.kind else None).as_category()


def _numbers(draft: _Draft, rows: Ints, habits: Habits, notes: Notes) -> Column:
    source, text, numbers, numerals = draft.source, draft.cells, draft.numbers, draft.numerals
    if numbers is not None and draft.marks == {","}:
        notes.append(_COMMA_NOTE)
    # Where decimal commas are usual, a plain 1.234 may be a thousand.
    expects_commas = habits.decimal == "," or habits.has_semicolons or source.choices.decimal == ","
    if numbers is not None and not draft.marks and expects_commas and may_hold(text, "."):
        numerals = Numerals(text)
    if numerals is not None:
        text, numbers = _read_numerals(source, numerals, rows, habits, notes)
    assert numbers is not None
    if question := missing_code_question(source, numbers, rows):
        notes.append(question)
    doubt = next((note.text for note in notes if note.asks), "")
    return _column(source.name, text, numbers, doubt=doubt)


def _read_numerals(
    column: RawColumn, numerals: Numerals, rows: Ints, habits: Habits, notes: Notes
) -> tuple[Cells, Floats]:
    name = column.name
    with_comma, doubtful = choose_marks(column, numerals, habits)
    if doubtful.any():
        first = int(doubtful.argmax())
        notes.append(mark_question(name, numerals.cells[first].as_py(), rows[first]))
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
    choices: dict[str, dict[str, Any]]
    for meaning, found, choices in (
        ("has thousands marks", commas & ~with_comma, {"They are decimals": {"decimal": ","}}),
        ("has thousands marks", points & with_comma, {"They are decimals": {"decimal": "."}}),
        ("holds percentages", percentages & readable, {"Read 45% as 45": {"whole_percent": True}}),
    ):
        if found.any():
            first = int(found.argmax())
            example = f"{quoted(numerals.cells[first].as_py())} was read as {numbers[first]:.15g}"
            notes.append(Decision(f"{quoted(name)} {meaning}: {example}.", choices, name))
    return text, numbers
