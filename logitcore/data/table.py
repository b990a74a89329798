"""A table after reading: named, typed columns that remember their spreadsheet rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.options import DateOrder, Decision, Reading


@dataclass(frozen=True)
class Categories:
    levels: tuple[str, ...]
    codes: Ints  # positions in `levels`; -1 where the cell is missing


@dataclass(frozen=True, eq=False)
class Column:
    """`text` holds every cleaned cell, null where missing, so that codes keep their spelling.

    `numbers` is None for a category. In a number column it is NaN where a cell is missing, and
    where it is a stray such as "<0.5".
    """

    name: str
    text: "pd.Series[str]"
    numbers: Floats | None
    order: tuple[str, ...] = ()  # levels that come before the others
    is_date: bool = False  # a category whose dates are spelt 2021-06-30
    doubt: str = ""  # a question to settle before its numbers or dates can be used
    origin: str = ""  # its name in the file, if it is from there
    date_order: DateOrder | Literal[""] = ""  # of day and month in the file, if that was settled

    @property
    def kind(self) -> Literal["category", "number"]:
        return "category" if self.numbers is None else "number"

    def where(self, kept: Flags | Ints) -> "Column":
        numbers = None if self.numbers is None else self.numbers[kept]
        return replace(self, text=self.text.iloc[kept].reset_index(drop=True), numbers=numbers)

    def holds(self, value: str) -> Flags:
        return (self.text == value).to_numpy(bool)

    def as_category(self) -> "Column":
        if self.numbers is None:
            return self
        return replace(self, numbers=None, order=self.categories.levels)

    @cached_property
    def missing(self) -> Flags:
        return self.text.isna().to_numpy()

    @cached_property
    def percent_signs(self) -> Flags:
        return self.text.str.endswith("%", na=False).to_numpy(bool)

    @cached_property
    def is_percent(self) -> bool:
        """Whether it shows 16% where it holds 0.16."""
        return self.numbers is not None and bool(
            np.isfinite(self.numbers[self.percent_signs]).any()
        )

    @cached_property
    def strays(self) -> Ints:
        """Positions of the cells in a number column that are neither numbers nor missing."""
        if self.numbers is None:
            return np.empty(0, np.intp)
        return np.flatnonzero(np.isnan(self.numbers) & ~self.missing)

    @cached_property
    def categories(self) -> Categories:
        """Levels in numeric order for numbers, and in case-blind alphabetical order otherwise."""
        codes, distinct = pd.factorize(self.text)
        names: list[str] = distinct.tolist()
        sizes = np.full(len(names), np.inf)
        if self.order:
            places = {level: place for place, level in enumerate(self.order)}
            sizes[:] = [places.get(name, np.inf) for name in names]
        elif self.numbers is not None:
            known = ~np.isnan(self.numbers)
            sizes[codes[known]] = self.numbers[known]
        order = sorted(range(len(names)), key=lambda i: (sizes[i], names[i].lower(), names[i]))
        ranks = np.append(np.argsort(order), -1)
        return Categories(tuple(names[i] for i in order), ranks[codes].astype(np.intp))


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    rows: Ints  # the row number that a spreadsheet shows for each row
    decisions: tuple[Decision, ...] = ()
    found: Reading = field(default_factory=Reading)  # the layout, as chosen or detected
    sheets: tuple[str, ...] = ()  # every sheet of the workbook that holds a table
    row_counts: tuple[int, ...] = ()  # of a table just prepared: at first, and after each step

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(decision.text for decision in self.decisions)

    @property
    def sheet(self) -> str:
        return self.found.sheet

    def where(self, kept: Flags | Ints) -> "Table":
        columns = {name: column.where(kept) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[kept])
