"""A table as a CSV file that is safe in a spreadsheet and that gives back every cell exactly.

The first column holds the spreadsheet's row numbers. A missing cell is empty. Text that a
spreadsheet would run gets an apostrophe in front, and so does text that starts with one.
"""

import csv
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from logitcore.data.table import Table

ROW_HEADING = "spreadsheet row"
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+|%)?"


def needs_marks(text: "pd.Series[str]") -> "pd.Series[bool]":
    return text.str.contains(r"^(?:'|[\s\pZ]*[-=+@])") & ~text.str.fullmatch(_NUMBER)


def _marked(text: "pd.Series[str]") -> "pd.Series[str]":
    return text.mask(needs_marks(text), "'" + text)


def write_csv(table: Table) -> bytes:
    header = _marked(pd.Series([ROW_HEADING, *table.columns], dtype="str"))
    first_line = io.StringIO()
    csv.writer(first_line, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(header)
    out = io.BytesIO()
    out.write(first_line.getvalue().encode("utf-8-sig"))  # without the mark Excel misreads accents
    cells = [table.rows, *(_marked(column.text) for column in table.columns.values())]
    arrow_csv.write_csv(
        pa.table({str(i): pa.array(column) for i, column in enumerate(cells)}),
        out,
        arrow_csv.WriteOptions(include_header=False),
    )
    return out.getvalue()


def read_csv(raw: bytes, width: int) -> list[pa.Array]:
    """The row numbers and then `width` columns, all as text. Raises ArrowInvalid."""
    names = list(map(str, range(width + 1)))
    cells = arrow_csv.read_csv(
        pa.BufferReader(raw),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
        arrow_csv.ParseOptions(newlines_in_values=True),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return [pc.replace_substring_regex(c[1:].combine_chunks(), "^'", "") for c in cells.columns]
