"""Analyses and reports as files. An address answers 202 until a worker has made its file, and
with `?check` it only says whether the wait is over."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from analyses import jobs
from analyses.exports import FORMATS
from analyses.models import Job, Run
from analyses.render.paper import WRITERS
from analyses.views.downloads import attachment, block_download
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.results import TABS
from reports import exporting
from reports.errors import NotReady
from reports.models import Report
from reports.quoting import PATIENCE_SECONDS, finished


@requires(Role.VIEWER, Run)
def export(request: MemberRequest, run: Run, suffix: str) -> HttpResponse:
    if suffix not in FORMATS:
        raise Http404
    back = run.analysis.get_absolute_url()
    try:
        results = finished(run, TABS, request.user.pk, PATIENCE_SECONDS)
    except NotReady:
        return _waiting(request, back)
    except Refusal as refusal:
        return _waiting(request, back, refusal.message)
    if any(job.queue != jobs.LONG for job in results.awaited.values()):
        return _waiting(request, back)
    done = [part for part, job in results.parts.items() if job.state == Job.State.DONE]
    title = run.analysis.title
    question = exporting.OfRun(
        suffix=suffix, analysis=run.analysis_id, run=run.pk, title=title, done=done
    )
    return deliver(request, question, run.lab_id, title, back)


@requires(Role.VIEWER, Report)
def export_report(request: MemberRequest, report: Report, suffix: str) -> HttpResponse:
    return report_file(request, report, suffix, report.get_absolute_url())


@requires(Role.VIEWER, Report)
def item_file(request: MemberRequest, report: Report, item_key: UUID, suffix: str) -> HttpResponse:
    item = get_object_or_404(report.items.exclude(run=None), pk=item_key)
    return block_download(request, item.block, item.block.title, suffix)


def report_file(
    request: HttpRequest,
    report: Report,
    suffix: str,
    back: str,
    shared_versions: list[UUID] | None = None,
) -> HttpResponse:
    if f".{suffix}" not in WRITERS:
        raise Http404
    question = exporting.OfReport(
        suffix=suffix,
        report=report.pk,
        changed_at=report.changed_at,
        shared_versions=shared_versions,
    )
    return deliver(request, question, report.lab_id, report.title, back)


def deliver(
    request: HttpRequest, question: exporting.Question, lab_id: UUID, title: str, back: str
) -> HttpResponse:
    job = exporting.ask(question, lab_id, request.user.pk)
    if job.pending and jobs.wait_for_any([job], PATIENCE_SECONDS):
        job = exporting.ask(question, lab_id, request.user.pk)
    if job.pending:
        return _waiting(request, back)
    if "check" in request.GET:
        return HttpResponse(status=204)
    if job.state == Job.State.DONE:
        with job.file.open("rb") as file:
            return attachment(file.read(), title, question.suffix)
    job.delete()  # so that asking again tries again
    return _waiting(request, back, job.message or "The export was cancelled.")


def _waiting(request: HttpRequest, back: str, reason: str = "") -> HttpResponse:
    context = {"back": back, "reason": reason}
    return render(request, "reports/waiting.html", context, status=409 if reason else 202)


urlpatterns = [
    path("runs/<uuid:key>/export/<slug:suffix>/", export, name="export"),
    path("reports/<uuid:key>/export/<slug:suffix>/", export_report, name="export_report"),
    path("reports/<uuid:key>/items/<uuid:item_key>.<slug:suffix>", item_file, name="item_file"),
]
