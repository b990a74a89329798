"""What the script's data frame, `d`, holds at the line being written."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analyses.rscript.text import call, string, symbol, vector
from logitcore.data.table import Column, Table
from logitcore.model.spec import EACH_ROW

ROW = EACH_ROW  # the column of spreadsheet row numbers; no symbol starts with a dot
_SMALL_WHOLE = re.compile("0|-?[1-9][0-9]{0,4}")
_LONG_FRACTION = re.compile(r"\.[0-9]{12}")


def suits_numbers(column: Column) -> bool:
    """Whether numbers alone say all that the column does. Plots 1.1 and 1.10 need their text."""
    if column.numbers is None or len(column.strays):
        return False
    distinct = pd.unique(column.numbers[~column.missing] + 0.0)
    # R matches numbers to levels by their first 15 digits.
    return len(distinct) == column.text.nunique() and bool(np.abs(distinct).max(initial=0) < 1e15)


@dataclass
class Frame:
    table: Table  # Logitweb's own table at this point
    names: dict[str, str] = field(default_factory=dict)  # in R, by column
    numeric: set[str] = field(default_factory=set)  # the columns that R holds as numbers
    taken: set[str] = field(default_factory=set)

    def copy(self) -> "Frame":
        return Frame(self.table, dict(self.names), set(self.numeric), set(self.taken))

    def new_name(self, wanted: str) -> str:
        self.taken.add(name := symbol(wanted, self.taken))
        return name

    def add(self, column: str, numeric: bool) -> str:
        self.names[column] = self.new_name(column)
        self.numeric = self.numeric | {column} if numeric else self.numeric - {column}
        return self.cells(column)

    def cells(self, column: str) -> str:
        return f"d${self.names[column]}"

    def literals(self, column: str, levels: Iterable[str]) -> list[str]:
        """What R holds where the column's text is each of `levels`."""
        if column in self.numeric:
            return [level.replace("%", "e-2") for level in levels]
        return list(map(string, levels))

    def is_among(self, column: str, levels: Iterable[str]) -> str:
        # Only the column's own values are known to be numerals, which are written unquoted.
        present = set(self.table.columns[column].categories.levels)
        literals = self.literals(column, (level for level in levels if level in present))
        if column in self.numeric and any(map(_LONG_FRACTION.search, literals)):
            # R may compute the last digit of such a number differently.
            return f"signif({self.cells(column)}, 12) %in% signif({vector(literals)}, 12)"
        return f"{self.cells(column)} %in% {vector(literals)}"

    def as_factor(self, column: str, levels: Sequence[str], labels: Sequence[str] = ()) -> str:
        arguments = [self.cells(column), f"levels = {vector(self.literals(column, levels), 2)}"]
        shown = list(labels or levels)
        # R has its own way to spell any but small whole numbers.
        respelt = column in self.numeric and not all(map(_SMALL_WHOLE.fullmatch, levels))
        if respelt or shown != list(levels):
            arguments.append(f"labels = {vector(map(string, shown), 2)}")
        return call("factor", arguments)

    def as_numbers(self, column: str, cells: str) -> str:
        """`cells`, which name the column in R, as numbers."""
        return cells if column in self.numeric else parsed(self.table.columns[column], cells)


def parsed(column: Column, cells: str) -> str:
    if column.text.str.endswith("%").any():
        cells = f'sub("%", "e-2", {cells})'
    return f"as.numeric({cells})"


def alike(values: Iterable[str]) -> str:
    """A key that rows share when all these values are exactly equal, or missing in both."""
    return call("paste", [f"match({v}, {v})" for v in values] or ["character(nrow(d))"])
