from functools import cached_property

from django.conf import settings
from django.db import models

from analyses.overview import Overview
from labs.models import LabOwned
from logitcore.document import Document
from logitcore.model.spec import Spec


def _in_lab_folder(dataset: "Dataset", name: str) -> str:
    return f"{dataset.lab_id}/{dataset.id}/{name}"


class Dataset(LabOwned):
    """An upload and the table read from it. Neither ever changes."""

    name = models.CharField(max_length=200)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    credit = models.TextField(blank=True)
    original = models.FileField(upload_to=_in_lab_folder, max_length=200)
    table = models.FileField(upload_to=_in_lab_folder, max_length=200)
    digest = models.CharField(max_length=64, db_index=True)  # of the table
    sheet = models.TextField(blank=True)
    row_count = models.PositiveIntegerField()
    column_count = models.PositiveIntegerField()
    overview_json = models.TextField()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.sheet})" if self.sheet else self.name

    @cached_property
    def overview(self) -> Overview:
        return Overview.model_validate_json(self.overview_json)


class Analysis(LabOwned):
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="analyses")
    title = models.CharField(max_length=200)
    formula = models.TextField(blank=True)  # of the latest run, for lists
    changed_at = models.DateTimeField(auto_now=True)


class Run(LabOwned):
    """One state of an analysis. Each change makes a new run, so a run's URL keeps its meaning."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="runs")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    spec_json = models.TextField()

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate_json(self.spec_json)


class Job(LabOwned):
    """One part of the results of one question, and the truth about its computation.

    Only `analyses.jobs` changes it. JSON is kept as text, since PostgreSQL would reorder its keys.
    """

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        REFUSED = "refused"
        FAILED = "failed"
        CANCELLED = "cancelled"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="jobs")
    part = models.CharField(max_length=40)  # a tab, or an offer of slow work
    spec_json = models.TextField()
    question = models.CharField(max_length=64)  # a digest of the part and the spec
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True)
    seen_at = models.DateTimeField()  # when it was last sent, or its worker last showed life
    progress = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    document_json = models.TextField(blank=True)
    message = models.TextField(blank=True)
    control = models.CharField(max_length=20, blank=True)  # where a refusal's message belongs

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "question"], name="asked_once")]

    @property
    def pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @cached_property
    def document(self) -> Document:
        return Document.model_validate_json(self.document_json or "{}")
