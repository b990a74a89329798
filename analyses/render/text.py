"""A Document for the terminal, and as JSON for programs."""

import json
import textwrap
from collections.abc import Collection

from analyses.render.cells import is_words, shown_cells
from logitcore.document import Block, Code, Document, Figure, Headline, Notice, Offer, Prose, Table

WIDTH = 100
MAX_ROWS = 40


def as_json(document: Document, only: Collection[str] = ()) -> str:
    tables = (block for block in document.blocks if isinstance(block, Table))
    notices = (block for block in document.blocks if isinstance(block, Notice))
    result = {
        "tables": {table.id: table.rows for table in tables if table.id in only or not only},
        "notices": [{"code": notice.id, "text": notice.text} for notice in notices],
        "seconds": document.seconds,
    }
    return json.dumps(result, allow_nan=False)


def as_text(document: Document, only: Collection[str] = ()) -> str:
    """Long tables are printed whole only when they are asked for by name."""
    parts = []
    for block in document.blocks:
        if isinstance(block, Table) and block.id not in only:
            if only or not block.rows:
                continue
            if len(block.rows) > MAX_ROWS:
                pointer = f"The first {MAX_ROWS} rows. --only {block.id} prints them all."
                update = {"rows": block.rows[:MAX_ROWS], "notes": [*block.notes, pointer]}
                block = block.model_copy(update=update)
        parts.append(_block(block))
    return "\n\n".join(filter(None, parts))


def _block(block: Block) -> str:
    match block:
        case Figure():
            return ""
        case Headline():
            return _paragraphs(block.text, block.detail)
        case Notice(id="verdict"):  # it words its own gravity
            return _paragraphs(block.text)
        case Notice():
            return _paragraphs(f"{block.level.capitalize()}: {block.text}")
        case Offer():
            body = "" if block.done else f"Not run. Ask for it with --{block.id}."
        case Prose():
            body = _paragraphs(*map(str, block.sentences))
        case Code():
            body = block.text.replace("\n", "\n    ")
        case Table():
            body = _table(block)
    parts = (block.title, "-" * len(block.title), body, _paragraphs(*block.notes))
    return "\n".join(filter(None, parts))


def _table(table: Table) -> str:
    from tabulate import tabulate

    labels, rows = [column.label for column in table.columns], shown_cells(table)
    if table.record:
        pairs = zip(labels, rows[0], strict=True)
        return tabulate(pairs, tablefmt="plain", disable_numparse=True, colalign=("left", "right"))
    sides = ["left" if is_words(column) else "right" for column in table.columns]
    return tabulate(rows, labels, "plain", disable_numparse=True, colalign=sides if rows else None)


def _paragraphs(*texts: str) -> str:
    return "\n".join(textwrap.fill(text, WIDTH, subsequent_indent="  ") for text in texts if text)
