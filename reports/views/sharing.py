"""Read-only links, and all that a guest can reach through one."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from analyses.forms import cleaned
from analyses.models import Version
from analyses.render.paper.page import on_page, scripts_for
from labs.access import MemberRequest, View, public, requires
from labs.links import address
from labs.models import Membership, Role
from logitcore.errors import Refusal
from reports.errors import status_of
from reports.exporting import OfData
from reports.forms import LinkForm
from reports.layout import paper_of
from reports.models import Link, Report
from reports.views.files import deliver, report_file


@requires(Role.EDITOR, Report)
def links(request: MemberRequest, report: Report) -> HttpResponse:
    if request.method == "POST":
        try:
            _make(request, report, **cleaned(LinkForm(request.POST)))
        except Refusal as refusal:
            return _dialog(request, report, refusal)
    return _dialog(request, report)


@transaction.atomic
def _make(request: MemberRequest, report: Report, name: str, with_data: bool) -> None:
    if with_data and request.role < Role.OWNER:
        raise PermissionDenied
    maker = Membership.objects.get(lab=report.lab_id, user=request.user)
    link = report.links.create(lab_id=report.lab_id, maker=maker, name=name)
    if with_data:
        link.versions.set(_quoted_versions(report))


def _quoted_versions(report: Report) -> list[Version]:
    quoted = Version.objects.filter(pk__in=report.items.values("run__version"))
    return list(quoted.select_related("dataset").order_by("created_at"))


@requires(Role.EDITOR, Report)
@require_POST
def revoke(request: MemberRequest, report: Report, link_key: UUID) -> HttpResponse:
    report.links.filter(pk=link_key).delete()
    return _dialog(request, report)


def _dialog(request: HttpRequest, report: Report, refusal: Refusal | None = None) -> HttpResponse:
    site = address()
    context = {
        "report": report,
        "links": report.links.select_related("maker__user").order_by("created_at"),
        "versions": _quoted_versions(report),
        "site": site,
        "is_local": urlsplit(site).hostname in ("127.0.0.1", "localhost"),
        "refusal": refusal,
    }
    return render(request, "reports/links.html", context, status=status_of(refusal))


def for_guests(view: Callable[..., HttpResponse]) -> View:
    """Hand the view the link that the URL's `token` names, in place of the token."""

    @never_cache
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **kwargs: Any) -> HttpResponse:
        link = get_object_or_404(Link, token=token, report__binned_at=None)
        response = view(request, link, **kwargs)
        response.headers["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return public(guarded)


def _shared_versions(link: Link) -> list[Version]:
    """Those that the owner shared and that the report still quotes, unless they are in the bin."""
    allowed = set(link.versions.filter(dataset__binned_at=None))
    return [version for version in _quoted_versions(link.report) if version in allowed]


@for_guests
def shared(request: HttpRequest, link: Link) -> HttpResponse:
    versions = _shared_versions(link)
    paper = paper_of(link.report, [version.pk for version in versions])
    context = {"paper": paper, "parts": on_page(paper.parts), "scripts": scripts_for(paper)}
    return render(request, "reports/shared.html", context | {"versions": versions})


@for_guests
def shared_file(request: HttpRequest, link: Link, suffix: str) -> HttpResponse:
    keys = [version.pk for version in _shared_versions(link)]
    return report_file(request, link.report, suffix, link.get_absolute_url(), keys)


@for_guests
def shared_data(request: HttpRequest, link: Link, version_key: UUID) -> HttpResponse:
    for version in _shared_versions(link):
        if version.pk == version_key:
            question, name = (
                OfData(report=link.report_id, version=version.pk),
                version.dataset.title,
            )
            return deliver(request, question, link.lab_id, Path(name).stem, link.get_absolute_url())
    raise Http404


urlpatterns = [
    path("reports/<uuid:key>/links/", links, name="report_links"),
    path("reports/<uuid:key>/links/<uuid:link_key>/revoke/", revoke, name="revoke_link"),
    path("shared/<slug:token>/", shared, name="shared"),
    path("shared/<slug:token>/export/<slug:suffix>/", shared_file, name="shared_file"),
    path("shared/<slug:token>/data/<uuid:version_key>/", shared_data, name="shared_data"),
]
