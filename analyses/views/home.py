"""A lab's home."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from analyses import works
from analyses.activity import recent_activity
from analyses.examples import EXAMPLES
from analyses.models import Analysis, Dataset, Work
from labs.access import MemberRequest, requires
from labs.models import Lab, Role
from logitcore.data.limits import MAX_FILE_BYTES

GLIMPSE, PAGE_SIZE = 8, 50


@requires(Role.VIEWER, Lab)
def lab_home(request: MemberRequest, lab: Lab) -> HttpResponse:
    search, only = request.GET.get("search", ""), request.GET.get("only")
    kinds: list[type[Work]] = [Analysis, Dataset, *works.other_kinds()]
    lists = {
        str(kind._meta.verbose_name_plural): works.listed(kind, lab, search)
        for kind in kinds
        if only in (None, kind._meta.verbose_name_plural)
    }
    size = PAGE_SIZE if only else GLIMPSE
    pages = {
        name: Paginator(found, size).get_page(request.GET.get("page"))
        for name, found in lists.items()
    }
    context = {
        "lab": lab,
        "search": search,
        "only": only,
        "pages": pages,
        "has_work": bool(search or only or any(pages.values())),
        "activity": recent_activity(lab),
        "examples": EXAMPLES,
        "max_bytes": MAX_FILE_BYTES,
        "max_megabytes": MAX_FILE_BYTES // 10**6,
    }
    return render(request, "analyses/home.html", context)


urlpatterns = [path("labs/<uuid:key>/", lab_home, name="lab")]
