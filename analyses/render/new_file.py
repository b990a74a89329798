"""The user's file of new rows, written back with more columns."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from analyses.render.spreadsheet import BYTE_ORDER_MARK, inert
from logitcore.data.grid import matches
from logitcore.preparation.new_file import NewFile

BLOCK_ROWS = 10_000
NUMBER = re.compile(r"[-+]([\d.,]+([eE][-+]?\d+)?%?)?")  # or a bare sign: no formula, either way


def with_columns(file: NewFile, added: Mapping[str, Sequence[Any]]) -> str:
    """A line for each of the file's, so that row numbers stay as they were."""
    grid = file.grid
    # Where semicolons and decimal commas came in, a spreadsheet expects them back.
    points = (matches(cells, r"-?\d*\.\d+").any() for cells in grid.columns)
    commas = grid.separator == ";" and not any(points)
    *above, names = grid.rows(np.arange(file.names_at + 1))
    if grid.lengths is not None:
        width = grid.lengths[file.names_at]
        if any(filled[file.names_at :].any() for filled in grid.filled[width:]):
            names = ["", *names[:-1]]  # R's write.table() gives row names no heading
    for name in added:
        while name.lower() in map(str.lower, names):
            name += " (new)"
        names.append(name)
    titles = (row + [""] * len(added) for row in above)
    out = io.StringIO()
    csv.writer(out, delimiter=";" if commas else ",").writerows(
        [_written(cell, commas) for cell in row]
        for row in chain(titles, [names], _rows(file, added))
    )
    return BYTE_ORDER_MARK + out.getvalue()


def _rows(file: NewFile, added: Mapping[str, Sequence[Any]]) -> Iterator[list[Any]]:
    for start in range(0, len(file.table.rows), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        more = zip(*(np.asarray(values[block], object) for values in added.values()), strict=True)
        own = file.grid.rows(file.table.rows[block] - 1)
        yield from ([*cells, *others] for cells, others in zip(own, more, strict=True))


def _written(value: str | float, commas: bool) -> str:
    if isinstance(value, str):
        return value if NUMBER.fullmatch(value) else inert(value)
    return repr(value).replace(".", "," if commas else ".") if math.isfinite(value) else ""
