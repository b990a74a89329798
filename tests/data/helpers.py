import io
import math

import openpyxl
import pytest

from logitcore.data.options import Reading
from logitcore.data.reading import read_table
from logitcore.errors import Refusal


def read(source, sheet=None, **options):
    return read_table(
        source.encode() if isinstance(source, str) else source,
        Reading(sheet=sheet or "", **options),
    )


def refusal(source, sheet=None):
    with pytest.raises(Refusal) as caught:
        read(source, sheet)
    assert caught.value.control == "file"
    return caught.value.message


def texts(column):
    return [cell if isinstance(cell, str) else None for cell in column.text]


def values(table):
    """Numbers for a number column and text for a category, with None where there is neither."""
    return {
        name: texts(column)
        if column.numbers is None
        else [None if math.isnan(number) else number for number in column.numbers]
        for name, column in table.columns.items()
    }


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def workbook(merges=(), hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merges:
            sheet.merge_cells(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
