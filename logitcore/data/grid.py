"""The cells of a file or sheet as a spreadsheet would show them, before any is given a meaning."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logitcore.arrays import Flags, Ints
from logitcore.data.options import ColumnReading, Encoding

Cells: TypeAlias = pa.Array | pa.ChunkedArray
Row = list[str]
Merge = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), from zero

TEXT = pa.large_string()  # what pandas keeps strings in, so nothing is copied later
_COMMA_TO_POINT = bytes.maketrans(b",", b".")
_INVISIBLE = " \t\n\r\v\f\u00a0\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Cells]  # trimmed text, "" where blank; position 0 is row 1
    separator: str | None = None  # None in a workbook
    lengths: Ints | None = None  # how many cells each line of a text file spelt out
    quotes_rows: bool = False  # lines start with a quotation mark, as R writes them
    merges: Sequence[Merge] = ()
    encoding: Encoding = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    # Workbook columns with true numbers such as 1.234, whose point is surely a decimal mark.
    fraction_columns: Collection[int] = ()

    @cached_property
    def filled(self) -> list[Flags]:
        return [pc.binary_length(column).to_numpy() > 0 for column in self.columns]

    @cached_property
    def occupied(self) -> Ints:
        """Positions of the rows that are not blank."""
        return np.flatnonzero(np.any(self.filled, axis=0))

    def rows(self, positions: Ints) -> list[Row]:
        cells = (select(column, positions).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]


@dataclass(frozen=True)
class RawColumn:
    name: str
    cells: Cells
    stores_fractions: bool
    choices: ColumnReading


def trimmed(cells: Cells) -> Cells:
    # Most columns are visible ASCII throughout, and that is far quicker to see than to trim.
    if all(piece.min(initial=127) > ord(" ") for piece in _bytes(cells)):
        return cells
    return pc.utf8_trim(cells, _INVISIBLE)


def may_hold(cells: Cells, character: str) -> bool:
    """A quick look at the memory behind the cells, where null cells can linger."""
    return any((piece == ord(character)).any() for piece in _bytes(cells))


def with_points(cells: Cells) -> Cells:
    """Commas become points. One byte replaces another, so the cells' offsets can be shared."""
    chunks = []
    for chunk in getattr(cells, "chunks", [cells]):
        validity, offsets, data = chunk.buffers()
        buffers = [validity, offsets, pa.py_buffer(bytes(data or b"").translate(_COMMA_TO_POINT))]
        chunks.append(pa.Array.from_buffers(TEXT, len(chunk), buffers, offset=chunk.offset))
    return pa.chunked_array(chunks, TEXT)


def _bytes(cells: Cells) -> Iterator[NDArray[np.int8]]:
    for chunk in getattr(cells, "chunks", [cells]):
        if len(chunk):
            _, offsets, data = chunk.buffers()
            start, end = np.frombuffer(offsets, np.int64)[[chunk.offset, chunk.offset + len(chunk)]]
            yield np.frombuffer(data or b"", np.int8)[start:end]


def select(cells: Cells, positions: Ints) -> Cells:
    """Positions must ascend. Arrow's own `take` would copy a long column to pick a few cells."""
    if not len(positions):
        return cells[:0]
    span = cells[positions[0] : positions[-1] + 1]
    return span if len(span) == len(positions) else span.take(positions - positions[0])


def flags(answers: Cells) -> Flags:
    return answers.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: Cells, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def among(cells: Cells, spellings: Sequence[str]) -> Flags:
    return flags(pc.is_in(cells, pa.array(spellings, TEXT)))


def blanked(cells: Cells, where: Flags) -> Cells:
    return pc.if_else(where, pa.scalar(None, TEXT), cells) if where.any() else cells
