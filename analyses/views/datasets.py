"""The pages of a dataset, which show its current version."""

from collections.abc import Callable
from functools import wraps
from pathlib import PurePath
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import library
from analyses.grid import Grid
from analyses.models import Dataset, Upload, Version
from analyses.reading_forms import ColumnReadingForm, ReadingForm
from labs.access import MemberRequest, View, requires
from labs.models import Role
from logitcore.data.limits import MAX_FILE_BYTES
from logitcore.data.options import ColumnReading
from logitcore.model.spec import Label, Spec
from logitcore.preparation.describing import describe_step

TABS = {
    "dataset": "Rows",
    "columns": "Columns",
    "prepare": "Prepare",
    "explore": "Explore",
    "versions": "File and versions",
}
TYPED = "typed"  # in the session: a refused form, to fill in again
MAX_LISTED = 30

Page = Callable[[MemberRequest, Version], dict[str, Any] | HttpResponse]


def data_page(template: str, tab: str = "") -> Callable[[Page], View]:
    """Makes a view of a function that gives a page's own part of the context."""

    def decorate(page: Page) -> View:
        @requires(Role.VIEWER, Dataset)
        @wraps(page)
        def view(request: MemberRequest, dataset: Dataset) -> HttpResponse:
            if not (version := dataset.current):
                return redirect("waiting", dataset.pk)
            if isinstance(own := page(request, version), HttpResponse):
                return own
            analyses = dataset.analyses.filter(binned_at=None)
            context = {
                "lab": dataset.lab,
                "dataset": dataset,
                "version": version,
                "overview": version.overview,
                "tabs": TABS,
                "tab": tab or template,
                "analyses": analyses.select_related("author").order_by("-changed_at")[:MAX_LISTED],
                "outdated": analyses.exclude(latest__version=version).count(),
                "typed": request.session.pop(TYPED, {}),
            }
            return render(request, f"analyses/data/{template}.html", context | own)

        return view

    return decorate


@data_page("rows", "dataset")
def rows(request: MemberRequest, version: Version) -> dict[str, Any]:
    return {"grid": Grid(version, request.GET)}


@data_page("columns")
def columns(request: MemberRequest, version: Version) -> dict[str, Any]:
    labels = version.dataset.labels
    return {"labelled": [(column, labels.get(column.name)) for column in version.overview.columns]}


@data_page("column", "columns")
def column(request: MemberRequest, version: Version) -> dict[str, Any] | HttpResponse:
    if not (shown := version.overview.by_name.get(request.GET.get("name", ""))):
        return redirect("columns", version.dataset_id)  # as after undoing the step that made it
    chosen = version.reading.columns.get(shown.origin, ColumnReading())
    return {
        "column": shown,
        "label": version.dataset.labels.get(shown.name, Label()),
        "commonest": max(shown.tally.values(), default=0),
        "form": ColumnReadingForm(None, chosen),
    }


@data_page("prepare")
def prepare(request: MemberRequest, version: Version) -> dict[str, Any]:
    effects = zip(version.steps, version.rows_lost, strict=True)
    return {"steps": [(describe_step(step), (), effect) for step, effect in effects]}


@data_page("versions")
def versions(request: MemberRequest, version: Version) -> dict[str, Any]:
    made = version.dataset.versions.exclude(table="").defer("overview_json")
    return {
        "form": ReadingForm(None, version.reading, version.overview.found),
        "versions": made.select_related("upload", "author").order_by("-created_at")[:MAX_LISTED],
        "max_bytes": MAX_FILE_BYTES,
    }


@requires(Role.VIEWER, Upload)
def original(request: MemberRequest, upload: Upload) -> FileResponse:
    file, kind = upload.file.open("rb"), "application/octet-stream"
    return FileResponse(file, as_attachment=True, filename=upload.name, content_type=kind)


@requires(Role.EDITOR, Version)
@require_POST
def new_analysis(request: MemberRequest, version: Version) -> HttpResponse:
    dataset = version.dataset
    if not version.table:
        raise Http404
    title = f"{PurePath(dataset.title).stem}: model {dataset.analyses.count() + 1}"
    run = library.add_analysis(version, request.user, title, Spec())
    return redirect("workbench", run.pk, "summary")


urlpatterns = [
    path("datasets/<uuid:key>/", rows, name="dataset"),
    path("datasets/<uuid:key>/columns/", columns, name="columns"),
    path("datasets/<uuid:key>/column/", column, name="column"),
    path("datasets/<uuid:key>/prepare/", prepare, name="prepare"),
    path("datasets/<uuid:key>/versions/", versions, name="versions"),
    path("uploads/<uuid:key>/", original, name="original"),
    path("versions/<uuid:key>/analyse/", new_analysis, name="new_analysis"),
]
