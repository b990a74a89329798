"""What pages need to know about a table, so that they never have to load it."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from logitcore.data.table import Column, Table
from logitcore.wording import counted, exact

PREVIEW_ROWS = 15
MAX_LEVELS = 500
MAX_NUMBER_LEVELS = 100


class ColumnOverview(BaseModel):
    name: str
    is_number: bool
    missing: int
    distinct: int
    levels: list[str]  # empty where there are too many to choose from
    outcomes: list[str]  # the values as an outcome names them, where there are only a few
    extent: str
    stray: str
    cells: list[str]


class Overview(BaseModel):
    version: Literal[1] = 1
    columns: list[ColumnOverview]
    rows: list[int]  # of the preview
    notes: list[str]
    row_count: int
    sheet: str
    sheets: list[str]

    @property
    def by_name(self) -> dict[str, ColumnOverview]:
        return {column.name: column for column in self.columns}

    @property
    def preview(self) -> list[tuple[int, list[tuple[str, bool]]]]:
        return [
            (row, [(column.cells[i], column.is_number) for column in self.columns])
            for i, row in enumerate(self.rows)
        ]


def describe(table: Table) -> Overview:
    return Overview(
        columns=[_describe_column(table, column) for column in table.columns.values()],
        rows=table.rows[:PREVIEW_ROWS].tolist(),
        notes=list(table.notes),
        row_count=len(table.rows),
        sheet=table.sheet,
        sheets=list(table.sheets),
    )


def _describe_column(table: Table, column: Column) -> ColumnOverview:
    stray = ""
    if column.numbers is None:
        distinct = column.text.nunique()
        outcomes = levels = list(column.categories.levels) if distinct <= MAX_LEVELS else []
        extent = counted(distinct, "level")
    else:
        values = np.unique(column.numbers[np.isfinite(column.numbers)])
        distinct = len(values)
        levels = list(column.categories.levels) if distinct <= MAX_NUMBER_LEVELS else []
        outcomes = [exact(value) for value in values[:MAX_NUMBER_LEVELS]]
        extent = f"{values[0]:.7g} to {values[-1]:.7g}" if distinct else ""
        for position in column.strays[:1]:
            stray = f"“{column.text.iloc[position]}” in row {table.rows[position]}"
    return ColumnOverview(
        name=column.name,
        is_number=column.numbers is not None,
        missing=int(column.missing.sum()),
        distinct=distinct,
        levels=levels,
        outcomes=outcomes if distinct <= 4 else [],
        extent=extent,
        stray=stray,
        cells=column.text.iloc[:PREVIEW_ROWS].fillna("").tolist(),
    )
