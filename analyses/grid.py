"""One page of a table's cells, in any order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.core.paginator import Page, Paginator
from django.http import QueryDict

from analyses.models import Version
from analyses.overview import ColumnOverview
from logitcore.arrays import Ints

ROWS, COLUMNS = 50, 40  # on a page
LONGEST_CELL = 80


@dataclass(frozen=True)
class Grid:
    version: Version
    query: QueryDict

    @cached_property
    def page(self) -> "Page[int]":
        return Paginator(range(self.version.overview.row_count), ROWS).get_page(
            self.query.get("page")
        )

    @cached_property
    def columns(self) -> "Page[ColumnOverview]":
        return Paginator(self.version.overview.columns, COLUMNS).get_page(self.query.get("columns"))

    @property
    def sorted_by(self) -> str:
        name = self.query.get("sort", "")
        return name if name in self.version.overview.by_name else ""

    @property
    def descending(self) -> bool:
        return self.query.get("order") == "descending"

    def _positions(self) -> Ints:
        """Blank and stray cells come last, either way up."""
        shown = np.array(self.page.object_list)
        if not self.sorted_by:
            return shown
        [column] = self.version.load([self.sorted_by]).columns.values()
        keys = column.numbers
        if keys is None:
            keys = np.where(column.missing, np.nan, column.categories.codes)
        return np.argsort(-keys if self.descending else keys, kind="stable")[shown]

    @cached_property
    def rows(self) -> list[tuple[int, list[tuple[str, str]]]]:
        """Each row's number, and its cells with their class."""
        table = self.version.load([column.name for column in self.columns], self._positions())
        cells = []
        for column in table.columns.values():
            styles = np.full(len(table.rows), "text" if column.numbers is None else "", object)
            styles[column.strays] = "stray"
            styles[column.missing] = "blank"
            cells.append(zip(column.text.fillna("").str[:LONGEST_CELL], styles, strict=True))
        return list(zip(table.rows.tolist(), map(list, zip(*cells, strict=True)), strict=True))
