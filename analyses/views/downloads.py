from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analyses.exports import FORMATS
from analyses.models import Run
from analyses.render.spreadsheet import as_csv
from analyses.results import gather, study_of
from analyses.views.routes import RUN
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.document import Figure, Table
from logitcore.results import TABS

PATIENCE_SECONDS = 5


@requires(Role.VIEWER, Run)
def export(request: MemberRequest, run: Run) -> HttpResponse:
    results = gather(run, TABS, PATIENCE_SECONDS)
    if results.pending or results.unfinished or not results.tabs:
        context = {"lab": run.lab, "run": run, "results": results}
        status = 202 if results.pending else 409
        return render(request, "analyses/export_waiting.html", context, status=status)
    page = FORMATS["html"](study_of(run, results.document))
    return _attachment(page, "text/html", run.analysis.title, "html")


@requires(Role.VIEWER, Run)
def numbers(request: MemberRequest, run: Run, tab: str, block_id: str) -> HttpResponse:
    for block in gather(run, [tab]).document.blocks:
        if block.id == block_id and isinstance(block, Table | Figure):
            return _attachment(as_csv(block), "text/csv", f"{run.analysis.title} {block.id}", "csv")
    raise Http404


def _attachment(text: str | bytes, kind: str, title: str, suffix: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'analysis'}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{kind}; charset=utf-8", headers=headers)


urlpatterns = [
    path("runs/<uuid:key>/export/", export, name="export"),
    path(RUN + "<slug:block_id>.csv", numbers, name="numbers"),
]
