"""The steps that change one column, or make a new one."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from logitcore.arrays import Floats
from logitcore.data import missing
from logitcore.data.grid import TEXT, blanked, matches
from logitcore.data.numerals import Numerals, plain_numbers
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.model.cells import all_dates, days_in, numbers_in
from logitcore.preparation.describing import written_breaks
from logitcore.preparation.expressions import values_of
from logitcore.preparation.grammar import parse_step
from logitcore.preparation.steps import (
    Bin,
    ColumnStep,
    Compute,
    DatePart,
    Rename,
    Reorder,
    Replace,
    Retype,
)
from logitcore.wording import exact, quoted

SERIAL_ORIGIN = "1899-12-30"
SERIALS = (61, 110_000)  # from March 1900, before which spreadsheets count a day that never was


def changed_column(table: Table, step: ColumnStep) -> Column:
    if isinstance(step, Compute):
        return number_column(step.name, values_of(parse_step(step.expression), table))
    column = table.columns[step.column]
    match step:
        case Retype():
            return column.as_category() if step.to == "category" else _as_numbers(table, column)
        case Rename():
            return replace(column, name=step.name)
        case Replace():
            return _replaced(column, step)
        case Reorder():
            _require_category(column)
            return replace(column, order=tuple(dict.fromkeys(step.levels + column.order)))
        case Bin():
            return _binned(numbers_in(table, step.column, "file"), step)
        case DatePart():
            dates = _dates(table, column.name, step.source)
            return number_column(step.name, getattr(dates.dt, step.part).to_numpy(float))


def number_column(name: str, values: Floats) -> Column:
    values = np.where(np.isfinite(values), values + 0.0, np.nan)
    text = pa.array(values, from_pandas=True).cast(TEXT)
    return Column(name, pd.Series(text, dtype="str"), values)


def _require_category(column: Column) -> None:
    if column.numbers is not None:
        raise Refusal(f"{column.name} holds numbers. Make it a category first.", "file")


def _as_numbers(table: Table, column: Column) -> Column:
    if column.numbers is not None:
        text = column.text if column.doubt else column.text.mask(np.isnan(column.numbers))
        return replace(column, text=text)
    numerals = Numerals(pa.array(column.text, TEXT))
    # Decimal marks, percentages and codes such as -999 are for the reader to ask about.
    marked = numerals.are_numbers & ~matches(numerals.cells, r"[-+\d.eE]+")
    marked |= numerals.either_way & (table.found.separator == ";")
    text = blanked(numerals.cells, marked | ~numerals.fits["."])
    numbers = text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    marked |= missing.are_codes(numbers) & np.isfinite(numbers)
    if marked.any():
        example = quoted(column.text.iloc[marked.argmax()])
        raise Refusal(
            f"{example} could mean several things. Replace it first, or change how "
            f"{column.name} is read from the file.",
            "file",
        )
    known = np.isfinite(numbers)
    return Column(
        column.name,
        column.text.where(known),
        np.where(known, numbers, np.nan),
        origin=column.origin,
    )


def _replaced(column: Column, step: Replace) -> Column:
    chosen = column.text.isin(step.values).to_numpy()
    text = column.text.mask(chosen, step.to or None)
    if column.numbers is None:
        order = (step.to if level in step.values else level for level in column.order)
        return replace(column, text=text, order=tuple(dict.fromkeys(filter(None, order))))
    value = plain_numbers(pa.array([step.to.replace("%", "e-2") or None], TEXT))
    if value is None:
        raise Refusal(
            f"{quoted(step.to)} is not a number. Write it with a decimal point, "
            f"or make {column.name} a category first.",
            "file",
        )
    return replace(column, text=text, numbers=np.where(chosen, value, column.numbers))


def bin_names(step: Bin) -> tuple[str, ...]:
    edges = written_breaks(step)
    inner = (f"{low} to under {high}" for low, high in pairwise(edges))
    return f"under {edges[0]}", *inner, f"{edges[-1]} or more"


def _binned(numbers: Floats, step: Bin) -> Column:
    if any(exact(low) == exact(high) or low > high for low, high in pairwise(step.breaks)):
        raise Refusal("Each break must be larger than the one before.", "file")
    names = bin_names(step)
    codes = pa.array(np.searchsorted(step.breaks, numbers, "right"), mask=np.isnan(numbers))
    return Column(step.name, pd.Series(pa.array(names, TEXT).take(codes), dtype="str"), None, names)


def _dates(table: Table, name: str, source: str) -> "pd.Series[pd.Timestamp]":
    if source != "serial":
        return days_in(table, name)
    days = pd.Series(numbers_in(table, name, "file")) // 1
    dates = pd.to_datetime(days.where(days.between(*SERIALS)), unit="D", origin=SERIAL_ORIGIN)
    return all_dates(table, name, dates)
