"""Changes to how a dataset is read, prepared and labelled. Each form names the version it saw."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.core.files import File
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from analyses import library, versions
from analyses.forms import cleaned
from analyses.models import Dataset, Job, Version
from analyses.reading_forms import ColumnReadingForm, ReadingForm
from analyses.step_forms import with_step, without_step
from analyses.views.datasets import TABS, TYPED
from analyses.views.waiting import change_to
from labs.access import MemberRequest, View, requires
from labs.models import Role
from logitcore.data.options import ColumnReading, Reading
from logitcore.errors import Refusal
from logitcore.model.spec import Label
from logitcore.preparation.describing import column_made, describe_step
from logitcore.preparation.steps import Rename, Steps

Change = Callable[[MemberRequest, Version], HttpResponse]


def _back(request: MemberRequest, version: Version, column: str = "") -> str:
    """The page that the form was on, or the page of the column that it made."""
    page = request.POST.get("back", "")
    if page == "column" and (name := column or request.POST.get("column")):
        return f"{reverse('column', args=[version.dataset_id])}?{urlencode({'name': name})}"
    return reverse(page if page in TABS else "dataset", args=[version.dataset_id])


def data_change(change: Change) -> View:
    @requires(Role.EDITOR, Version)
    @require_POST
    @wraps(change)
    def view(request: MemberRequest, version: Version) -> HttpResponse:
        dataset = version.dataset
        if version.pk not in (dataset.current_id, dataset.wanted_id):
            text = "The data have changed since that page was drawn, so nothing was done."
            messages.error(request, f"{text} This is how they are now.")
            return redirect(dataset)
        if (wanted := dataset.wanted) and wanted != version and versions.job_for(wanted).pending:
            messages.error(request, "Another change is still under way, so yours was not made.")
            return redirect("waiting", dataset.pk)
        try:
            return change(request, version)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            request.session[TYPED] = request.POST.dict() | {"values": request.POST.getlist("value")}
            return redirect(_back(request, version))

    return view


def _revised(request: MemberRequest, version: Version, reading: Reading, steps: Steps) -> Version:
    return versions.version_of(version.upload, request.user, reading, steps)


@data_change
def add_step(request: MemberRequest, version: Version) -> HttpResponse:
    if not version.table:
        raise Refusal("Wait until the table is ready.", "file")
    steps = with_step(version.steps, request.POST, version.overview)
    wanted = _revised(request, version, version.reading, steps)
    name = column_made(steps[-1]) if steps else ""
    response = change_to(wanted, _back(request, version, name))
    if not wanted.table and (job := versions.job_for(wanted)).state == Job.State.REFUSED:
        Dataset.objects.filter(wanted=wanted).update(wanted=None)
        raise Refusal(job.message, "file")
    if steps != version.steps:
        step, labels = steps[-1], version.dataset.labels
        # A name may have been another column's. If it still is, the step is yet to be refused.
        if name and name not in version.overview.by_name:
            label = labels.get(step.column) if isinstance(step, Rename) else None
            library.set_label(version.dataset, request.user, name, label or Label())
        wanted.refresh_from_db(fields=["table", "overview_json"])
        effect = f" That {lost}." if (lost := wanted.rows_lost[-1]) else ""
        messages.success(request, f"Step {len(steps)}: {describe_step(step)}.{effect}")
    return response


@data_change
def undo_step(request: MemberRequest, version: Version) -> HttpResponse:
    wanted = _revised(request, version, version.reading, without_step(version.steps, request.POST))
    return change_to(wanted, _back(request, version))


@data_change
def answer(request: MemberRequest, version: Version) -> HttpResponse:
    """One of the choices beside a note on how the file was read."""
    for place, decision in enumerate(version.overview.decisions if version.table else []):
        if changes := decision.choices.get(request.POST.get(f"decision-{place}", "")):
            reading = version.reading.changed(decision.column, changes)
            return change_to(
                _revised(request, version, reading, version.steps), _back(request, version)
            )
    raise Refusal("That is not one of the choices.", "file")


@data_change
def reread(request: MemberRequest, version: Version) -> HttpResponse:
    column = request.POST.get("origin", "")
    form: forms.Form = ReadingForm(request.POST, Reading(), None)
    if column:
        form = ColumnReadingForm(request.POST, ColumnReading())
    try:
        reading = version.reading.changed(column, cleaned(form))
    except ValidationError:
        raise Refusal("Name at most 100 values as missing.", "file") from None
    # Another row of names can give other columns.
    back = _back(request, version) if column else version.dataset.get_absolute_url()
    return change_to(_revised(request, version, reading, version.steps), back)


@data_change
def other_sheet(request: MemberRequest, version: Version) -> HttpResponse:
    """Another sheet is another table, so work on this one is left as it is."""
    dataset, reading = version.dataset, Reading(sheet=request.POST.get("sheet", "")[:200])
    if not (version.steps or dataset.analyses.exists()):
        return change_to(_revised(request, version, reading, ()), dataset.get_absolute_url())
    with version.upload.file.open("rb") as stored:
        file = File(stored, version.upload.name)
        with library.new_dataset(dataset.lab, request.user, file) as upload:
            wanted = versions.version_of(upload, request.user, reading)
    Dataset.objects.filter(pk=upload.dataset_id).update(
        title=f"{upload.name} ({reading.sheet})"[:200]
    )
    return change_to(wanted, upload.dataset.get_absolute_url())


@data_change
def set_label(request: MemberRequest, version: Version) -> HttpResponse:
    name, unit = (" ".join(request.POST.get(field, "").split()) for field in ("label", "unit"))
    try:
        label = Label(name=name, unit=unit)
    except ValidationError:
        raise Refusal("A label has at most 100 characters, and a unit 30.", "file") from None
    column = request.POST.get("column", "")
    if version.table and column in version.overview.by_name:
        library.set_label(version.dataset, request.user, column, label)
    return (
        HttpResponse("Saved")
        if "HX-Request" in request.headers
        else redirect(_back(request, version))
    )


@requires(Role.EDITOR, Version)
@require_POST
def make_current(request: MemberRequest, version: Version) -> HttpResponse:
    return change_to(version, version.dataset.get_absolute_url())


urlpatterns = [
    path("versions/<uuid:key>/step/", add_step, name="add_step"),
    path("versions/<uuid:key>/undo/", undo_step, name="undo_step"),
    path("versions/<uuid:key>/answer/", answer, name="answer"),
    path("versions/<uuid:key>/reading/", reread, name="reread"),
    path("versions/<uuid:key>/sheet/", other_sheet, name="sheet"),
    path("versions/<uuid:key>/label/", set_label, name="label"),
    path("versions/<uuid:key>/current/", make_current, name="make_current"),
]
