"""The sheets of an xlsx, xls or ods workbook, to grids."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from logitcore.data import limits
from logitcore.data.grid import TEXT, Grid, trimmed
from logitcore.errors import Refusal
from logitcore.wording import quoted, quoted_list

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(raw: bytes, wanted: str) -> Grid:
    """The wanted sheet or, by default, the first that holds a table."""
    with _refusing_damage(raw):
        if raw.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(raw)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        entries = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        entries.sort(key=lambda entry: entry.visible != SheetVisibleEnum.Visible)
        sheets = {entry.name: _load(book, entry.name) for entry in entries}
        widths = {name: _table_width(sheet) for name, sheet in sheets.items()}
        # One column of text is usually a page of notes, unless there is nothing else.
        tables = [n for n in sheets if widths[n] > 1] or [n for n in sheets if widths[n]]
        if not tables:
            raise Refusal(
                "No sheet of the workbook holds a table. Put the column names in one row, "
                "with the data below them.",
                "file",
            )
        name = wanted or tables[0]
        if name not in sheets:
            raise Refusal(
                f"The workbook has no sheet called {quoted(name)}. "
                f"Choose from {quoted_list(tables)}.",
                "file",
            )
        return replace(_grid(sheets[name]), sheet=name, sheets=tuple(tables))


@contextmanager
def _refusing_damage(raw: bytes) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except BaseException as error:
        # A panic in calamine's Rust code is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if "Cell limit exceeded" in str(error):
            raise limits.too_large(limits.MAX_CELLS, "cells") from error
        if isinstance(error, PasswordError) or _ENCRYPTED in raw:
            message = "The workbook is protected by a password. Upload a copy saved without one."
        else:
            message = (
                "The file is a damaged workbook, or another kind of document. "
                "Open the table in your spreadsheet, save it as .xlsx or CSV, and upload that."
            )
        raise Refusal(message, "file") from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    limits.check_unpacked_size(sum(entry.file_size for entry in archive.infolist()))
    names = archive.namelist()
    if any(name.lower().startswith("xl/") for name in names):
        return
    if "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
        return
    if "mimetype" in names or "[Content_Types].xml" in names:
        message = (
            "The file is a document such as a Word file, not a workbook. "
            "Copy its table into a spreadsheet, save that as .xlsx or CSV, and upload it."
        )
    else:
        message = (
            "The file is a zip archive, not a table. Unzip it, or export it as .xlsx or CSV, "
            "and upload the table itself."
        )
    raise Refusal(message, "file")


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _table_width(sheet: CalamineSheet) -> int:
    """The most cells that two rows both fill."""
    counts = sorted(len(row) - row.count("") for row in sheet.to_python(nrows=limits.HEAD_ROWS))
    return counts[-2] if len(counts) > 1 else 0


def _grid(sheet: CalamineSheet) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    limits.check_shape(last_row, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    columns, fractions = [], set()
    for position, cells in enumerate(zip(*rows, strict=True)):
        columns.append(trimmed(pa.array([_spelling(cell) for cell in cells], TEXT)))
        if any(isinstance(cell, float) and not cell.is_integer() for cell in cells):
            fractions.add(position)
    try:
        return Grid(columns, merges=sheet.merged_cell_ranges, fraction_columns=fractions)
    except MergedCellsNotSupported:
        return Grid(columns, fraction_columns=fractions)


def _spelling(cell: object) -> str:
    match cell:
        case float():
            # A spreadsheet shows 15 digits, so 0.1 + 0.2 is the same level as 0.3.
            return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e17 else f"{cell:.15g}"
        case str():
            return cell.replace("\0", "")
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case datetime.datetime() if cell.time() == datetime.time():
            return str(cell.date())
    return str(cell)
