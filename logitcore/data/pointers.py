"""Notes on what was read as it stands, but may not be what the user meant."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats, Ints
from logitcore.data import missing
from logitcore.data.dates import may_count_days
from logitcore.data.grid import RawColumn, among, matches
from logitcore.data.numerals import Numerals
from logitcore.data.options import ColumnReading, Decision
from logitcore.data.table import Column
from logitcore.wording import exact, listed, quoted, quoted_list, row_list

_LEVELS_CHECKED = 5_000
_MOST_SPELLINGS = 50
_FAR, _APART = 2, 1.2  # beyond which a code gets a question, and a note
_AS_CATEGORY = {"It is a category": {"kind": "category"}}


def _as_missing(choices: ColumnReading, spellings: list[str]) -> dict[str, dict[str, Any]]:
    if len(spellings) + len(choices.missing) > _MOST_SPELLINGS:
        return {}
    return {"Treat as missing": {"missing": [*choices.missing, *spellings]}}


def about_numbers(column: Column, choices: ColumnReading, rows: Ints) -> Iterator[Decision]:
    name = column.name
    if len(strays := column.strays) and not column.doubt:
        cells = column.text.iloc[strays].unique().tolist()
        where = f"{quoted_list(cells)} in {row_list(rows[strays])}"
        offered = _as_missing(choices, cells) | _AS_CATEGORY
        yield Decision(f"{quoted(name)} holds numbers, except for {where}.", offered, name, True)
    if "date" in name.lower() and may_count_days(column.numbers):
        yield Decision(
            f"{quoted(name)} was read as numbers. If they are a spreadsheet's counts of days, "
            "its column's page can take the year or the day of the year from them."
        )
    spellings = set(column.text.iloc[:_LEVELS_CHECKED].dropna().unique().tolist())
    if len(spellings) < _MOST_SPELLINGS and not choices.kind:
        for code in sorted(s for s in spellings if "." in s and f"{s}0" in spellings)[:1]:
            text = f"{quoted(name)} has both {code} and {code}0, which as numbers are the same."
            yield Decision(text, {"They are codes": {"kind": "category"}}, name)


def missing_code_question(source: RawColumn, numbers: Floats, rows: Ints) -> Decision | None:
    extremes = np.array([np.fmin.reduce(numbers), np.fmax.reduce(numbers)])
    suspects = extremes[missing.are_codes(extremes) | np.isin(extremes, missing.WEAK_CODES)]
    if source.choices.measured or not len(suspects):
        return None
    coded = missing.are_codes(numbers) | np.isin(numbers, suspects)
    others = numbers[~coded & ~np.isnan(numbers)]
    distances = {code: _times_as_far(code, others) for code in np.unique(numbers[coded])}
    far = [code for code, times in distances.items() if times > _FAR]
    sure = [code for code in far if code not in missing.WEAK_CODES]
    apart = [c for c, times in distances.items() if times > _APART and c not in missing.WEAK_CODES]
    if not (codes := sorted({*far, *apart})):
        return None
    found = np.isin(numbers, codes)
    spellings = pc.unique(source.cells.filter(found)).to_pylist()
    return Decision(
        f"{quoted(source.name)} has {listed(map(exact, codes))} in "
        f"{row_list(rows[found])}, far from its other values. Does that mean “missing”?",
        _as_missing(source.choices, spellings) | {"It was measured": {"measured": True}},
        source.name,
        asks=bool(sure),
    )


def _times_as_far(code: float, others: Floats) -> float:
    """From zero, as the furthest of the others. A negative code vies only with negative ones."""
    if not len(others) or (code == -9 and others.min() < 0):
        return 0
    furthest = float(-others.min() if code < 0 else np.abs(others).max())
    return abs(float(code)) / furthest if furthest > 0 else np.inf


def about_category(
    column: Column, choices: ColumnReading, has_na: bool, rows: Ints
) -> Iterator[Decision]:
    name, cells = quoted(column.name), pa.array(column.text)

    def decision(text: str, offered: dict[str, dict[str, Any]], asks: bool = False) -> Decision:
        return Decision(f"{name} {text}", offered, column.name, asks)

    levels = pc.unique(cells).drop_null()[:_LEVELS_CHECKED]
    if not len(levels):
        yield decision("has no values.", {})
        return
    are_numbers = Numerals(levels).are_numbers
    if are_numbers.mean() > 0.5 and not are_numbers.all() and not choices.kind:
        words = quoted_list(levels.filter(~are_numbers).to_pylist())
        why = "over a tenth of its cells are text" if are_numbers.sum() > 10 else "it has classes"
        offered: dict[str, dict[str, Any]] = {"It holds numbers": {"kind": "number"}}
        yield decision(f"is a category, because {why} such as {words}.", offered)
    blanks = levels.filter(among(levels, [*missing.AMONG_NUMBERS, "-999", "-9999"])).to_pylist()
    if blanks and not among(levels, ["+"]).any():
        yield decision(f"keeps {quoted_list(blanks)} as a level.", _as_missing(choices, blanks))
    if has_na and matches(levels, "[A-Z]{2}").all():
        text = "holds two-letter codes, and NA among them was read as missing."
        yield decision(text, {"NA is a real code": {"only_blanks": True}})
    if cells.null_count >= len(levels) == len(cells) - cells.null_count > 1 and cells[0].is_valid:
        offered = {"Fill them in": {"fill_down": True}}
        yield decision(
            "has each value once. Its blank cells are missing, unless they mean “as above”.",
            offered,
        )
    totals = levels.filter(matches(levels, "(?i)((.* )?(sub-?)?totals?|sum|mean|average):?"))
    if len(totals):
        found = row_list(rows[among(cells, totals.to_pylist())])
        yield decision(f"says {quoted(totals[0].as_py())} in {found}. Leave out any totals.", {})


def totals_row(columns: Mapping[str, Column], rows: Ints) -> Iterator[Decision]:
    if _ends_with_sums([c.numbers for c in columns.values() if c.numbers is not None]):
        text = f"Row {rows[-1]} equals the sum of the rows above it, so it may hold totals."
        yield Decision(text, {"Leave it out": {"last_row": int(rows[-1]) - 1}})


def _ends_with_sums(columns: list[Floats]) -> bool:
    """In every column that the last row fills, and in a way that chance would not give."""
    filled = [numbers for numbers in columns if not np.isnan(numbers[-1])]
    with np.errstate(all="ignore"):
        totals = [(n, n[:-1].sum(where=~np.isnan(n[:-1]))) for n in filled]
        sums = [n for n, total in totals if np.isclose(total, n[-1], rtol=1e-3)]
    telling = [numbers for numbers in sums if np.count_nonzero(np.nan_to_num(numbers)) > 3]
    return bool(telling) and 2 * len(sums) > len(filled)
