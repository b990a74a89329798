"""A file's bytes to a typed table, or a refusal that names the cause."""

import re

from logitcore.data import limits
from logitcore.data.columns import type_columns
from logitcore.data.delimited import SAVE_AS, read_delimited
from logitcore.data.layout import find_table
from logitcore.data.options import Reading
from logitcore.data.pointers import pointers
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
    sheet = (reading or Reading()).sheet
    limits.check_file_size(len(raw))
    for signature, kind in _OTHER_SIGNATURES.items():
        if re.match(signature, raw):
            raise Refusal(f"The file is {kind}, not a table. {SAVE_AS}", "file")
    notes: list[str] = []
    if raw.startswith(_WORKBOOK_SIGNATURES):
        from logitcore.data.workbooks import read_workbook  # only workbooks pay for calamine

        grid, name, sheets = read_workbook(raw, sheet)
        if not sheet and len(sheets) > 1:
            notes.append(f"Read the sheet {quoted(name)}. There is also {quoted_list(sheets[1:])}.")
    else:
        grid, name, sheets = read_delimited(raw, notes), "", ()
    cells, rows = find_table(grid, notes)
    columns = type_columns(cells, rows, grid.separator, notes)
    return Table(columns, rows, (*notes, *pointers(columns, rows)), name, sheets)
