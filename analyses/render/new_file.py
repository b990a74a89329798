"""The user's file of new rows, written back with more columns."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analyses.render.spreadsheet import BYTE_ORDER_MARK, inert
from logitcore.data.grid import matches
from logitcore.preparation.new_file import NewFile

NUMBER = re.compile(r"[-+]([\d.,]+([eE][-+]?\d+)?%?)?")  # or a bare sign: no formula, either way


def with_columns(file: NewFile, added: Mapping[str, Sequence[Any]]) -> str:
    """A line for each of the file's, blank ones too, so that row numbers stay as they were."""
    grid, table = file.grid, file.table
    # Where semicolons and decimal commas came in, a spreadsheet expects them back.
    commas = grid.separator == ";" and not any(
        matches(c, r"-?\d*\.\d+").any() for c in grid.columns
    )
    count, names_at = (
        int(grid.occupied[-1]) + 1,
        table.found.first_row - 1 + (table.found.name_rows or 1) - 1,
    )
    columns = [
        [c if NUMBER.fullmatch(c) else inert(c) for c in cells[:count].to_pylist()]
        for cells in grid.columns
    ]
    taken = {column[names_at].lower() for column in columns}
    for name, values in added.items():
        column = np.full(count, "", object)
        column[table.rows - 1] = [_written(value, commas) for value in np.asarray(values, object)]
        while name.lower() in taken:
            name += " (new)"
        column[names_at] = name
        columns.append(column.tolist())
    out = io.StringIO()
    csv.writer(out, delimiter=";" if commas else ",").writerows(zip(*columns, strict=True))
    return BYTE_ORDER_MARK + out.getvalue()


def _written(value: str | float, commas: bool) -> str:
    if isinstance(value, str):
        return inert(value)
    return repr(value).replace(".", "," if commas else ".") if np.isfinite(value) else ""
