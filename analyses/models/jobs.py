from django.conf import settings
from django.db import models

from analyses.models.base import in_own_folder
from analyses.models.datasets import Version
from labs.models import LabOwned


class Job(LabOwned):
    """One question, and the truth about its computation. Only `analyses.jobs` changes it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        REFUSED = "refused"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=20)  # one of the setting JOB_KINDS
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="jobs")
    question = models.TextField()  # JSON
    digest = models.CharField(max_length=64)  # of the three above
    asker = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    queue = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True)
    seen_at = models.DateTimeField()  # when it was last sent, or its worker last showed life
    progress = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.TextField(blank=True)
    file = models.FileField(upload_to=in_own_folder, max_length=200, blank=True)
    message = models.TextField(blank=True)
    control = models.CharField(max_length=20, blank=True)  # where a refusal's message belongs

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lab", "digest"], name="asked_once")]

    @property
    def pending(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)
