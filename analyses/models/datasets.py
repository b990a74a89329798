from collections.abc import Collection
from functools import cached_property

from django.db import models
from django.urls import reverse
from pydantic import TypeAdapter

from analyses.models.base import Authored, Work, in_own_folder
from analyses.overview import Overview
from logitcore.arrays import Ints
from logitcore.data.options import Reading
from logitcore.data.storage import load_table
from logitcore.data.table import Table
from logitcore.model.spec import Label
from logitcore.preparation.describing import describe_step, rows_lost
from logitcore.preparation.steps import STEPS, Steps
from logitcore.wording import counted

LABELS = TypeAdapter(dict[str, Label])


class Dataset(Work):
    """A table through all its corrections. It is listed only once it has a current version."""

    credit = models.TextField(blank=True)
    labels_json = models.TextField(default="{}")
    current = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    # Becomes current as soon as a worker has made its table.
    wanted = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    @cached_property
    def labels(self) -> dict[str, Label]:
        return LABELS.validate_json(self.labels_json)


class Upload(Authored):
    """A file as it came, which never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=200)
    file = models.FileField(upload_to=in_own_folder, max_length=200)
    digest = models.CharField(max_length=64, db_index=True)

    def read(self) -> bytes:
        with self.file.open("rb") as file:
            return file.read()


class Version(Authored):
    """An upload, read in one way and put through some steps. Once made, its table never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="versions")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="versions")
    reading_json = models.TextField()
    steps_json = models.TextField()
    digest = models.CharField(max_length=64)  # of the reading and the steps
    # The version with no steps, so that a later reader cannot change what the steps start from.
    as_read = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    table = models.FileField(upload_to=in_own_folder, max_length=200, blank=True)
    overview_json = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "digest"], name="made_once")]

    @cached_property
    def reading(self) -> Reading:
        return Reading.model_validate_json(self.reading_json)

    @cached_property
    def steps(self) -> Steps:
        return STEPS.validate_json(self.steps_json)

    @cached_property
    def overview(self) -> Overview:
        return Overview.model_validate_json(self.overview_json)

    @property
    def rows_lost(self) -> list[str]:
        return rows_lost(self.steps, self.overview.row_counts if self.table else ())

    @property
    def choices(self) -> str:
        """What sets it apart from the upload's other versions."""
        if self.steps:
            return f"{counted(len(self.steps), 'step')}; the last: {describe_step(self.steps[-1])}"
        sheet = f", sheet {self.reading.sheet}" * bool(self.reading.sheet)
        is_plain = self.reading == Reading(sheet=self.reading.sheet)
        return f"As read{sheet}{'' if is_plain else ', with your choices'}"

    def load(self, columns: Collection[str] | None = None, positions: Ints | None = None) -> Table:
        with self.table.open("rb") as file:
            return load_table(file, columns, positions)
