"""The composer's dialogs for words. A refused one comes back with what was typed, beside what
someone else saved meanwhile, so that saving again is a choice."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse

from analyses.forms import cleaned
from analyses.render.figures.look import AS_IT_IS
from analyses.render.paper.markdown import write_markdown
from analyses.render.paper.typesetter import Typesetter
from analyses.views.downloads import look_fields, read_look
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.document import Figure
from logitcore.errors import Refusal
from reports import editing
from reports.errors import Conflict, status_of
from reports.forms import CaptionForm, TextForm, TitleForm
from reports.layout import item_parts
from reports.models import Item, Report
from reports.views.composer import ITEM, redrawn


@requires(Role.EDITOR, Report)
def retitle(request: MemberRequest, report: Report) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            typed = cleaned(TitleForm(request.POST))
            editing.retitle(report, typed["revision"], typed["title"], typed["byline"])
            return redrawn(request, report)
        except Refusal as caught:
            refusal = caught
            report.refresh_from_db()
    saved = {"title": report.title, "byline": report.byline}
    return _dialog(request, "title", saved, report.revision, refusal)


@requires(Role.EDITOR, Report)
def new_text(request: MemberRequest, report: Report) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            typed = cleaned(TextForm(request.POST))
            editing.add(report, request.user, [{"text": typed["text"]}], typed["before"])
            return redrawn(request, report)
        except Refusal as caught:
            refusal = caught
    return _dialog(request, "text", {}, 0, refusal, before=request.GET.get("before", ""))


@requires(Role.EDITOR, Report)
def edit_item(request: MemberRequest, report: Report, item_key: UUID) -> HttpResponse:
    refusal = None
    if request.method == "POST" and (item := report.items.filter(pk=item_key).first()):
        try:
            seen, fields = _changes(request, item)
            editing.revise(report, item_key, seen, request.user, **fields)
            return redrawn(request, report)
        except Refusal as caught:
            refusal = caught
    item = report.items.filter(pk=item_key).first()
    if item is None:
        return _removed(request, report)
    if item.is_words:
        return _dialog(request, "text", {"text": _text(item)}, item.revision, refusal, item=item)
    block, extra = item.block, {}
    if isinstance(block, Figure):
        look = AS_IT_IS.model_copy(update=request.POST.dict()) if refusal else item.look
        extra = look_fields(block, look, reverse("item_file", args=[report.pk, item.pk, "svg"]))
    saved = {"caption": block.title, "notes": " ".join(block.notes)}
    return _dialog(request, "caption", saved, item.revision, refusal, item=item, **extra)


def _text(item: Item) -> str:
    return item.text or write_markdown(item_parts(item, Typesetter()))


def _changes(request: MemberRequest, item: Item) -> tuple[int, dict[str, Any]]:
    """Only what differs from the quoted block is kept, so that the rest follows a newer run."""
    if item.is_words:
        typed = cleaned(TextForm(request.POST))
        text = typed["text"].replace("\r\n", "\n")
        return typed["revision"], {} if text == _text(item) else {"text": text}
    typed, own = cleaned(CaptionForm(request.POST)), item.quoted
    return typed["revision"], {
        "title": None if typed["caption"].split() == own.title.split() else typed["caption"],
        "notes": None if typed["notes"].split() == " ".join(own.notes).split() else typed["notes"],
        "look_json": read_look({**request.POST.dict(), "title": ""}).model_dump_json(),
    }


def _removed(request: MemberRequest, report: Report) -> HttpResponse:
    words = " ".join(request.POST.get(name, "") for name in ("text", "caption", "notes")).strip()
    if not words:
        return redrawn(request, report, refusal=Conflict("Someone has removed that item."))
    refusal = Conflict("Someone removed this while you were working on it.")
    address = reverse("new_text", args=[report.pk])
    return _dialog(request, "text", {}, 0, refusal, address=address, typed={"text": words})


def _dialog(
    request: MemberRequest,
    name: str,
    saved: dict[str, str],
    revision: int,
    refusal: Refusal | None,
    **extra: Any,
) -> HttpResponse:
    is_conflict = isinstance(refusal, Conflict)
    context = {
        "address": request.get_full_path(),
        "typed": request.POST if refusal else saved,
        "theirs": [text for text in saved.values() if text and is_conflict],
        # It moves on only once the other version has been shown.
        "revision": revision if is_conflict else request.POST.get("revision", revision),
        "refusal": refusal,
    }
    return render(request, f"reports/edit_{name}.html", context | extra, status=status_of(refusal))


urlpatterns = [
    path("reports/<uuid:key>/title/", retitle, name="retitle_report"),
    path("reports/<uuid:key>/text/", new_text, name="new_text"),
    path(ITEM, edit_item, name="edit_item"),
]
