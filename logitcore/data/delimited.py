"""CSV and other separated text, to a grid."""

import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import zip_longest

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from logitcore.arrays import Ints
from logitcore.data import limits
from logitcore.data.grid import TEXT, Grid, Row, flags, trimmed
from logitcore.data.separators import QUOTED_CELL, find_separator, outline
from logitcore.errors import Refusal

SAVE_AS = "Save the table from your spreadsheet as CSV (UTF-8) or .xlsx, and upload that."
_HEAD_CHARACTERS = 1_000_000
_OTHER_FORMATS = {
    r"<(?:[!?]|(?i:html|head|body|table|div|meta)\b)|<\w[^>\n]*>\s*<": "a web page or XML",
    r'\{\s*["}]|\[\s*[\[{"]': "JSON",
    r"\{\\rtf": "a word-processor document",
}


def read_delimited(raw: bytes, notes: list[str]) -> Grid:
    text = _decode(raw, notes)
    _refuse_other_formats(text[:_HEAD_CHARACTERS])
    # Excel obeys a first line such as "sep=;", and does not show it as a row.
    if declared := re.match(r'"?sep=([,;|\t])"?[,;\t]*\n', text):
        text = text[declared.end() :]
    lines = outline(text[:_HEAD_CHARACTERS])
    if not any(line.strip() for line in lines):
        raise Refusal("The file is empty. Choose the file that holds your table.", "file")
    separator = declared[1] if declared else find_separator(lines)
    text = _without_padding(text, separator)
    widths = Counter(line.count(separator) + 1 for line in outline(text[:_HEAD_CHARACTERS]))
    width = widths.most_common(1)[0][0]
    line_count = text.count("\n")
    limits.check_shape(line_count - limits.HEAD_ROWS, width)
    columns, lengths = _split(text, separator, width)
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    if len(lengths) < line_count or last_line.count('"') % 2:
        _refuse_open_quotes(text, separator, columns)
    quotes_rows = last_line.startswith('"')
    return Grid([trimmed(column) for column in columns], separator, lengths, quotes_rows)


def _decode(raw: bytes, notes: list[str]) -> str:
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = charset_normalizer.from_bytes(raw, cp_isolation=encodings, threshold=1.0).best()
    if best is None:
        raise Refusal(f"The file is not text that we can read, or a workbook. {SAVE_AS}", "file")
    if best.encoding == "cp1252" and not raw.isascii():
        notes.append("Text was read as Windows-1252. If accents look wrong, save it as UTF-8.")
    text = unicodedata.normalize("NFC", str(best)).replace("\ufeff", "").replace("\u200b", "")
    if "\r" in text:
        text = re.sub("\r+\n", "\n", text) if "\r\r\n" in text else text.replace("\r\n", "\n")
    text = text.replace("\r", "\n").rstrip("\x1a\0")
    return text if text.endswith("\n") else text + "\n"


def _refuse_other_formats(head: str) -> None:
    for pattern, kind in _OTHER_FORMATS.items():
        if re.match(pattern, head.lstrip()):
            raise Refusal(f"The file is {kind}, not a table. {SAVE_AS}", "file")
    if "\0" in head or len(re.findall("[\x01-\x08\x0e-\x1f]", head[:1000])) > 5:
        raise Refusal(f"The file is not text that we can read, or a workbook. {SAVE_AS}", "file")


def _without_padding(text: str, separator: str) -> str:
    """Drop the spaces that line up columns, and those that hide an opening quotation mark."""
    if separator == " ":
        if not any(gap in text for gap in ("  ", "\t", " \n", "\n ")) and text[0] != " ":
            return text
        pattern = rf"({QUOTED_CELL})|^[ \t]+|[ \t]+$|([ \t])[ \t]*"
        return re.sub(pattern, lambda m: m[1] or (" " if m[2] else ""), text, flags=re.MULTILINE)
    if '"' in text and f'{separator} "' in text:
        pattern = rf'({QUOTED_CELL})|(?<={re.escape(separator)}) +(?=")'
        return re.sub(pattern, lambda m: m[1] or "", text)
    return text


def _split(text: str, separator: str, width: int) -> tuple[list[pa.Array], Ints]:
    """Arrow reads the rows of the usual width; the others are then put back in their places."""
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    try:
        usual = arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            # Rows are numbered only without threads.
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
        odd_rows = [next(csv.reader([line], delimiter=separator)) for line in odd.values()]
    except (pa.ArrowInvalid, csv.Error):
        _refuse_open_quotes(text, separator, [])
        raise Refusal(f"The file cannot be split into columns. {SAVE_AS}", "file") from None
    lengths = np.full(usual.num_rows + len(odd), width, np.intp)
    columns = [column.combine_chunks() for column in usual.columns]
    if odd:
        lengths[list(odd)] = [len(row) for row in odd_rows]
        limits.check_shape(len(lengths) - limits.HEAD_ROWS, lengths.max())
        columns = _interleave(columns, odd_rows, list(odd))
    return columns, lengths


def _interleave(columns: list[pa.Array], rows: list[Row], positions: list[int]) -> list[pa.Array]:
    height = len(columns[0])
    is_odd = np.zeros(height + len(rows), bool)
    is_odd[positions] = True
    order = np.where(is_odd, height + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    blank = pa.repeat(pa.scalar("", TEXT), height)
    return [
        pa.concat_arrays(
            [blank if usual is None else usual, pa.array(cells or [""] * len(rows), TEXT)]
        ).take(order)
        for usual, cells in zip_longest(columns, zip_longest(*rows, fillvalue=""))
    ]


def _refuse_open_quotes(text: str, separator: str, columns: list[pa.Array]) -> None:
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
        for _ in csv.reader(io.StringIO(text), delimiter=separator, strict=True):
            row += 1
    except csv.Error:
        suspects.append(row + 1)
    if suspects:
        raise Refusal(
            f'A quotation mark (") in row {min(suspects)} is not closed at the end of its cell, '
            "so the rows cannot be told apart. Remove it, or type the value that it stands for.",
            "file",
        )
