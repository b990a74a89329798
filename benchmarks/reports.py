"""A report of ten figures, its tables and some text, written in each format."""

import os
from functools import partial

import django

from analyses.render.figures.look import Look
from analyses.render.paper import WRITERS
from analyses.render.paper.markdown import read_markdown
from analyses.render.paper.parts import Paper
from analyses.render.paper.typesetter import Typesetter, lists_rows
from benchmarks.common import context_for, formula_for, saved, seconds, show, simulated
from logitcore.document import Figure, Table
from logitcore.results import SECTIONS, compute

FIGURES = 10
TEXT = "## A heading\n\n" + "A sentence about *Homarus gammarus*, of the usual length. " * 8


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "logitweb.settings.base")
    django.setup()

    table = simulated(rows=500, numbers=3, trials=(5, 20), levels=4)
    with saved(table) as path:
        sections = [section for section in SECTIONS if section.tab != "checkup"]
        blocks = compute(context_for(path, formula_for(table)), sections).blocks
    figures = [block for block in blocks if isinstance(block, Figure)][:FIGURES]
    tables = [b for b in blocks if isinstance(b, Table) and b.rows and not lists_rows(b)][:FIGURES]

    def write(suffix: str) -> bytes:
        typesetter, parts = Typesetter(), []
        for figure, numbers in zip(figures, tables, strict=True):
            parts += read_markdown(TEXT)
            parts += typesetter.parts(figure, Look(width="double")) + typesetter.parts(numbers)
        return WRITERS[suffix](Paper(title="Ten figures", parts=parts))

    rows = []
    for suffix in WRITERS:
        size = len(write(suffix)) / 1e6  # which also loads the libraries
        rows.append([suffix, len(figures), len(tables), seconds(partial(write, suffix)), size])
    show(["Format", "Figures", "Tables", "Seconds", "MB"], rows)
