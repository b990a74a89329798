"""A report's items as a Paper."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from analyses.manuscript import SOFTWARE
from analyses.render.paper.markdown import read_markdown
from analyses.render.paper.parts import Illustration, Paper, Paragraph, Part, Tabulation
from analyses.render.paper.typesetter import Typesetter, lists_rows
from logitcore.model.formula import write_formula
from logitcore.wording import every
from reports.models import Item, Report
from reports.quoting import DRAFT

WITHHELD = "It lists rows of the dataset, which is not shared with this report."


@dataclass(frozen=True)
class Entry:
    item: Item
    parts: list[Part]

    @property
    def label(self) -> str:
        captions = (p.caption for p in self.parts if isinstance(p, Tabulation | Illustration))
        return next((caption.label for caption in captions if caption), "")


def entries(report: Report) -> list[Entry]:
    typesetter = Typesetter()
    return [
        Entry(item, item_parts(item, typesetter))
        for item in report.items.select_related("author", "run__analysis__dataset")
    ]


def item_parts(item: Item, typesetter: Typesetter) -> list[Part]:
    if item.text or not item.run:
        return read_markdown(item.text)
    return typesetter.headed(item.block, 1 if item.tab == DRAFT else 2, item.look)


def paper_of(report: Report, shared_versions: Collection[UUID] | None = None) -> Paper:
    """For a member of the lab or, given the versions of data shared with them, for a guest."""
    parts: list[Part] = []
    for entry in (in_order := entries(report)):
        run = entry.item.run
        if run and shared_versions is not None and run.version_id not in shared_versions:
            parts += map(_without_data, entry.parts)
        else:
            parts += entry.parts
    return Paper(title=report.title, byline=report.byline, parts=[*parts, *_sources(in_order)])


def _without_data(part: Part) -> Part:
    if isinstance(part, Illustration):
        return part.model_copy(update={"flat": True})
    if isinstance(part, Tabulation) and part.table and part.caption and lists_rows(part.table):
        return Paragraph.of(f"{part.caption.label}. {part.caption.title} {WITHHELD}", "small")
    return part


def _sources(in_order: list[Entry]) -> list[Part]:
    """Which model each table and figure is of, since a report can draw on several."""
    labels: dict[str, list[str]] = defaultdict(list)
    credits: dict[str, None] = {}
    for entry in in_order:
        if run := entry.item.run:
            credits[run.analysis.dataset.credit] = None
            labels[write_formula(run.spec)] += [entry.label] * bool(entry.label)
    lines = [f"Model of {every(names)}: {formula}" for formula, names in labels.items() if names]
    lines.append(" ".join([*credits, SOFTWARE]).strip())
    return [Paragraph(spans=[], style="rule"), *(Paragraph.of(line, "small") for line in lines)]
