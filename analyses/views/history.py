"""Who changed what in an analysis, and what they said about it."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import library
from analyses.forms import CommentForm
from analyses.models import Analysis, Comment, Run
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.model.formula import write_formula

PAGE_SIZE = 50


@requires(Role.VIEWER, Analysis)
def history(request: MemberRequest, analysis: Analysis) -> HttpResponse:
    runs = analysis.runs.select_related("author").order_by("-created_at")
    page = Paginator(runs, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "lab": analysis.lab,
        "analysis": analysis,
        "page": page,
        "runs": [(run, write_formula(run.spec)) for run in page],
    }
    return render(request, "analyses/history.html", context)


@requires(Role.EDITOR, Run)
@require_POST
def restore(request: MemberRequest, run: Run) -> HttpResponse:
    change = f"went back to {run.author.name}'s run of {run.created_at:%d %b %Y, %H:%M} UTC"
    library.add_run(run.analysis, request.user, run.spec, run.version, change=change)
    return redirect(run.analysis)


@requires(Role.EDITOR, Run)
@require_POST
def duplicate(request: MemberRequest, run: Run) -> HttpResponse:
    title = f"{run.analysis.title[:190]} (copy)"
    return redirect(library.add_analysis(run.version, request.user, title, run.spec).analysis)


def _thread(request: MemberRequest, analysis: Analysis, form: CommentForm) -> HttpResponse:
    thread = analysis.comments.select_related("author").order_by("created_at")
    context = {"comments": thread, "form": form}
    return render(request, "analyses/workbench/comments.html", context)


@requires(Role.VIEWER, Run)
def comments(request: MemberRequest, run: Run) -> HttpResponse:
    """Viewers can comment too: a supervisor may be asked for no more."""
    form = CommentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        run.analysis.comments.create(
            lab_id=run.lab_id, author=request.user, run=run, **form.cleaned_data
        )
        form = CommentForm()
    return _thread(request, run.analysis, form)


@requires(Role.VIEWER, Comment)
@require_POST
def delete_comment(request: MemberRequest, comment: Comment) -> HttpResponse:
    if comment.author != request.user and request.role < Role.OWNER:
        raise PermissionDenied
    comment.delete()
    return _thread(request, comment.analysis, CommentForm())


urlpatterns = [
    path("analyses/<uuid:key>/history/", history, name="history"),
    path("runs/<uuid:key>/restore/", restore, name="restore_run"),
    path("runs/<uuid:key>/duplicate/", duplicate, name="duplicate"),
    path("runs/<uuid:key>/comments/", comments, name="comments"),
    path("comments/<uuid:key>/delete/", delete_comment, name="delete_comment"),
]
