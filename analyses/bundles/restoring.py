"""A bundle as a new dataset and analysis in a lab."""

from itertools import chain, count
from pathlib import PureWindowsPath
from typing import Any

from django.core.files import File
from django.db.models import QuerySet

from analyses import library
from analyses.bundles.checking import check_spec
from analyses.bundles.unpacking import unpack
from analyses.models import Analysis, Dataset, Run
from analyses.models.datasets import LABELS
from labs.models import Lab, User
from logitcore.errors import Refusal
from logitcore.model.design import build_design
from logitcore.preparation import prepare


def add_bundle(lab: Lab, author: User, file: "File[Any]") -> Run:
    """The table comes from the bundle's CSV, so the numbers do not depend on today's reader."""
    contents = unpack(file)
    manifest, data = contents.manifest, contents.manifest.data
    try:
        prepared = prepare(contents.as_read, manifest.steps)
        check_spec(manifest.spec, prepared.columns)
        build_design(prepared, manifest.spec)
    except Refusal as refusal:
        raise Refusal(f"The bundle's analysis is not valid. {refusal.message}", "file") from None
    version = library.add_dataset(
        lab,
        author,
        PureWindowsPath(data.file_name).name or "data",  # which knows both kinds of slash
        contents.original,
        data.credit,
        data.reading,
        manifest.steps,
        contents.as_read,
    )
    try:
        labels = LABELS.dump_json(manifest.spec.view.labels).decode()
        others = Dataset.objects.filter(lab=lab).exclude(pk=version.dataset_id)
        Dataset.objects.filter(pk=version.dataset_id).update(
            labels_json=labels, title=_distinct(version.dataset.title, others)
        )
        title = _distinct(manifest.title[:200] or "Analysis", Analysis.objects.filter(lab=lab))
        return library.add_analysis(version, author, title, manifest.spec)
    except BaseException:
        version.dataset.delete()
        raise


def _distinct(title: str, others: QuerySet[Any]) -> str:
    """So that an import can be told from its original, and from an earlier import."""
    marks = chain(["imported"], (f"imported {number}" for number in count(2)))
    titles = chain([title], (f"{title[:180]} ({mark})" for mark in marks))
    return next(title for title in titles if not others.filter(title=title).exists())
