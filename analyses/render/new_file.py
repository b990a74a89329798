"""The user's file of new rows, written back with more columns."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analyses.render.spreadsheet import BYTE_ORDER_MARK, inert
from logitcore.data.grid import matches
from logitcore.preparation.new_file import NewFile

BLOCK_ROWS = 10_000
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
        table.found.first_row + (table.found.name_rows or 1) - 2,
    )
    taken = {cells[names_at].as_py().lower() for cells in grid.columns}
    columns = []
    for name, values in added.items():
        while name.lower() in taken:
            name += " (new)"
        columns.append(column := np.full(count, "", object))
        column[table.rows - 1], column[names_at] = values, name
    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if commas else ",")
    for start in range(0, count, BLOCK_ROWS):
        rows = slice(start, min(start + BLOCK_ROWS, count))
        block = [cells[rows].to_pylist() for cells in grid.columns] + [c[rows] for c in columns]
        writer.writerows(
            [_written(cell, commas) for cell in row] for row in zip(*block, strict=True)
        )
    return BYTE_ORDER_MARK + out.getvalue()


def _written(value: str | float, commas: bool) -> str:
    if isinstance(value, str):
        return value if NUMBER.fullmatch(value) else inert(value)
    return repr(value).replace(".", "," if commas else ".") if math.isfinite(value) else ""
