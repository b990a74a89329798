from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from analyses.models.base import in_own_folder
from analyses.models.datasets import Version
from labs.models import LabOwned


class Job(LabOwned):
    """One question, and the truth about its computation.

    Only `analyses.jobs` and `analyses.work` change it.
    """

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
    turned_away = models.BooleanField(default=False)  # failed because its asker had too many
    unsent = models.BooleanField(default=False)  # the broker did not take the call for it
    wants_help = models.BooleanField(default=False)  # it has chunks for another worker
    interruptions = models.PositiveSmallIntegerField(default=0)
    seconds = models.FloatField(default=0)  # spent on it, by all workers together
    seen_at = models.DateTimeField(default=timezone.now)  # by a worker's supervisor, lately
    served_at = models.DateTimeField(null=True)  # when a worker last took it or left it
    overtaken_at = models.DateTimeField(null=True)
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

    @property
    def asks(self) -> bool:
        """Whether its refusal is a question, which the user can answer."""
        return self.state == self.State.REFUSED and self.control == "question"

    @property
    def trouble(self) -> str:
        """What holds up a pending job, if it is anything but its turn."""
        saved = "Your request is saved, and carries on by itself"
        if self.unsent and self.state == self.State.QUEUED:
            return f"The queue that calls the workers is not answering. {saved} once it is back."
        if (timezone.now() - self.seen_at).total_seconds() > settings.JOB_UNATTENDED_SECONDS:
            return f"No worker is answering. {saved} once one is running."
        if self.interruptions:
            tries = f"{self.interruptions + 1} of {settings.JOB_TRIES}"
            return f"The work was interrupted, and is being tried again (try {tries})."
        return ""


class Claim(LabOwned):
    """One worker's right to work on a job. Several may share a long one."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="claims")
    # The job's count at the time, so that workers that die together cost it one try.
    interruptions = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField(db_default=Now())  # one clock for all machines


class Piece(LabOwned):
    """A range of a long job's chunks: claimed, finished, or free again after its worker died."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    claim = models.ForeignKey(Claim, models.SET_NULL, null=True, related_name="pieces")
    stage = models.CharField(max_length=100)  # which call of `Runner.map`
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    size = models.PositiveIntegerField()  # in the units of the job's progress
    arrays = models.BinaryField(null=True)  # in NumPy's format, one after another
