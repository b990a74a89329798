"""Prepares a Document's blocks for the templates in `templates/results`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.html import format_html_join

from analyses.render.cells import MAX_ROWS, shown_cells
from analyses.render.figures import plotly_figure
from analyses.render.paper.typesetter import is_quotable
from logitcore.document import Block, Document, Figure, Headline, Offer, Table
from logitcore.wording import counted


@dataclass(frozen=True)
class Shown:
    block: Block
    job: Any = None  # of an offer that has been taken up

    @property
    def template(self) -> str:
        return f"results/{self.block.kind}.html"

    @property
    def quotable(self) -> bool:
        return is_quotable(self.block)

    @cached_property
    def plot(self) -> dict[str, Any]:
        assert isinstance(self.block, Figure)
        return plotly_figure(self.block)

    @property
    def figure(self) -> str:
        return json.dumps(self.plot, separators=(",", ":"))

    @property
    def rows(self) -> list[tuple[str, Any]]:
        """Each row's cells, joined here because a template loop is slow over thousands, and key."""
        assert isinstance(self.block, Table)
        table = self.block

        def classes(values: list[Any]) -> list[str]:
            kinds = zip((column.kind for column in table.columns), values, strict=True)
            return [f"{kind} {value}" if kind == "verdict" else kind for kind, value in kinds]

        cell = (
            '<td class="{}" data-value="{}">{}</td>'
            if table.sortable
            else '<td class="{0}">{2}</td>'
        )
        rows = zip(table.cells(), shown_cells(table, MAX_ROWS), table.rows, strict=False)
        return [
            (format_html_join("", cell, zip(classes(raw), raw, texts, strict=True)), row.get("key"))
            for raw, texts, row in rows
        ]

    @property
    def cut_short(self) -> str:
        assert isinstance(self.block, Table)
        total = len(self.block.rows)
        return f"The first {MAX_ROWS} are shown; the CSV file has {total:,}." * (total > MAX_ROWS)

    @property
    def grid(self) -> list[tuple[str, list[tuple[str, str, str]]]]:
        assert isinstance(self.block, Table) and self.block.grid
        grid = self.block.grid
        return [
            (row, [(c, f"{c}:{row}", grid.values.get(f"{c}:{row}", "")) for c in grid.columns])
            for row in grid.rows
        ]

    @property
    def duration(self) -> str:
        assert isinstance(self.block, Offer)
        seconds = max(self.block.seconds, 1)
        length = (
            counted(round(seconds / 60), "minute")
            if seconds > 90
            else counted(round(seconds), "second")
        )
        return f"It takes about {length}."

    @property
    def record(self) -> list[tuple[Any, str]]:
        assert isinstance(self.block, Table)
        return list(zip(self.block.columns, shown_cells(self.block)[0], strict=True))


def present(document: Document, offers: Mapping[str, Any]) -> dict[str, Any]:
    blocks = document.blocks
    return {
        "headline": next(block for block in blocks if isinstance(block, Headline)),
        "blocks": [Shown(b, offers.get(b.id)) for b in blocks if not isinstance(b, Headline)],
    }
