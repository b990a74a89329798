"""Two runs side by side, from their stored results."""

from collections.abc import Iterator
from typing import Any

from logitcore.document import Block, Column, Document, Headline, Notice, Table

ALPHA = 0.05


def _rows(document: Document, table: str) -> list[dict[str, Any]]:
    return next((b.rows for b in document.blocks if isinstance(b, Table) and b.id == table), [])


def _event(document: Document) -> str:
    return next(f"{block.text}." for block in document.blocks if isinstance(block, Headline))


def _references(document: Document) -> str:
    notes = (
        n
        for b in document.blocks
        if isinstance(b, Table) and b.id == "coefficients"
        for n in b.notes
    )
    return next((note.partition(": ")[2] for note in notes if note.startswith("Reference")), "")


def _remark(before: dict[str, Any], after: dict[str, Any]) -> str:
    if not before or not after:
        return "new" if after else "gone"
    if None in (before["p"], after["p"]):
        return ""
    if (before["p"] < ALPHA) != (after["p"] < ALPHA):
        return f"p is now {'below' if after['p'] < ALPHA else 'above'} {ALPHA}"
    return "the sign changed" if before["estimate"] * after["estimate"] < 0 else ""


def side_by_side(before: Document | None, after: Document, name: str) -> Iterator[Block]:
    """`before` is None for a run that has no results."""
    if before is None:
        text = "The model is now fitted. The earlier run had no results to compare it with."
        yield Notice(id=f"{name}-fitted", text=text)
        tables = (b for b in after.blocks if isinstance(b, Table) and b.id == "coefficients")
        yield from (table.model_copy(update={"id": name}) for table in tables)
        return
    old, new = ({row["term"]: row for row in _rows(d, "coefficients")} for d in (before, after))
    was, now = (_rows(document, "summary")[0]["rows"] for document in (before, after))
    notes = [f"Rows used: {was:,} before and {now:,} after."]
    for what, read in (("outcomes", _event), ("reference levels", _references)):
        if read(before) and read(after) and read(before) != read(after):
            both = f"Before: {read(before)} After: {read(after)}"
            text = f"The {what} differ, and with them what the coefficients mean. {both}"
            yield Notice(id=f"{name}-{read.__name__}", level="caution", text=text)
    measures = {"estimate": ("Estimate", "number"), "se": ("SE", "number"), "p": ("p", "p")}
    yield Table(
        id=name,
        title="Coefficients before and after",
        columns=[
            Column(key="term", label="Term", kind="text"),
            *(
                Column.model_validate(
                    {"key": when, "item": item, "label": f"{label} {when}", "kind": kind}
                )
                for item, (label, kind) in measures.items()
                for when in ("before", "after")
            ),
            Column(key="remark", label="Remark", kind="text"),
        ],
        rows=[
            {"term": term, "before": a, "after": b, "remark": _remark(a, b)}
            for term in new | old
            for a, b in [(old.get(term, {}), new.get(term, {}))]
        ],
        notes=notes,
    )
