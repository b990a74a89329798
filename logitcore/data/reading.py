"""A file's bytes to a typed table, or a refusal that names the cause."""

import re

from logitcore.data import limits
from logitcore.data.columns import type_columns
from logitcore.data.delimited import SAVE_AS, read_delimited
from logitcore.data.grid import Grid
from logitcore.data.layout import find_table
from logitcore.data.options import Decision, Notes, Reading
from logitcore.data.pointers import totals_row
from logitcore.data.separators import NO_SEPARATOR
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.wording import quoted, quoted_list

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_OTHER_SIGNATURES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*": "a picture",
    rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive or an R data file",
    rb"SQLite format 3\x00|\x00\x01\x00\x00Standard": "a database",
}


def read_table(raw: bytes, reading: Reading | None = None) -> Table:
    reading, notes = reading or Reading(), Notes()
    grid = read_grid(raw, reading, notes)
    cells, rows, names_at = find_table(grid, reading, notes)
    columns = type_columns(cells, rows, grid.separator, notes)
    notes += totals_row(columns, rows)
    found = Reading().replace(
        sheet=grid.sheet,
        encoding=grid.encoding,
        separator=(grid.separator or "").strip(NO_SEPARATOR),
        first_row=int([*names_at, rows[0]][0]),
        name_rows=len(names_at),
        last_row=int(rows[-1]),
    )
    return Table(columns, rows, tuple(notes), found, grid.sheets)


def read_grid(raw: bytes, reading: Reading, notes: Notes) -> Grid:
    limits.check_file_size(len(raw))
    for signature, kind in _OTHER_SIGNATURES.items():
        if re.match(signature, raw):
            raise Refusal(f"The file is {kind}, not a table. {SAVE_AS}", "file")
    if not raw.startswith(_WORKBOOK_SIGNATURES):
        return read_delimited(raw, reading, notes)
    from logitcore.data.workbooks import read_workbook  # only workbooks pay for calamine

    grid = read_workbook(raw, reading.sheet)
    if not reading.sheet and len(grid.sheets) > 1:
        others = quoted_list(grid.sheets[1:])
        notes.append(Decision(f"Read the sheet {quoted(grid.sheet)}. There is also {others}."))
    return grid
