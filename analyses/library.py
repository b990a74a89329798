"""Adding to what a lab has stored: datasets, analyses and their runs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from analyses import versions
from analyses.models import Analysis, Dataset, Run, Upload, Version
from analyses.models.base import store
from analyses.models.datasets import LABELS
from labs.models import Lab, User
from logitcore.data.limits import check_file_size
from logitcore.data.options import Reading
from logitcore.data.table import Table
from logitcore.model.changes import describe_change
from logitcore.model.formula import write_formula
from logitcore.model.spec import Label, Spec
from logitcore.preparation.steps import Steps


def _name(file: "File[Any]") -> str:
    """Of a very long one the end is kept, which has the suffix."""
    return str(file.name)[-200:]


def _digest(file: "File[Any]") -> str:
    check_file_size(file.size)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def add_upload(dataset: Dataset, author: User, file: "File[Any]") -> Upload:
    identity = {"name": _name(file), "digest": _digest(file)}
    if twin := dataset.uploads.filter(**identity).first():
        return twin
    upload = Upload(lab_id=dataset.lab_id, dataset=dataset, author=author, **identity)
    store(upload.file, "original", file)
    upload.save()
    return upload


@contextmanager
def new_dataset(lab: Lab, author: User, file: "File[Any]", credit: str = "") -> Iterator[Upload]:
    """Nothing is left of it if the block fails."""
    dataset = Dataset.objects.create(lab=lab, author=author, title=_name(file), credit=credit)
    try:
        yield add_upload(dataset, author, file)
    except BaseException:
        dataset.delete()
        raise


def untouched_twin(lab: Lab, file: "File[Any]") -> Version | None:
    """The same file again gives the same dataset, unless that has been worked on."""
    twins = Dataset.objects.filter(
        lab=lab,
        binned_at=None,
        current__upload__name=_name(file),
        current__upload__digest=_digest(file),
        current__as_read=None,
        current__reading_json=Reading().model_dump_json(),
    )
    return twin.current if (twin := twins.first()) else None


def add_dataset(
    lab: Lab,
    author: User,
    name: str,
    raw: bytes,
    credit: str = "",
    reading: Reading | None = None,
    steps: Steps = (),
    as_read: Table | None = None,
) -> Version:
    """Without a job, for a table that is small or, in `as_read`, has been read already."""
    file = ContentFile(raw, name)
    if not (reading or steps or as_read) and (twin := untouched_twin(lab, file)):
        return twin
    with new_dataset(lab, author, file, credit) as upload:
        version = versions.version_of(upload, author, reading or Reading(), steps)
        versions.make_table(version, as_read)
        versions.choose(version)
    return version


@transaction.atomic
def add_analysis(version: Version, author: User, title: str, spec: Spec) -> Run:
    Dataset.objects.filter(pk=version.dataset_id).update(binned_at=None)
    analysis = Analysis.objects.create(
        lab_id=version.lab_id, dataset_id=version.dataset_id, author=author, title=title[:200]
    )
    return add_run(analysis, author, spec, version, change="started the analysis")


@transaction.atomic
def add_run(
    analysis: Analysis,
    author: User,
    spec: Spec,
    version: Version,
    base: Run | None = None,
    change: str = "",
) -> Run:
    """It becomes the analysis's current run, unless someone else has changed that since `base`.
    Then it is kept beside theirs, and its page says so."""
    locked = Analysis.objects.select_for_update().get(pk=analysis.pk)
    latest = locked.latest
    spec = spec.replace(view=spec.view.replace(labels=locked.dataset.labels))
    if before := base or latest:
        change = change or describe_change(before.spec, spec)
    run = analysis.runs.create(
        lab_id=analysis.lab_id,
        author=author,
        version=version,
        spec_json=spec.model_dump_json(),
        change=change,
    )
    if base and latest and latest != base:
        since = analysis.runs.filter(
            created_at__gt=base.created_at, created_at__lte=latest.created_at
        )
        if latest.author != author or since.exclude(author=author).exists():
            analysis.latest = latest
            return run
    analysis.latest = run
    analysis.summary = write_formula(spec) if spec.outcome.chosen else ""
    analysis.save(update_fields=["latest", "summary", "changed_at"])
    return run


@transaction.atomic
def set_label(dataset: Dataset, author: User, column: str, label: Label) -> None:
    """A run never changes, so each analysis that shows the column gets a new one."""
    labels = Dataset.objects.select_for_update().get(pk=dataset.pk).labels
    if labels.get(column, Label()) == label:
        return
    dataset.labels_json = LABELS.dump_json(labels | {column: label}).decode()
    dataset.save(update_fields=["labels_json", "changed_at"])
    for analysis in dataset.analyses.filter(binned_at=None).select_related("latest__version"):
        if (run := analysis.latest) and column in run.spec.columns:
            add_run(analysis, author, run.spec, run.version, change=f"labelled {column}")
