"""The workbench: choices on the left, results on the right, updated in place.

Every htmx reply is a set of out-of-band pieces. While a job is pending, one piece asks for the next
reply. All requests share one htmx lock, so a slow reply never lands on top of a newer one.
"""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import push_url, reswap, retarget

from analyses import edits, jobs, library
from analyses.controls import COUNT_FORMS, Controls
from analyses.models import Analysis, Job, Run
from analyses.render.html import present
from analyses.results import CHECKUP, Results, ask, find, gather
from analyses.views.routes import RUN
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.model.spec import Spec
from logitcore.results import OFFERS, TABS

CLICK_PATIENCE = 0.15  # seconds; most fits finish within it, and then one reply does everything
POLL_PATIENCE = 0.4
PIECES = "analyses/workbench/pieces.html"


@requires(Role.VIEWER, Analysis)
def latest(request: MemberRequest, analysis: Analysis) -> HttpResponse:
    return redirect("workbench", analysis.latest_id, "summary")


@requires(Role.VIEWER, Run)
def workbench(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    context = _context(run, tab, _gather(request, run, tab, CLICK_PATIENCE))
    if "HX-Request" in request.headers:
        return push_url(render(request, PIECES, context), request.path)
    context |= {"lab": run.lab, "tabs": TABS, "controls": _controls(run)}
    return render(request, "analyses/workbench.html", context)


@requires(Role.VIEWER, Run)
def progress(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    results, stage = _gather(request, run, tab), request.GET.get("stage")
    if (
        results.stage == stage
        and results.pending
        and jobs.wait_for_any(results.pending, POLL_PATIENCE)
    ):
        results = _gather(request, run, tab)
    redraw = results.stage != stage
    return render(request, PIECES, _context(run, tab, results, redraw))


@requires(Role.EDITOR, Run)
@require_POST
def edit(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    controls = _controls(run)
    typed = request.POST.get("formula", "")
    spec, errors = run.spec, {}
    try:
        if typed.strip() and request.POST.get("action") != "revert":
            spec = edits.apply_formula(controls, typed)
    except Refusal as refusal:
        errors = {"typed": typed, "typing_error": refusal.message}
    try:
        spec = edits.apply_clicks(controls, request.POST, spec)
    except Refusal as refusal:
        errors["click_error"] = refusal.message
    return advance(
        request, run, tab, spec, errors | {"controls": Controls(controls.overview, spec)}
    )


@requires(Role.EDITOR, Run)
@require_POST
def change_setting(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    try:
        return advance(request, run, tab, edits.apply_setting(run.spec, request.POST), {})
    except Refusal as refusal:
        context = _context(run, tab, _gather(request, run, tab), redraw=False)
        response = render(request, PIECES, context | {"setting_error": refusal.message})
        return reswap(retarget(response, "find .message"), "innerHTML")


@requires(Role.EDITOR, Run)
@require_POST
def control_job(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    part = request.POST.get("part")
    if part not in (tab, *OFFERS) or not run.spec.outcome.chosen:
        raise Http404
    job = ask(run, part, request.user.pk)
    (jobs.cancel if request.POST.get("action") == "cancel" else jobs.retry)(job)
    return render(request, PIECES, _context(run, tab, _gather(request, run, tab)))


def advance(
    request: MemberRequest, run: Run, tab: str, spec: Spec, extra: dict[str, Any]
) -> HttpResponse:
    changed = spec != run.spec
    if changed:
        for part in (tab, CHECKUP):
            jobs.withdraw(find(run, part))
        run = library.add_run(run.analysis, request.user, spec, run.version, base=run)
    context = _context(run, tab, _gather(request, run, tab, CLICK_PATIENCE))
    response = render(request, PIECES, context | extra)
    return push_url(response, reverse("workbench", args=[run.pk, tab])) if changed else response


def _gather(request: MemberRequest, run: Run, tab: str, patience: float = 0) -> Results:
    return gather(run, [tab], patience, request.user.pk)


def _controls(run: Run) -> Controls:
    return Controls(run.version.overview, run.spec)


def _context(run: Run, tab: str, results: Results, redraw: bool = True) -> dict[str, Any]:
    stuck = results.unfinished
    context = {"run": run, "tab": tab, "results": results, "redraw": redraw, "stuck": stuck}
    context["message_slots"] = ("outcome", "predictors", "groups", "model", "formula")
    if (stuck or not results.tabs) and (question := _controls(run).question):
        context |= {"question": question, "count_forms": COUNT_FORMS}
    elif stuck and stuck.state == Job.State.REFUSED:
        context["refusal"] = stuck
    if results.tabs and not stuck and redraw:
        page = present(results.document, results.offers)
        # The verdict has a place of its own, and the check-up has a card on separation.
        repeated = ("verdict", "separation") if tab == CHECKUP else ("verdict",)
        blocks = [shown for shown in page["blocks"] if shown.block.id not in repeated]
        context["page"] = page | {"blocks": blocks}
    return context


urlpatterns = [
    path("analyses/<uuid:key>/", latest, name="analysis"),
    path(RUN, workbench, name="workbench"),
    path(RUN + "progress/", progress, name="progress"),
    path(RUN + "edit/", edit, name="edit"),
    path(RUN + "setting/", change_setting, name="setting"),
    path(RUN + "job/", control_job, name="job"),
]
