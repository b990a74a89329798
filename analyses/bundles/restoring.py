"""A bundle as a new dataset and analysis in a lab."""

from pathlib import PureWindowsPath
from typing import Any

from django.core.files import File

from analyses import library
from analyses.bundles.checking import check_spec
from analyses.bundles.unpacking import unpack
from analyses.models import Dataset, Run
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
        Dataset.objects.filter(pk=version.dataset_id).update(labels_json=labels)
        return library.add_analysis(version, author, manifest.title or "Analysis", manifest.spec)
    except BaseException:
        version.dataset.delete()
        raise
