"""A Paper as a web page, and as one HTML file that needs no server and no network."""

import base64
import hashlib
import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.text import slugify

from analyses.render.figures import picture, plotly_figure
from analyses.render.figures.look import Look
from analyses.render.paper.parts import Illustration, Paper, Part
from analyses.render.spreadsheet import as_csv
from logitcore.document import Figure

FIGURE_SCRIPTS = ("plotly/plotly.min.js", "js/figures.js")
STYLES = ("css/base.css", "css/paper.css")


@dataclass(frozen=True)
class OnPage:
    """What the templates in `templates/paper` need of a part."""

    part: Any

    @property
    def template(self) -> str:
        return f"paper/{self.part.kind}.html"

    @property
    def anchor(self) -> str:
        return slugify(self.part.caption.label)

    @property
    def sides(self) -> list[str]:
        return ["number" if numeric else "text" for numeric in self.part.cells.numeric]

    @property
    def header(self) -> list[tuple[str, str]]:
        return list(zip(self.sides, self.part.cells.header, strict=True))

    @property
    def rows(self) -> list[str]:
        """Joined here, because a template loop is slow over thousands of cells."""
        sides, cell = self.sides, '<td class="{}">{}</td>'
        rows = self.part.cells.rows
        return [format_html_join("", cell, zip(sides, row, strict=True)) for row in rows]

    @property
    def csv_uri(self) -> str:
        block = self.part.figure if isinstance(self.part, Illustration) else self.part.table
        return "data:text/csv;charset=utf-8," + quote(as_csv(block))

    @cached_property
    def plot(self) -> dict[str, Any]:
        return plotly_figure(self.part.figure, self.part.look)

    @property
    def plot_json(self) -> str:
        return json.dumps(self.plot, separators=(",", ":"))

    @property
    def width(self) -> str:
        return self.part.look.width_of(self.part.figure)

    @property
    def png_uri(self) -> str:
        return _png_uri(self.part.figure.model_dump_json(), self.part.look)


@lru_cache(maxsize=40)
def _png_uri(figure_json: str, look: Look) -> str:
    """Remembered, since a shared report is opened many times."""
    pixels = picture(Figure.model_validate_json(figure_json), ".png", look)
    return "data:image/png;base64," + base64.b64encode(pixels).decode()


def on_page(parts: list[Part]) -> list[OnPage]:
    return [OnPage(part) for part in parts]


def scripts_for(paper: Paper) -> list[str]:
    live = any(isinstance(part, Illustration) and not part.flat for part in paper.parts)
    return ["js/tables.js", *FIGURE_SCRIPTS * live]


def write(paper: Paper) -> bytes:
    scripts = [_static_text(name) for name in scripts_for(paper)]
    hashes = (base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts)
    context = {
        "paper": paper,
        "parts": on_page(paper.parts),
        "scripts": scripts,
        "allowed_scripts": " ".join(f"'sha256-{digest}'" for digest in hashes),
        "styles": [_static_text(name) for name in STYLES],
    }
    return render_to_string("paper/file.html", context).encode()


def _static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")
