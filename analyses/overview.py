"""What pages need to know about a table, so that they never have to load it."""

import re
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import BaseModel

from logitcore.arrays import Floats
from logitcore.data.dates import ISO, as_days, may_count_days
from logitcore.data.options import Decision, Reading
from logitcore.data.table import Column, Table
from logitcore.wording import counted, exact

MAX_LEVELS = 500
MAX_NUMBER_LEVELS = 100
BARS = 20


class ColumnOverview(BaseModel):
    name: str
    origin: str
    kind: Literal["number", "category", "date"]
    missing: int
    distinct: int
    # Rows by value. Of very many values: a category's commonest, or the strays among numbers.
    tally: dict[str, int]
    is_tallied: bool  # every value is in the tally
    bars: list[int]  # a histogram, or the counts of levels
    outcomes: list[str]  # the values as an outcome names them, where there are only a few
    extent: str
    figures: dict[str, str] = {}
    needs_answer: bool
    may_count_days: bool = False  # as a spreadsheet stores dates
    is_percent: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind == "number"

    @property
    def levels(self) -> list[str]:
        """Empty where there are too many to choose from."""
        return list(self.tally) if self.is_tallied else []

    @property
    def listing(self) -> list[tuple[str, int]]:
        """The tally. Among dates, the cells that are none come first."""
        is_date = self.kind == "date"
        return sorted(self.tally.items(), key=lambda pair: is_date and bool(re.match(ISO, pair[0])))

    @property
    def heights(self) -> list[int]:
        """Percentages of the tallest bar, with any that is not empty still visible."""
        tallest = max(self.bars, default=1)
        return [max(round(100 * count / tallest), 4 * bool(count)) for count in self.bars]


class Overview(BaseModel):
    version: Literal[1] = 1
    columns: list[ColumnOverview]
    row_count: int
    row_counts: tuple[int, ...] = ()  # before the first step, and after each
    decisions: list[Decision]
    found: Reading
    sheets: list[str]

    @cached_property
    def by_name(self) -> dict[str, ColumnOverview]:
        return {column.name: column for column in self.columns}

    @property
    def sheet(self) -> str:
        return self.found.sheet

    @property
    def questions(self) -> dict[int, Decision]:
        """By their place among the decisions. A step may have settled one since."""
        open_ = {column.origin for column in self.columns if column.needs_answer}
        return {i: d for i, d in enumerate(self.decisions) if d.asks and d.column in open_}

    @property
    def notes(self) -> dict[int, Decision]:
        return {i: d for i, d in enumerate(self.decisions) if not d.asks}


def describe(table: Table) -> Overview:
    return Overview(
        columns=list(map(_describe_column, table.columns.values())),
        row_count=len(table.rows),
        row_counts=table.row_counts,
        decisions=list(table.decisions),
        found=table.found,
        sheets=list(table.sheets),
    )


def _describe_column(column: Column) -> ColumnOverview:
    common = {
        "name": column.name,
        "origin": column.origin,
        "missing": int(column.missing.sum()),
        "needs_answer": bool(len(column.strays) or (column.doubt and not column.order)),
    }
    own = _category(column) if column.numbers is None else _numbers(column, column.numbers)
    return ColumnOverview.model_validate(common | own)


def _tally(column: Column) -> dict[str, int]:
    found = column.categories
    return dict(zip(found.levels, np.bincount(found.codes + 1)[1:].tolist(), strict=True))


def _level_bars(counts: list[int]) -> list[int]:
    return counts if len(counts) <= BARS else sorted(counts, reverse=True)[:BARS]


def _span(column: Column) -> dict[str, object]:
    days = as_days(column.text).dropna()
    if not len(days) or column.doubt:
        return {"bars": []}
    return {
        "bars": np.histogram(days.astype("int64"), BARS)[0].tolist(),
        "figures": {"First": f"{days.min():%Y-%m-%d}", "Last": f"{days.max():%Y-%m-%d}"},
    }


def _category(column: Column) -> dict[str, object]:
    counts = column.text.value_counts()
    is_tallied = len(counts) <= MAX_LEVELS
    tally = _tally(column) if is_tallied else counts.head(MAX_LEVELS).to_dict()
    extent = counted(len(counts), "date" if column.is_date else "level")
    return {
        "kind": "date" if column.is_date else "category",
        "distinct": len(counts),
        "tally": tally,
        "is_tallied": is_tallied,
        "bars": _level_bars(list(tally.values())),
        "outcomes": list(tally) if len(counts) <= 4 else [],
        "extent": extent,
    } | (_span(column) if column.is_date else {})


@np.errstate(over="ignore")
def _numbers(column: Column, numbers: Floats) -> dict[str, object]:
    ordered = np.sort(numbers[np.isfinite(numbers)])
    values = ordered[np.diff(ordered, prepend=-np.inf) > 0]
    is_tallied = len(values) + len(set(column.text.iloc[column.strays])) <= MAX_NUMBER_LEVELS
    strays = column.text.iloc[column.strays].value_counts().head(MAX_LEVELS).to_dict()
    found = {
        "kind": "number",
        "distinct": len(values),
        "tally": _tally(column) if is_tallied else strays,
        "is_tallied": is_tallied,
        "outcomes": [exact(value) for value in values] if len(values) <= 4 else [],
    }
    if not len(values):
        return found | {"bars": [], "extent": ""}

    def shown(value: float) -> str:
        return f"{100 * value:.7g}%" if column.is_percent else f"{value:.7g}"

    low, high = values[0], values[-1]
    is_small_count = high / 2 - low / 2 < BARS / 2 and not (values % 1).any()
    shares = np.linspace(0, 1, (int(high - low) + 1 if is_small_count else BARS) + 1)[1:-1]
    cuts = np.searchsorted(ordered, low * (1 - shares) + high * shares)
    middle = ordered[[(len(ordered) - 1) // 2, len(ordered) // 2]]
    figures = {
        "Lowest": low,
        "Median": (middle / 2).sum(),
        "Mean": (ordered / len(ordered)).sum(),
        "Highest": high,
    }
    return found | {
        "bars": np.diff(cuts, prepend=0, append=len(ordered)).tolist(),
        "extent": f"{shown(low)} to {shown(high)}",
        "is_percent": column.is_percent,
        "may_count_days": may_count_days(values),
        "figures": {name: shown(value) for name, value in figures.items()},
    }
