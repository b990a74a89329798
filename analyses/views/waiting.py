"""The wait while a worker reads or prepares a table."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import jobs, versions
from analyses.models import Dataset, Version
from analyses.reading_forms import ReadingForm
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.preparation.describing import describe_step, values_named

PATIENCE = 2.0  # seconds; most tables are ready within it, and then need no waiting page


def change_to(version: Version, then: str) -> HttpResponse:
    """Go on to `then` once the version is the current one."""
    versions.choose(version)
    return _once_current(version, then)


def _once_current(version: Version, then: str) -> HttpResponse:
    if not version.table:
        jobs.wait_for_any([versions.job_for(version)], PATIENCE)
    is_current = Dataset.objects.filter(current=version).exists()
    return redirect(then) if is_current else redirect("waiting", version.dataset_id)


@requires(Role.VIEWER, Dataset)
def waiting(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    if not (wanted := dataset.wanted):
        return redirect(dataset) if dataset.current else redirect("lab", dataset.lab_id)
    context = {
        "lab": dataset.lab,
        "dataset": dataset,
        "version": wanted,
        "job": versions.job_for(wanted),
        "steps": [(describe_step(step), values_named(step), "") for step in wanted.steps],
        "form": ReadingForm(None, wanted.reading, None),
    }
    return render(request, "analyses/data/waiting.html", context)


@requires(Role.EDITOR, Version)
@require_POST
def confirm(request: MemberRequest, version: Version) -> HttpResponse:
    if version.pk == version.dataset.wanted_id:
        versions.confirm(version)
    return _once_current(version, version.dataset.get_absolute_url())


@requires(Role.EDITOR, Dataset)
@require_POST
def give_up(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    if dataset.wanted:
        jobs.cancel(versions.job_for(dataset.wanted))
    if Dataset.objects.filter(pk=dataset.pk, current=None).delete()[0]:
        return redirect("lab", dataset.lab_id)
    Dataset.objects.filter(pk=dataset.pk).update(wanted=None)
    return redirect(dataset)


urlpatterns = [
    path("datasets/<uuid:key>/waiting/", waiting, name="waiting"),
    path("datasets/<uuid:key>/give-up/", give_up, name="give_up"),
    path("versions/<uuid:key>/confirm/", confirm, name="confirm_version"),
]
