"""Every change to a report. Whatever would overwrite someone's words names the revision that its
author saw, and is refused if there has been another since. Adding and moving overwrite nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from analyses.jobs import PENDING
from analyses.render.figures.look import Look
from labs.models import User
from logitcore.document import Figure
from logitcore.wording import counted, quoted
from reports.errors import Conflict, Declined
from reports.models import Item, Report, exports_of
from reports.quoting import Quote

MAX_ITEMS = 200


@contextmanager
def _changing(report: Report) -> Iterator[None]:
    """The first update locks the report's row, so that changes take turns."""
    row = Report.objects.filter(pk=report.pk)
    with transaction.atomic():
        if not row.filter(binned_at=None).update(changed_at=timezone.now()):
            raise Declined("This report is in the bin. Restore it to change it.")
        yield
        row.update(summary=counted(report.items.count(), "item"))
        exports_of(report).exclude(state__in=PENDING).delete()


def retitle(report: Report, seen: int, title: str, byline: str) -> None:
    with _changing(report):
        unchanged = Report.objects.filter(pk=report.pk, revision=seen)
        if not unchanged.update(title=title, byline=byline, revision=seen + 1):
            raise Conflict("Someone changed the title while you were editing it.")


def add(report: Report, author: User, new: list[dict[str, Any]], before: UUID | None) -> None:
    """At the end, if `before` names no item."""
    with _changing(report):
        items = list(report.items.only("position", "report"))
        if len(items) + len(new) > MAX_ITEMS:
            raise Declined(f"A report holds at most {MAX_ITEMS} items. Start another for the rest.")
        common = {"lab_id": report.lab_id, "report": report, "author": author, "position": 0}
        _place(items, Item.objects.bulk_create(Item(**common, **each) for each in new), before)


def move(report: Report, key: UUID, before: UUID | None) -> None:
    with _changing(report):
        items = {item.pk: item for item in report.items.only("position", "report")}
        if key not in items or (before and before not in items):
            raise Conflict("Someone removed an item meanwhile. This is the report as it is now.")
        if key != before:
            moved = items.pop(key)
            _place(list(items.values()), [moved], before)


def _place(items: list[Item], placed: list[Item], before: UUID | None) -> None:
    at = next((i for i, item in enumerate(items) if item.pk == before), len(items))
    items[at:at] = placed
    for position, item in enumerate(items):
        item.position = position
    Item.objects.bulk_update(items, ["position"])


def revise(report: Report, key: UUID, seen: int, author: User, **fields: Any) -> None:
    with _changing(report):
        unchanged = report.items.filter(pk=key, revision=seen)
        if not unchanged.update(author=author, revision=F("revision") + 1, **fields):
            raise Conflict(f"{_who_changed(report, key)} while you were working on it.")


def remove(report: Report, key: UUID, seen: int) -> None:
    with _changing(report):
        report.items.filter(pk=key, revision=seen).delete()
        if report.items.filter(pk=key).exists():
            raise Conflict(f"{_who_changed(report, key)} meanwhile, so it was not removed.")


def _who_changed(report: Report, key: UUID) -> str:
    item = report.items.filter(pk=key).first()
    return f"{item.author.name} changed this" if item else "Someone removed this"


def requote(item: Item, seen: int, author: User, quote: Quote) -> list[str]:
    """Pins the item to a newer run, and gives what its author should now check."""
    old, new = item.quoted, quote.block
    fields, remarks = quote.fields | {"text": ""}, []
    if old.title != new.title:
        remarks.append(f"It was {quoted(old.title)}, and is now {quoted(new.title)}.")
    has_own_caption = item.title is not None or item.notes is not None
    if has_own_caption and (old.title, old.notes) != (new.title, new.notes):
        remarks.append(
            f"Check your caption, which was kept. Its notes would now be: {' '.join(new.notes)}"
        )
    if isinstance(old, Figure) and isinstance(new, Figure):
        look = _still_true(item.look, old, new)
        fields["look_json"] = look.model_dump_json()
        if look != item.look:
            remarks.append("An axis or the legend shows something else, so your label was dropped.")
    revise(item.report, item.pk, seen, author, **fields)
    return remarks


def _still_true(look: Look, old: Figure, new: Figure) -> Look:
    """A label typed for one quantity must not end up on another."""
    same = {
        "x_label": old.x.label == new.x.label,
        "y_label": old.y.label == new.y.label,
        "legend": old.legend == new.legend,
    }
    return look.model_copy(update={label: "" for label, is_same in same.items() if not is_same})
