"""A table's columns named, typed and spelt as another table's are.

A short file cannot show the reader what a long one does: that a column with one "<0.5" in three
cells holds numbers, or that "Forest" is how "forest" is usually spelt.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.dates import read_like
from logitcore.data.grid import TEXT
from logitcore.data.levels import merge_spellings, tidied
from logitcore.data.missing import are_codes
from logitcore.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Conformed(Table):
    # The spreadsheet rows in which a cell was set aside, by the reason.
    doubts: Mapping[str, Ints] = field(default_factory=dict)


def named_like(table: Table, names: Collection[str]) -> Table:
    """Where a column's name differs from one of `names` only in case."""
    absent = _by_lower_case(name for name in names if name not in table.columns)
    columns = {}
    for name, column in table.columns.items():
        if name not in names and len(twins := absent.pop(name.lower(), [])) == 1:
            name = twins[0]
        columns[name] = replace(column, name=name)
    return replace(table, columns=columns)


def conformed(table: Table, like: Table) -> Conformed:
    doubts = dict(table.doubts) if isinstance(table, Conformed) else {}
    columns = dict(named_like(table, like.columns).columns)
    for name in columns:
        if not (model := like.columns.get(name)):
            continue
        if model.is_date and not model.doubt:
            columns[name], unsure = _dated(columns[name], model)
        else:
            unsure = _scale_doubts(columns[name], model)
            columns[name] = _like(columns[name], model, unsure.values())
        doubts |= {why: table.rows[cells] for why, cells in unsure.items()}
    return Conformed(columns, table.rows, table.decisions, table.found, table.sheets, doubts=doubts)


def _dated(column: Column, model: Column) -> tuple[Column, dict[str, Flags]]:
    cells, unsure = read_like(pa.array(_respelt(column, model), TEXT), model.date_order)
    text = pd.Series(cells, dtype="str").mask(unsure)
    why = f"{column.name} could have its day or its month first, so write it as in 2024-06-30"
    dated = replace(column, text=text, numbers=None, is_date=True, doubt="")
    return dated, {why: unsure} if unsure.any() else {}


def _scale_doubts(column: Column, model: Column) -> dict[str, Flags]:
    """Beside a file of bare numbers, 80% could be 80 or 0.8. Beside percentages, so could 0.8."""
    if model.numbers is None:
        return {}
    fitted = model.percent_signs[np.abs(model.numbers) > 0]
    signed, sized = column.percent_signs, np.abs(_numbers(column)) > 0
    differences = {
        "has a percent sign here but none": signed & (not fitted.any()),
        "has no percent sign here but has one": ~signed & (fitted.any() and fitted.all()),
    }
    return {
        f"{column.name} {how} in the fitted data, so its scale is in doubt": cells & sized
        for how, cells in differences.items()
        if (cells & sized).any()
    }


def _numbers(column: Column) -> Floats:
    if column.numbers is not None:
        return column.numbers
    numbers = pd.to_numeric(column.text, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _by_lower_case(names: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[name.lower()].append(name)
    return found


def _like(column: Column, model: Column, unsure: Iterable[Flags]) -> Column:
    if model.numbers is None:
        return replace(column, text=_respelt(column, model), numbers=None)
    numbers = _numbers(column)
    unusable = np.any([_missing_codes(numbers, model.numbers), *unsure], axis=0)
    numbers = np.where(unusable, np.nan, numbers)
    # As a level, 2.0 is 2. But where plots 1.1 and 1.10 both exist, each is only itself.
    spellings = pd.Series(model.text.to_numpy(), model.numbers).drop_duplicates()
    spellings = spellings[spellings.index.notna() & ~spellings.index.duplicated(keep=False)]
    text = pd.Series(numbers).map(spellings).astype("str").fillna(column.text)
    return replace(column, text=text, numbers=numbers, doubt="")


def _missing_codes(numbers: Floats, measured: Floats) -> Flags:
    """Such as the -9999 of a map's empty cell, if it is far from all that was measured."""
    low, high = np.nanmin(measured, initial=np.inf), np.nanmax(measured, initial=-np.inf)
    far = (numbers < low - (high - low)) | (numbers > high + (high - low))
    return far & are_codes(numbers)


def _respelt(column: Column, model: Column) -> "pd.Series[str]":
    """Two spellings are one level if reading them in one file would have made them so."""
    known = _by_lower_case(model.text.dropna().unique())
    changes = {}
    for spelling in column.text.dropna().unique():
        twins = known.get(tidied(spelling).lower(), [])
        if len(twins) == 1 and twins != [spelling]:
            both = pa.array([twins[0], spelling], TEXT)
            if len(merge_spellings(column.name, both, "", []).unique()) == 1:
                changes[spelling] = twins[0]
    return column.text.replace(changes) if changes else column.text
