"""Taking jobs, ending them and giving them back.

Each change locks the job's row and checks the claim, so a worker that wakes up after its job was
cancelled or given to another changes nothing.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from analyses import jobs
from analyses.jobs import State
from analyses.models import Job
from analyses.models.jobs import Claim
from analyses.work import turns


class ClaimLost(Exception):
    """The job was cancelled, or finished by another worker, or given to one."""


def take(queue: str) -> Claim | None:
    while key := turns.next_job(queue):
        now = timezone.now()
        with transaction.atomic():
            wanted = Job.objects.filter(turns.HAS_ROOM, pk=key)
            if wanted.update(state=State.RUNNING, unsent=False, seen_at=now, served_at=now):
                job = Job.objects.select_related("version").get(pk=key)
                return job.claims.create(lab_id=job.lab_id, interruptions=job.interruptions)
    return None


@contextmanager
def holding(key: UUID) -> Iterator[Claim]:
    """A transaction in which nobody else can change the claim's job."""
    with transaction.atomic():
        Job.objects.filter(claims=key).update(seen_at=timezone.now())
        claim = Claim.objects.filter(pk=key).first()
        if claim is None:
            raise ClaimLost
        yield claim


def still_held(keys: Collection[UUID]) -> set[UUID]:
    return set(Claim.objects.filter(pk__in=keys).values_list("pk", flat=True))


def end(key: UUID, state: State, **fields: str) -> bool:
    """False if that was no longer this worker's to do."""
    with suppress(ClaimLost), holding(key) as claim:
        jobs.end(claim.job_id, state, **fields)
        return True
    return False


def give_back(key: UUID, interrupted: bool = False) -> None:
    """Leave the job, and its finished pieces, to others. An interruption costs it a try."""
    with suppress(ClaimLost), holding(key) as claim:
        job = claim.job
        if interrupted:
            job.interruptions = max(job.interruptions, claim.interruptions + 1)
        if job.interruptions >= settings.JOB_TRIES:
            message = (
                f"The work was interrupted {job.interruptions} times, perhaps for lack of memory "
                "or disk space. The server's log has the details."
            )
            jobs.end(job.pk, State.FAILED, message=message)
            return
        job.wants_help |= claim.pieces.filter(arrays=None).exists()
        claim.delete()
        job.state = State.RUNNING if job.claims.exists() else State.QUEUED
        job.served_at = timezone.now()
        job.save(update_fields=["interruptions", "wants_help", "state", "served_at"])


def vouch(key: UUID, seconds: float) -> float:
    """Note that the worker is alive and has spent so much more. Gives the job's total."""
    with suppress(ClaimLost), holding(key) as claim:
        Claim.objects.filter(pk=key).update(seen_at=Now())
        job = Job.objects.filter(pk=claim.job_id)
        job.update(seconds=F("seconds") + seconds)
        return job.values_list("seconds", flat=True).get()
    return 0


def drop_if_overtaken(key: UUID) -> None:
    deadline = timezone.now() - timedelta(seconds=settings.JOB_OVERTAKEN_SECONDS)
    with suppress(ClaimLost), holding(key) as claim:
        Job.objects.filter(pk=claim.job_id, overtaken_at__lt=deadline).delete()


def attend(queue: str) -> None:
    """Note that the queue has workers, for the pages that wait for it."""
    Job.objects.filter(queue=queue, state=State.QUEUED).update(seen_at=timezone.now())


def mark_sent(queue: str) -> None:
    Job.objects.filter(queue=queue, state=State.QUEUED, unsent=True).update(unsent=False)


def sweep(alive: Collection[UUID] = ()) -> None:
    """Free the jobs whose worker vanished with its supervisor."""
    silent_since = Now() - timedelta(seconds=settings.JOB_STRANDED_SECONDS)
    stranded = Claim.objects.filter(seen_at__lt=silent_since).exclude(pk__in=alive)
    for key in list(stranded.values_list("pk", flat=True)):
        give_back(key, interrupted=True)
