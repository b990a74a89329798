"""A table's or a figure's unrounded numbers as CSV."""

import csv
import io
from itertools import zip_longest
from typing import Any

from logitcore.document import Figure, Table

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads accents


def as_csv(block: Table | Figure) -> str:
    if isinstance(block, Table):
        rows = [[column.label for column in block.columns], *block.cells()]
    else:
        rows = _figure_rows(block)
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in rows)
    return BYTE_ORDER_MARK + out.getvalue()


def _figure_rows(figure: Figure) -> list[list[Any]]:
    header = ["What", figure.legend or "Series", figure.x.label or "x", figure.y.label or "y"]
    rows = [
        [mark.name, mark.series, *values]
        for mark in figure.marks
        for values in zip_longest(mark.x, mark.y, mark.low, mark.high, mark.size, mark.labels)
    ]
    columns = zip(
        [*header, "Lower", "Upper", figure.size_label or "Size", "Label"], *rows, strict=True
    )
    used = [column for column in columns if any(cell not in (None, "") for cell in column[1:])]
    return [list(row) for row in zip(*used, strict=True)]


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula is marked as text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
