"""The cells of a file or sheet as a spreadsheet would show them, before any is given a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Flags, Ints

Row = list[str]
Merge = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), from zero

TEXT = pa.large_string()  # what pandas keeps strings in, so nothing is copied later


@dataclass(frozen=True)
class Grid:
    columns: Sequence[pa.Array]  # trimmed text, "" where blank; position 0 is row 1
    separator: str | None = None  # None in a workbook
    lengths: Ints | None = None  # how many cells each line of a text file spelt out
    quotes_rows: bool = False  # lines start with a quotation mark, as R writes them
    merges: Sequence[Merge] = ()

    @cached_property
    def filled(self) -> list[Flags]:
        return [pc.binary_length(column).to_numpy() > 0 for column in self.columns]

    @cached_property
    def filled_counts(self) -> Ints:
        return np.atleast_1d(np.sum(self.filled, axis=0, dtype=np.intp))

    def rows(self, positions: Ints | Sequence[int]) -> list[Row]:
        wanted = pa.array(positions, pa.int64())
        cells = (column.take(wanted).to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(cells)


def flags(answers: pa.Array) -> Flags:
    return answers.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def among(cells: pa.Array, spellings: Sequence[str]) -> Flags:
    return flags(pc.is_in(cells, pa.array(spellings, TEXT)))


def blanked(cells: pa.Array, where: Flags) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, TEXT), cells) if where.any() else cells
