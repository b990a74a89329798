"""Rerunning analyses on newer data, and what changes from one run to another."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analyses import exploring
from analyses.models import Analysis, Dataset, Run, Version
from analyses.render.html import Shown
from analyses.reruns import rerun
from analyses.results import gather
from analyses.versus import side_by_side
from analyses.views.exploring import answered
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.model.changes import describe_change
from logitcore.model.formula import write_formula

PATIENCE = 1.0
PAGE_SIZE = 10


def _pair(request: MemberRequest, before: Run, after: Run) -> dict[str, Any]:
    both = [gather(run, ["summary"], PATIENCE, request.user.pk) for run in (before, after)]
    earlier, later = (results.unfinished for results in both)
    # Why the earlier run failed is of no use here, and would be taken for the later one's fault.
    stuck = later or (earlier if earlier and earlier.pending else None)
    blocks = []
    if both[1].tabs and not stuck:
        was = both[0].document if both[0].tabs and not earlier else None
        blocks = list(side_by_side(was, both[1].document, f"versus-{after.pk}"))
    return {
        "after": after,
        "formulas": {"Before": write_formula(before.spec), "After": write_formula(after.spec)},
        "stuck": stuck,
        "blocks": list(map(Shown, blocks)),
    }


def _page(
    request: MemberRequest, title: str, pairs: list[tuple[Run, Run]], **more: Any
) -> HttpResponse:
    shown = [_pair(request, *pair) for pair in pairs]
    looks = [
        exploring.answer(
            after.version, exploring.Question(changes_since=before.version_id), request.user
        )
        for before, after in pairs[:1]
        if before.version_id != after.version_id
    ]
    context = answered(looks) | more
    context["pending"] |= any(pair["stuck"].pending for pair in shown if pair["stuck"])
    context |= {"title": title, "pairs": shown}
    return render(request, "analyses/changes.html", context)


@requires(Role.VIEWER, Analysis)
def versus(request: MemberRequest, analysis: Analysis) -> HttpResponse:
    try:
        keys = [UUID(key) for key in request.GET.getlist("run")]
    except ValueError:
        raise Http404 from None
    if not 1 <= len(keys) <= 2:
        messages.error(request, "Tick two runs to compare, or one to compare with the current one.")
        return redirect("history", analysis.pk)
    runs = (get_object_or_404(analysis.runs, pk=key) for key in [*keys, analysis.latest_id][:2])
    before, after = sorted(runs, key=lambda run: run.created_at)
    change = describe_change(before.spec, after.spec) if before.spec != after.spec else ""
    context = {"lab": analysis.lab, "dataset": analysis.dataset, "change": change}
    return _page(request, "What changed", [(before, after)], **context)


@requires(Role.VIEWER, Version)
def reruns(request: MemberRequest, version: Version) -> HttpResponse:
    moved = Analysis.objects.filter(
        latest__version=version,
        binned_at=None,
        runs__version__in=version.dataset.versions.exclude(pk=version.pk),
    )
    page = Paginator(moved.distinct().order_by("title", "pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    pairs = []
    for analysis in page:
        before = analysis.runs.exclude(version=version).latest("created_at")
        after = (
            analysis.runs.filter(created_at__gt=before.created_at).order_by("created_at").first()
        )
        pairs += [(before, after)] if after else []
    context = {"lab": version.lab, "dataset": version.dataset, "page": page}
    return _page(request, "What the newer data changed", pairs, **context)


def _rerun(request: MemberRequest, analysis: Analysis) -> Run | None:
    current = analysis.dataset.current
    assert current and analysis.latest
    try:
        return (
            None if analysis.latest.version == current else rerun(analysis, request.user, current)
        )
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return None


@requires(Role.EDITOR, Dataset)
@require_POST
def rerun_all(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    made = [_rerun(request, analysis) for analysis in dataset.analyses.filter(binned_at=None)]
    return redirect("reruns", dataset.current_id) if any(made) else redirect(dataset)


@requires(Role.EDITOR, Analysis)
@require_POST
def rerun_one(request: MemberRequest, analysis: Analysis) -> HttpResponse:
    before = analysis.latest_id
    if after := _rerun(request, analysis):
        return redirect(f"{reverse('versus', args=[analysis.pk])}?run={before}&run={after.pk}")
    return redirect(analysis.dataset)


urlpatterns = [
    path("analyses/<uuid:key>/versus/", versus, name="versus"),
    path("analyses/<uuid:key>/rerun/", rerun_one, name="rerun_one"),
    path("datasets/<uuid:key>/rerun/", rerun_all, name="rerun_all"),
    path("versions/<uuid:key>/reruns/", reruns, name="reruns"),
]
