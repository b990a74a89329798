from pathlib import PurePath

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analyses import library
from analyses.models import Dataset
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.model.spec import Spec


@requires(Role.VIEWER, Dataset)
def preview(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    context = {"lab": dataset.lab, "dataset": dataset, "overview": dataset.overview}
    return render(request, "analyses/dataset.html", context)


@requires(Role.VIEWER, Dataset)
def original(request: MemberRequest, dataset: Dataset) -> FileResponse:
    file = dataset.original.open("rb")
    kind = "application/octet-stream"
    return FileResponse(file, as_attachment=True, filename=dataset.name, content_type=kind)


@requires(Role.EDITOR, Dataset)
@require_POST
def other_sheet(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    with dataset.original.open("rb") as file:
        raw = file.read()
    sheet = request.POST.get("sheet")
    try:
        dataset = library.add_dataset(dataset.lab, request.user, dataset.name, raw, sheet)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return redirect("dataset", dataset.pk)


@requires(Role.EDITOR, Dataset)
@require_POST
def new_analysis(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    title = f"{PurePath(dataset.name).stem}: model {dataset.analyses.count() + 1}"
    run = library.add_analysis(dataset, request.user, title, Spec())
    return redirect("workbench", run.pk, "summary")
