"""CSV and other separated text, to a grid."""

import csv
import io
import math
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from itertools import zip_longest
from statistics import mode
from typing import cast

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from logitcore.arrays import Ints, row_blocks
from logitcore.data import limits
from logitcore.data.grid import TEXT, Cells, Grid, Row, flags, trimmed
from logitcore.data.options import Decision, Encoding, Notes, Reading
from logitcore.data.separators import QUOTED_CELL, find_separator, outline
from logitcore.errors import Refusal

SAVE_AS = "Save the table from your spreadsheet as CSV (UTF-8) or .xlsx, and upload that."
_HEAD_BYTES = 300_000
_OTHER_FORMATS = {
    r"<(?:[!?]|(?i:html|head|body|table|div|meta)\b)|<\w[^>\n]*>\s*<": "a web page or XML",
    r'\{\s*["}]|\[\s*[\[{"]': "JSON",
    r"\{\\rtf": "a word-processor document",
}


def read_delimited(raw: bytes, reading: Reading, notes: Notes) -> Grid:
    limits.check_shape(_line_count(raw) - limits.HEAD_ROWS, 1)
    encoding = reading.encoding or _find_encoding(raw, notes)
    data = _with_plain_line_ends(_as_utf8(raw, encoding))
    _refuse_other_formats(data)
    # Excel obeys a first line such as "sep=;", and does not show it as a row.
    if declared := re.match(rb'"?sep=([,;|\t])"?[,;\t]*\n', data):
        data = data[declared.end() :]
    if not (lines := outline(_head(data))):
        raise Refusal("The file is empty. Choose the file that holds your table.", "file")
    separator = reading.separator or (declared[1].decode() if declared else find_separator(lines))
    data = _without_padding(data, separator)
    width = mode(line.count(separator) + 1 for line in outline(_head(data)))
    line_count = _line_count(data)
    limits.check_shape(line_count - limits.HEAD_ROWS, width)
    columns, lengths = _split(data, separator, width)
    last_line = data[data.rfind(b"\n", 0, -1) + 1 :]
    if len(lengths) < line_count or last_line.count(b'"') % 2:
        _refuse_open_quotes(data, separator, columns)
    quotes_rows = last_line.startswith(b'"')
    return Grid(list(map(trimmed, columns)), separator, lengths, quotes_rows, encoding=encoding)


def _line_count(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(codes[part] == ord("\n"))) for part in row_blocks(len(data), 1))


def _find_encoding(raw: bytes, notes: Notes) -> Encoding:
    encodings = ["utf_8", "utf_16", "cp1252"]
    found = charset_normalizer.from_bytes(raw, cp_isolation=encodings, threshold=math.inf)
    # The library ranks by how much like prose each reading is, and tables are not prose.
    if (best := min(found, key=lambda match: match.encoding == "cp1252", default=None)) is None:
        raise Refusal(
            f"The file is neither text that we can read nor a workbook. {SAVE_AS}", "file"
        )
    if best.encoding == "cp1252" and not raw.isascii():
        choices = {
            "It is from a Mac": {"encoding": "mac_roman"},
            "It is Central European": {"encoding": "cp1250"},
        }
        notes.append(Decision("Text was read as Windows-1252. Do the accents look right?", choices))
    return cast(Encoding, best.encoding)


def _as_utf8(raw: bytes, encoding: Encoding) -> bytes:
    try:
        is_plain = encoding == "utf_8" and raw.isascii()
        return raw if is_plain else raw.decode(encoding).encode().removeprefix(BOM_UTF8)
    except UnicodeError:
        raise Refusal("The file is not in that encoding. Choose another.", "file") from None


def _with_plain_line_ends(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.rstrip(b"\x1a\0")  # end-of-file padding from data loggers
    return data if data.endswith(b"\n") else data + b"\n"


def _head(data: bytes) -> str:
    return data[:_HEAD_BYTES].decode(errors="ignore")


def _refuse_other_formats(data: bytes) -> None:
    for pattern, kind in _OTHER_FORMATS.items():
        if re.match(pattern, _head(data).lstrip()):
            raise Refusal(f"The file is {kind}, not a table. {SAVE_AS}", "file")
    if (position := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, position) + 1
        raise Refusal(f"Line {line} of the file holds binary data, not text. {SAVE_AS}", "file")


def _without_padding(data: bytes, separator: str) -> bytes:
    """Drop the spaces that line up columns, and those that hide an opening quotation mark."""
    if separator == " ":
        if data.startswith(b" ") or any(gap in data for gap in (b"  ", b"\t", b" \n", b"\n ")):
            pattern = rf"(?m)({QUOTED_CELL})|^[ \t]+|[ \t]+$|([ \t])[ \t]*"
            return re.sub(pattern.encode(), lambda m: m[1] or (b" " if m[2] else b""), data)
    elif b'"' in data and b" " in data and f'{separator} "'.encode() in data:
        pattern = rf'({QUOTED_CELL})|(?<=[{separator}]) +(?=")'
        return re.sub(pattern.encode(), lambda m: m[1] or b"", data)
    return data


def _split(data: bytes, separator: str, width: int) -> tuple[list[Cells], Ints]:
    """Arrow reads the rows of the usual width; the others are then put back in their places."""
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    try:
        try:
            columns = _parse(data, separator, width, None)
        except pa.ArrowInvalid:
            columns = _parse(data, separator, width, set_aside)
        odd_rows = [next(csv.reader([line], delimiter=separator)) for line in odd.values()]
    except (pa.ArrowInvalid, csv.Error):
        _refuse_open_quotes(data, separator, [])
        raise Refusal(f"The file cannot be split into columns. {SAVE_AS}", "file") from None
    lengths = np.full(len(columns[0]) + len(odd), width, np.intp)
    if odd:
        lengths[list(odd)] = [len(row) for row in odd_rows]
        limits.check_shape(len(lengths) - limits.HEAD_ROWS, int(lengths.max()))
        columns = _interleave(columns, odd_rows, list(odd))
    return columns, lengths


def _parse(
    data: bytes, separator: str, width: int, on_odd_row: Callable[..., str] | None
) -> list[Cells]:
    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        # Odd rows are numbered only without threads.
        arrow_csv.ReadOptions(column_names=names, use_threads=not on_odd_row, block_size=1 << 21),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,  # allowing for them takes half as long again
            ignore_empty_lines=False,
            invalid_row_handler=on_odd_row,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )
    return table.columns


def _interleave(columns: list[Cells], rows: list[Row], positions: list[int]) -> list[Cells]:
    height = len(columns[0])
    is_odd = np.zeros(height + len(rows), bool)
    is_odd[positions] = True
    order = np.where(is_odd, height + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    blank = pa.repeat(pa.scalar("", TEXT), height)
    return [
        pa.concat_arrays(
            [
                blank if usual is None else usual.combine_chunks(),
                pa.array(cells or [""] * len(rows), TEXT),
            ]
        ).take(order)
        for usual, cells in zip_longest(columns, zip_longest(*rows, fillvalue=""))
    ]


def _refuse_open_quotes(data: bytes, separator: str, columns: list[Cells]) -> None:
    """A lone quotation mark, such as a ditto, would swallow the rows below it into one cell."""
    mark = f"[{separator}]"
    ditto = rf"(?s)^(?:{mark}.*\n|(?:{mark}.*)?\n.*{mark})$"
    suspects = [
        int(position) + 1
        for column in columns
        for position in np.flatnonzero(flags(pc.match_substring_regex(column, ditto)))[:1]
    ]
    row = 0
    try:
        for _ in csv.reader(
            io.TextIOWrapper(io.BytesIO(data), "utf-8"), delimiter=separator, strict=True
        ):
            row += 1
    except csv.Error:
        suspects.append(row + 1)
    if suspects:
        raise Refusal(
            f'A quotation mark (") in row {min(suspects)} is not closed at the end of its cell, '
            "so the rows cannot be told apart. Remove it, or type the value that it stands for.",
            "file",
        )
