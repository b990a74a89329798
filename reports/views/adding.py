"""Adding results to a report, from the workbench or from the composer."""

from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from analyses.forms import cleaned
from analyses.models import Analysis, Run
from analyses.views.downloads import read_look
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from reports import editing, quoting
from reports.errors import Declined, NotReady, status_of
from reports.forms import QuoteForm
from reports.models import Report
from reports.views.composer import redrawn

MAX_LISTED = 30


@requires(Role.EDITOR, Report)
def sources(request: MemberRequest, report: Report) -> HttpResponse:
    words = request.GET.get("q", "")
    matching = Q(title__icontains=words) | Q(summary__icontains=words)
    analyses = Analysis.objects.filter(matching, lab=report.lab_id, binned_at=None)
    found = analyses.filter(dataset__binned_at=None).exclude(summary="").order_by("-changed_at")
    context = {"report": report, "analyses": found[:MAX_LISTED], "words": words}
    return render(request, "reports/sources.html", context)


@requires(Role.EDITOR, Run)
def quote(request: MemberRequest, run: Run) -> HttpResponse:
    """The query may settle the `block`, a figure's look, or the `report` and the place in it."""
    refusal = None
    if request.method == "POST":
        try:
            report = _add(request, run)
            if "report" in request.GET:
                return redrawn(request, report)
            return render(request, "reports/added.html", {"report": report})
        except Refusal as caught:
            refusal = caught
    reports = Report.objects.filter(lab=run.lab_id, binned_at=None).order_by("-changed_at")
    context: dict[str, Any] = {"run": run, "reports": reports.only("title")[:100]}
    if "block" not in request.GET:
        try:
            quotes = quoting.available(run, quoting.PLACES, request.user.pk).values()
            groups = groupby(quotes, lambda quote: quoting.PLACES[quote.tab])
            context["places"] = [(place, list(group)) for place, group in groups]
        except NotReady:
            context["waiting"] = True
        except Refusal as caught:
            refusal = caught
    context |= {"refusal": refusal, "ticked": request.POST.getlist("block")}
    return render(request, "reports/quote.html", context, status=status_of(refusal))


def _add(request: MemberRequest, run: Run) -> Report:
    asked = request.POST.copy()
    asked.update(request.GET)
    place, look = cleaned(QuoteForm(asked)), read_look({**asked.dict(), "title": ""})
    quotes = quoting.chosen(run, asked.getlist("block"), request.user.pk)
    own = {"look_json": look.model_dump_json(), "title": asked.get("title", "")[:200] or None}
    reports = Report.objects.filter(lab=run.lab_id)
    with transaction.atomic():
        if not place["report"]:
            report = reports.create(lab=run.lab, author=request.user, title=run.analysis.title)
        elif found := reports.filter(pk=place["report"]).first():
            report = found
        else:
            raise Declined("That report no longer exists.")
        editing.add(report, request.user, [quote.fields | own for quote in quotes], place["before"])
    return report


urlpatterns = [
    path("reports/<uuid:key>/sources/", sources, name="report_sources"),
    path("runs/<uuid:key>/quote/", quote, name="quote"),
]
