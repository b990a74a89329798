"""A table's or a figure's unrounded numbers as a CSV file or an Excel workbook."""

import csv
import io
from itertools import zip_longest
from typing import Any

from logitcore.document import Figure, Table

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads accents


def as_csv(block: Table | Figure) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([inert(cell) for cell in row] for row in _rows(block))
    return BYTE_ORDER_MARK + out.getvalue()


def as_xlsx(block: Table | Figure) -> bytes:
    """The numbers on one sheet, and their title and notes on another."""
    from xlsxwriter import Workbook

    header, *rows = _rows(block)
    with Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet, notes = book.add_worksheet("Numbers"), book.add_worksheet("Notes")
        for each in (sheet, notes):  # or some text would be taken for a formula or a link
            each.add_write_handler(str, type(each).write_string)
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit(300)
        notes.set_column(0, 0, 100, book.add_format({"text_wrap": True}))
        notes.write_column(0, 0, [block.title, *block.notes])
    return out.getvalue()


def _rows(block: Table | Figure) -> list[list[Any]]:
    if isinstance(block, Figure):
        return _figure_rows(block)
    return [[column.label for column in block.columns], *block.cells()]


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
    return [list(row) for row in zip(*used, strict=True)] or [header]


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula is marked as text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
