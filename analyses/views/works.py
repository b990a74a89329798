"""The bin, and what can be done to any piece of work."""

from datetime import UTC, datetime

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from analyses import works
from analyses.forms import TitleForm
from analyses.models import Analysis, Dataset, Work
from labs.access import MemberRequest, requires
from labs.models import Lab, Role
from logitcore.wording import counted, quoted


@requires(Role.VIEWER, Lab)
def lab_bin(request: MemberRequest, lab: Lab) -> HttpResponse:
    binned = [work for kind in works.kinds() for work in works.binned(kind, lab)]
    context = {"lab": lab, "binned": binned, "now": timezone.now().isoformat()}
    return render(request, "analyses/bin.html", context)


@requires(Role.OWNER, Lab)
@require_POST
def empty_bin(request: MemberRequest, lab: Lab) -> HttpResponse:
    """Only of what the page showed."""
    try:
        seen = datetime.fromisoformat(request.POST.get("seen", "")).astimezone(UTC)
    except (ValueError, OverflowError):
        return redirect("bin", lab.pk)
    if kept := works.empty_bin(lab, seen):
        text = (
            f"The bin keeps {counted(kept, 'item')} that a report still quotes. All else is gone."
        )
        messages.success(request, text)
    return redirect("bin", lab.pk)


@require_POST
def put_in_bin(request: MemberRequest, work: Work) -> HttpResponse:
    works.put_in_bin(work)
    messages.success(
        request, f"{quoted(work.title)} is in the bin, and can be restored from there."
    )
    return redirect("lab", work.lab_id)


@require_POST
def take_from_bin(request: MemberRequest, work: Work) -> HttpResponse:
    works.take_from_bin(work)
    return redirect(work)


@require_POST
def rename(request: MemberRequest, work: Work) -> HttpResponse:
    form = TitleForm(request.POST)
    problem = "Not saved: a title needs 1 to 200 characters."
    if form.is_valid():
        title = form.cleaned_data["title"]
        unchanged = type(work)._default_manager.filter(
            pk=work.pk, title__in=[form.cleaned_data["was"], title]
        )
        problem = f"Not saved: someone has renamed it {quoted(work.title)}. Press Enter to insist."
        if unchanged.update(title=title, changed_at=timezone.now()):
            work.title, problem = title, ""
    return render(request, "analyses/title_state.html", {"work": work, "problem": problem})


urlpatterns = [
    path("labs/<uuid:key>/bin/", lab_bin, name="bin"),
    path("labs/<uuid:key>/bin/empty/", empty_bin, name="empty_bin"),
    *(
        path(
            f"{kind._meta.verbose_name_plural}/<uuid:key>/{action}/",
            requires(Role.EDITOR, kind)(view),
            name=f"{action}_{kind._meta.model_name}",
        )
        for kind in works.kinds()
        for action, view in {"bin": put_in_bin, "unbin": take_from_bin, "retitle": rename}.items()
        if view is not rename or kind in (Analysis, Dataset)  # a report's title has a revision
    ),
]
