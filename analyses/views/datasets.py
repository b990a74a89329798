from pathlib import PurePath

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import library
from analyses.models import Dataset
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.model.spec import Spec


@requires(Role.VIEWER, Dataset)
def preview(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    assert dataset.current
    context = {"lab": dataset.lab, "dataset": dataset, "overview": dataset.current.overview}
    return render(request, "analyses/dataset.html", context)


@requires(Role.VIEWER, Dataset)
def original(request: MemberRequest, dataset: Dataset) -> FileResponse:
    assert dataset.current
    file = dataset.current.upload.file.open("rb")
    kind = "application/octet-stream"
    return FileResponse(file, as_attachment=True, filename=dataset.title, content_type=kind)


@requires(Role.EDITOR, Dataset)
@require_POST
def new_analysis(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    assert dataset.current
    title = f"{PurePath(dataset.title).stem}: model {dataset.analyses.count() + 1}"
    run = library.add_analysis(dataset.current, request.user, title, Spec())
    return redirect("workbench", run.pk, "summary")


urlpatterns = [
    path("datasets/<uuid:key>/", preview, name="dataset"),
    path("datasets/<uuid:key>/original/", original, name="original"),
    path("datasets/<uuid:key>/analyse/", new_analysis, name="new_analysis"),
]
