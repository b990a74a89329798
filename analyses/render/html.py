"""Prepares a Document's blocks for the templates in `templates/results`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.utils.html import format_html_join

from analyses.render.cells import shown_cells
from analyses.render.figures import plotly_figure
from analyses.render.spreadsheet import as_csv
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
    def figure(self) -> str:
        assert isinstance(self.block, Figure)
        return json.dumps(plotly_figure(self.block), separators=(",", ":"))

    @property
    def rows(self) -> list[str]:
        """Joined here, because a template loop is slow over thousands of cells."""
        assert isinstance(self.block, Table)
        kinds = [column.kind for column in self.block.columns]
        return [
            format_html_join("", '<td class="{}">{}</td>', zip(kinds, row, strict=True))
            for row in shown_cells(self.block)
        ]

    @property
    def csv_uri(self) -> str:
        assert isinstance(self.block, Table | Figure)
        return "data:text/csv;charset=utf-8," + quote(as_csv(self.block))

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
