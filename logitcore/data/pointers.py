"""Notes on what was read as it stands, but may not be what the user meant."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats, Ints
from logitcore.data import missing
from logitcore.data.grid import among, matches
from logitcore.data.numerals import Numerals
from logitcore.data.table import Column
from logitcore.wording import quoted, quoted_list, row_list

_LEVELS_CHECKED = 5_000


def pointers(columns: Mapping[str, Column], rows: Ints) -> Iterator[str]:
    for column in columns.values():
        if column.numbers is None:
            yield from _about_category(column, rows)
        else:
            yield from _about_numbers(column, column.numbers, rows)
    if _ends_with_sums([c.numbers for c in columns.values() if c.numbers is not None]):
        yield (
            f"Row {rows[-1]} equals the sum of the rows above it. "
            "If it is a totals row, delete it and upload the file again."
        )


def _about_numbers(column: Column, numbers: Floats, rows: Ints) -> Iterator[str]:
    name = quoted(column.name)
    if len(strays := column.strays):
        cells = quoted_list(column.text.iloc[strays].unique().tolist())
        yield f"{name} holds numbers, except for {cells} in {row_list(rows[strays])}."
    for extreme in {np.fmin.reduce(numbers), np.fmax.reduce(numbers)}:
        if extreme in missing.SUSPICIOUS_CODES and _stands_out(extreme, numbers):
            yield (
                f"{name} has {extreme:g} in {row_list(rows[numbers == extreme])}, which was read "
                "as a number. If it means “missing”, replace it with NA."
            )


def _stands_out(code: float, numbers: Floats) -> bool:
    others = numbers[(numbers != code) & ~np.isnan(numbers)]
    if not len(others):
        return False
    if code == -9:
        return bool(others.min() >= 0)
    return bool(np.abs(others).max() < abs(code) / 2 or (code < 0 and others.min() > code / 2))


def _about_category(column: Column, rows: Ints) -> Iterator[str]:
    name, cells = quoted(column.name), pa.array(column.text)
    levels = pc.unique(cells).drop_null()[:_LEVELS_CHECKED]
    if not len(levels):
        yield f"{name} has no values."
        return
    are_numbers = Numerals(levels).are_numbers
    if are_numbers.sum() > 10 and are_numbers.mean() > 0.5 and not are_numbers.all():
        words = quoted_list(levels.filter(~are_numbers).to_pylist())
        yield f"{name} is a category, because over a tenth of its cells are text such as {words}."
    blanks = levels.filter(among(levels, [*missing.AMONG_NUMBERS, "-999", "-9999"])).to_pylist()
    if blanks and not among(levels, ["+"]).any():
        yield f"{name} keeps {quoted_list(blanks)} as a level. For a missing value, write NA."
    if cells.null_count and matches(levels, "[A-Z]{2}").all():
        yield f"{name} holds two-letter codes. Any NA among them was read as missing."
    if cells.null_count >= len(levels) == len(cells) - cells.null_count > 1 and cells[0].is_valid:
        yield f"Blank cells in {name} are missing. If they mean “as above”, fill them in."
    totals = levels.filter(matches(levels, "(?i)(.* )?(sub-?)?totals?:?"))
    if len(totals):
        found = row_list(rows[among(cells, totals.to_pylist())])
        yield f"{name} says {quoted(totals[0].as_py())} in {found}. Delete any row of totals."


def _ends_with_sums(columns: list[Floats]) -> bool:
    """In every column that the last row fills, and in a way that chance would not give."""
    filled = [numbers for numbers in columns if not np.isnan(numbers[-1])]
    with np.errstate(all="ignore"):
        totals = [(n, n[:-1].sum(where=~np.isnan(n[:-1]))) for n in filled]
        sums = [n for n, total in totals if np.isclose(total, n[-1], rtol=1e-3)]
    telling = [numbers for numbers in sums if np.count_nonzero(np.nan_to_num(numbers)) > 3]
    return bool(telling) and 2 * len(sums) > len(filled)
