"""Blocks as a report's parts, with tables and figures numbered in the order that they come."""

from collections import Counter
from itertools import groupby
from typing import Literal, TypeGuard

from analyses.render.cells import FORMATS, MAX_ROWS, is_words, shown_cells
from analyses.render.figures.look import AS_IT_IS, Look
from analyses.render.lettering import one_line
from analyses.render.paper.parts import (
    Caption,
    Cells,
    Heading,
    Illustration,
    Paragraph,
    Part,
    Span,
    Tabulation,
)
from logitcore.document import Block, Card, Code, Figure, Notice, Prose, Sentence, Table

REFERENCES = "references"  # the id of the Prose whose sentences are entries in a list
NEW_PARAGRAPH = Sentence(before="")

Quotable = Table | Figure | Prose | Code


class Typesetter:
    def __init__(self, series: str = "") -> None:
        self.series = series
        self.counts: Counter[str] = Counter()

    def headed(self, block: Block, level: int, look: Look = AS_IT_IS) -> list[Part]:
        """Words take their title as a heading, as tables and figures take it as a caption."""
        if isinstance(block, Prose | Code) and block.title:
            verdict = f": {FORMATS['verdict'](block.verdict)}" if block.verdict else ""
            return [Heading.of(block.title + verdict, level), *self.parts(block)]
        return self.parts(block, look)

    def parts(self, block: Block, look: Look = AS_IT_IS) -> list[Part]:
        match block:
            case Table() if block.rows:
                caption = self._caption("Table", block)
                if len(block.rows) > MAX_ROWS:
                    cut = f"The first {MAX_ROWS} of {len(block.rows):,} rows are shown."
                    caption.notes = f"{caption.notes} {cut}".strip()
                return [Tabulation(caption=caption, cells=_cells(block), table=block)]
            case Figure():
                caption = self._caption("Figure", block)
                return [Illustration(caption=caption, figure=block, look=look)]
            case Prose() | Code():
                notes = [Paragraph.of(" ".join(block.notes), "small")] * bool(block.notes)
                return [*_paragraphs(block), *notes]
            case Notice():
                return [Paragraph.of(block.text, "caution" if is_warning(block) else "body")]
        return []

    def _caption(self, word: Literal["Table", "Figure"], card: Card) -> Caption:
        self.counts[word] += 1
        title = one_line(card.title)
        verdict = [f"Verdict: {FORMATS['verdict'](card.verdict)}."] if card.verdict else []
        return Caption(
            word=word,
            series=self.series,
            number=self.counts[word],
            title=title if title.endswith(tuple(".?!。")) else f"{title}.",
            notes=" ".join([*verdict, *card.notes]),
        )


def is_quotable(block: Block) -> TypeGuard[Quotable]:
    """An empty table is only there for its controls, which a report does not have."""
    return bool(block.rows) if isinstance(block, Table) else isinstance(block, Quotable)


def lists_rows(block: Block) -> bool:
    """Whether it is a table of the dataset's own rows, which always gives their numbers."""
    if not isinstance(block, Table) or block.record:
        return False
    return any(column.key in ("row", "rows") for column in block.columns)


def is_warning(block: Block) -> TypeGuard[Notice]:
    return isinstance(block, Notice) and block.level in ("caution", "problem")


def _paragraphs(block: Prose | Code) -> list[Paragraph]:
    if isinstance(block, Code):
        return [Paragraph.of(block.text, "code")]
    if block.id == REFERENCES:
        return [Paragraph(spans=_entry(entry), style="reference") for entry in block.sentences]
    runs = groupby(block.sentences, lambda sentence: sentence != NEW_PARAGRAPH)
    return [Paragraph.of(one_line(" ".join(map(str, run)))) for has_words, run in runs if has_words]


def _entry(entry: Sentence) -> list[Span]:
    return [Span(text=entry.before), Span(text=entry.stressed, italic=True), Span(text=entry.after)]


def _cells(table: Table) -> Cells:
    labels, rows = [column.label for column in table.columns], shown_cells(table, MAX_ROWS)
    if table.record:
        pairs = [list(pair) for pair in zip(labels, rows[0], strict=True)]
        return Cells(header=["Quantity", "Value"], rows=pairs, numeric=[False, True])
    return Cells(header=labels, rows=rows, numeric=[not is_words(c) for c in table.columns])
