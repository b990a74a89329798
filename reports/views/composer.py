"""The composer. A change is answered with the whole report as it now is, others' changes too."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses.forms import cleaned
from analyses.render.paper.page import on_page
from labs.access import MemberRequest, View, requires
from labs.models import Lab, Role
from logitcore.errors import Refusal
from logitcore.results import TABS
from reports import editing, quoting
from reports.errors import NotReady, status_of
from reports.forms import Place, Seen
from reports.layout import Entry, entries
from reports.models import Item, Report


@requires(Role.EDITOR, Lab)
@require_POST
def new_report(request: MemberRequest, lab: Lab) -> HttpResponse:
    return redirect(Report.objects.create(lab=lab, author=request.user, title="Untitled report"))


@requires(Role.VIEWER, Report)
def composer(request: MemberRequest, report: Report) -> HttpResponse:
    return render(request, "reports/composer.html", {"lab": report.lab} | _context(report))


def change(make: Callable[..., list[str] | None]) -> View:
    """The view of a change, which may give remarks for its author or be refused."""

    @wraps(make)
    def view(request: MemberRequest, report: Report, **kwargs: Any) -> HttpResponse:
        try:
            remarks = make(request, report, **kwargs)
        except Refusal as refusal:
            return redrawn(request, report, refusal=refusal)
        return redrawn(request, report, remarks or ())

    return requires(Role.EDITOR, Report)(require_POST(view))


@change
def move_item(request: MemberRequest, report: Report, item_key: UUID) -> None:
    editing.move(report, item_key, cleaned(Place(request.POST))["before"])


@change
def remove_item(request: MemberRequest, report: Report, item_key: UUID) -> None:
    editing.remove(report, item_key, cleaned(Seen(request.POST))["revision"])


@change
def update_item(request: MemberRequest, report: Report, item_key: UUID) -> list[str]:
    item = report.items.filter(pk=item_key).first()
    return _update(request, item, cleaned(Seen(request.POST))["revision"]) if item else []


@change
def update_all(request: MemberRequest, report: Report) -> list[str]:
    """All but rewritten paragraphs, which would lose their author's words."""
    remarks = []
    for entry in entries(report):
        if (item := entry.item).is_behind and not item.text:
            name = entry.label or item.quoted.title or "A paragraph"
            try:
                remarks += [f"{name}: {remark}" for remark in _update(request, item, item.revision)]
            except NotReady as refusal:
                return [*remarks, refusal.message]
            except Refusal as refusal:
                remarks.append(f"{name} was left as it is. {refusal.message}")
    return remarks


def _update(request: MemberRequest, item: Item, seen: int) -> list[str]:
    if not (item.run and item.run.analysis.latest and item.is_behind):
        return []
    name = f"{item.tab}:{item.quoted.id}"
    (quote,) = quoting.chosen(item.run.analysis.latest, [name], request.user.pk)
    return editing.requote(item, seen, request.user, quote)


def redrawn(
    request: HttpRequest,
    report: Report,
    remarks: Iterable[str] = (),
    refusal: Refusal | None = None,
) -> HttpResponse:
    report.refresh_from_db()
    context = _context(report) | {"remarks": list(remarks), "refusal": refusal}
    return render(request, "reports/redrawn.html", context, status=status_of(refusal))


def _context(report: Report) -> dict[str, Any]:
    every = entries(report)
    keys = ["", *(entry.item.pk for entry in every), "", ""]
    warned: set[object] = set()
    rows = [
        _row(entry, warned) | {"previous": keys[at], "after_next": keys[at + 3]}
        for at, entry in enumerate(every)
    ]
    behind = sum(entry.item.is_behind and not entry.item.text for entry in every)
    return {"report": report, "rows": rows, "behind": behind, "composing": True}


def _row(entry: Entry, warned: set[object]) -> dict[str, Any]:
    """A warning about a fit is shown once, at the first item that quotes that fit."""
    item = entry.item
    # The revision makes a browser fetch the picture again when the numbers have changed.
    query = urlencode(item.look.model_dump(exclude_defaults=True) | {"revision": item.revision})
    warnings = [text for text in item.warnings.splitlines() if (item.run_id, text) not in warned]
    warned.update((item.run_id, text) for text in warnings)
    return {
        "item": item,
        "label": entry.label,
        "tab": item.tab if item.tab in TABS else "summary",
        "parts": on_page(entry.parts),
        "query": query,
        "warnings": warnings,
    }


ITEM = "reports/<uuid:key>/items/<uuid:item_key>/"
urlpatterns = [
    path("labs/<uuid:key>/reports/", new_report, name="new_report"),
    path("reports/<uuid:key>/", composer, name="report"),
    path("reports/<uuid:key>/update/", update_all, name="update_report"),
    path(ITEM + "move/", move_item, name="move_item"),
    path(ITEM + "remove/", remove_item, name="remove_item"),
    path(ITEM + "update/", update_item, name="update_item"),
]
