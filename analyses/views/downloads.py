from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analyses.models import Run
from analyses.render.report import Heading, report
from analyses.render.spreadsheet import as_csv
from analyses.results import gather
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.document import Figure, Table
from logitcore.model.formula import write_formula
from logitcore.results import TABS

PATIENCE_SECONDS = 5


@requires(Role.VIEWER, Run)
def export(request: MemberRequest, run: Run) -> HttpResponse:
    results = gather(run, TABS, PATIENCE_SECONDS)
    if results.pending or results.unfinished or not results.tabs:
        context = {"lab": run.lab, "run": run, "results": results}
        status = 202 if results.pending else 409
        return render(request, "analyses/export_waiting.html", context, status=status)
    analysis, dataset = run.analysis, run.analysis.dataset
    heading = Heading(analysis.title, write_formula(run.spec), dataset.label, dataset.credit)
    return _attachment(report(results.document, heading), "text/html", analysis.title, "html")


@requires(Role.VIEWER, Run)
def numbers(request: MemberRequest, run: Run, tab: str, block_id: str) -> HttpResponse:
    for block in gather(run, [tab]).document.blocks:
        if block.id == block_id and isinstance(block, Table | Figure):
            return _attachment(as_csv(block), "text/csv", f"{run.analysis.title} {block.id}", "csv")
    raise Http404


def _attachment(text: str, kind: str, title: str, suffix: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'analysis'}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{kind}; charset=utf-8", headers=headers)
