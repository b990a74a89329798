"""Uploading new rows, and downloading them with a run's predictions."""

from pathlib import PurePath
from typing import cast, get_args
from uuid import UUID

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import jobs, library, predictions
from analyses.forms import UploadForm
from analyses.models import Job, Run, Upload
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.preparation.replaying import Form

PATIENCE = 0.6  # seconds
PANEL = "analyses/workbench/new_rows.html"


@requires(Role.EDITOR, Run)
@require_POST
def add_rows(request: MemberRequest, run: Run) -> HttpResponse:
    try:
        file = UploadForm(request.POST, request.FILES).received()
        upload = library.add_upload(run.analysis.dataset, request.user, file)
    except Refusal as refusal:
        return render(request, PANEL, {"run": run, "upload_error": refusal.message})
    return _panel(request, run, upload, predictions.ask(run, upload, request.user.pk))


@requires(Role.VIEWER, Run)
def predict(request: MemberRequest, run: Run, upload: UUID) -> HttpResponse:
    """A POST starts the work, or starts it again, and a GET waits for it."""
    file = _upload(run, upload)
    if request.method == "POST":
        # A viewer can start the work, but cannot say what the lab's file means.
        answer = request.POST.get("written") if request.role >= Role.EDITOR else ""
        form = cast(Form, answer if answer in get_args(Form) else "")
        return _panel(request, run, file, predictions.ask(run, file, request.user.pk, form))
    return _panel(request, run, file, predictions.find(run, file))


@requires(Role.VIEWER, Run)
def download(request: MemberRequest, run: Run, upload: UUID) -> FileResponse:
    file = _upload(run, upload)
    job = predictions.find(run, file)
    if not job or job.state != Job.State.DONE:
        raise Http404
    name = f"{PurePath(file.name).stem} predicted.csv"
    return FileResponse(
        job.file.open("rb"),
        as_attachment=True,
        filename=name,
        content_type="text/csv; charset=utf-8",
    )


@requires(Role.EDITOR, Run)
@require_POST
def delete_rows(request: MemberRequest, run: Run, upload: UUID) -> HttpResponse:
    if file := predictions.files_for(run).filter(pk=upload).first():
        predictions.delete(file)
    return render(request, PANEL, {"run": run})


def _upload(run: Run, key: UUID) -> Upload:
    return get_object_or_404(Upload, pk=key, dataset=run.analysis.dataset_id)


def _panel(request: MemberRequest, run: Run, upload: Upload, job: Job | None) -> HttpResponse:
    if job:
        jobs.wait_for_any([job], PATIENCE)
    return render(request, PANEL, {"run": run, "chosen_upload": upload})


ROWS = "runs/<uuid:key>/new-rows/"
urlpatterns = [
    path(ROWS, add_rows, name="new_rows"),
    path(ROWS + "<uuid:upload>/", predict, name="predict"),
    path(ROWS + "<uuid:upload>/csv/", download, name="predicted"),
    path(ROWS + "<uuid:upload>/delete/", delete_rows, name="delete_rows"),
]
