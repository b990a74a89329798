"""Asking for work, and calling it off. `analyses.work` has the workers' side.

The row is the truth. A Celery message says only that a queue has work, and the worker that gets it
takes whichever job's turn it is, so a message that is lost or delivered twice does no harm.
"""

import hashlib
import json
import logging
import time
import uuid
from collections.abc import Collection
from typing import Any

from celery import signature
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel

from analyses.models import Job, Version
from analyses.models.jobs import Claim, Piece

logger = logging.getLogger(__name__)

QUICK = "quick"  # what someone has just clicked on
BACKGROUND = "background"  # check-ups, brief simulations, large uploads and exports
LONG = "long"  # slow work behind a button, which is shared among workers
TASK = "analyses.work"
FIRST_POLL_SECONDS, SLOWEST_POLL_SECONDS = 0.008, 0.1

State = Job.State
PENDING = (State.QUEUED, State.RUNNING)


def _digest(kind: str, question: BaseModel, version: Version | None) -> str:
    asked = [kind, question.model_dump(mode="json"), version and str(version.pk)]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


def find(
    kind: str, question: BaseModel, lab_id: uuid.UUID, version: Version | None = None
) -> QuerySet[Job]:
    return Job.objects.filter(lab_id=lab_id, digest=_digest(kind, question, version))


def request(
    kind: str,
    question: BaseModel,
    lab_id: uuid.UUID,
    version: Version | None = None,
    queue: str = QUICK,
    asker: int | None = None,
) -> Job:
    """The job for this question, queued now if nobody has asked it before.

    If the asker has too many unfinished, it has failed and says so, until it is asked with room.
    """
    identity = {"lab_id": lab_id, "digest": _digest(kind, question, version)}
    job = Job.objects.filter(**identity).first()
    if job is None:
        asked = {"kind": kind, "version": version, "question": question.model_dump_json()}
        job, _ = Job.objects.get_or_create(
            **identity, defaults=asked | _admission(lab_id, queue, asker)
        )
        if job.pending:
            call_worker(queue)
    elif job.turned_away:
        _queue_again(job, asker)
    elif job.overtaken_at:
        Job.objects.filter(pk=job.pk).update(overtaken_at=None)
    return job


def _admission(lab_id: uuid.UUID, queue: str, asker: int | None) -> dict[str, Any]:
    theirs = Job.objects.filter(queue=queue, state__in=PENDING, asker=asker)
    most = settings.JOB_QUEUES[queue].jobs
    full = (theirs if asker else theirs.filter(lab_id=lab_id)).count() >= most
    message = (
        f"You have as many unfinished computations of this kind as one person may ({most}). "
        "Try again when one has ended."
    )
    return {
        "queue": queue,
        "asker_id": asker,
        "state": State.FAILED if full else State.QUEUED,
        "turned_away": full,
        "message": message if full else "",
    }


def _queue_again(job: Job, asker: int | None) -> None:
    fields = _admission(job.lab_id, job.queue, asker)
    fields |= {"interruptions": 0, "seconds": 0, "progress": 0, "total": 0}
    fields |= {"seen_at": timezone.now(), "overtaken_at": None}
    if Job.objects.filter(pk=job.pk, state__in=(State.FAILED, State.CANCELLED)).update(**fields):
        vars(job).update(fields)
        if job.pending:
            call_worker(job.queue)


def call_worker(queue: str) -> bool:
    """Whether the broker took the message. If not, the waiting jobs are marked, for their pages."""
    try:
        signature(TASK, args=(queue,)).apply_async(queue=queue)
    except Exception as error:
        if Job.objects.filter(queue=queue, state=State.QUEUED, unsent=False).update(unsent=True):
            logger.warning("The broker is not answering, so %s jobs wait: %s", queue, error)
        return False
    return True


def wait_for_any(pending: Collection[Job], seconds: float) -> bool:
    """Whether one of them has ended within that time."""
    started = time.monotonic()
    unfinished = Job.objects.filter(pk__in=[job.pk for job in pending], state__in=PENDING)
    while unfinished.count() == len(pending):
        waited = time.monotonic() - started
        if waited >= seconds:
            return False
        # Ever less often, or a roomful of people waiting would keep a core busy with asking.
        pause = min(max(waited / 3, FIRST_POLL_SECONDS), SLOWEST_POLL_SECONDS)
        time.sleep(min(pause, seconds - waited))
    return True


def retry(job: Job) -> None:
    _queue_again(job, job.asker_id)


def cancel(job: Job) -> None:
    end(job.pk, State.CANCELLED)


@transaction.atomic
def end(key: uuid.UUID, state: State, **fields: str) -> None:
    """Every worker on the job loses its claim."""
    unfinished = Job.objects.filter(pk=key, state__in=PENDING)
    if unfinished.update(state=state, wants_help=False, overtaken_at=None, **fields):
        Piece.objects.filter(job=key).only("pk").delete()
        Claim.objects.filter(job=key).delete()


def withdraw(overtaken: QuerySet[Job]) -> None:
    """Forget a question that was overtaken. Asking again queues it again.

    One that is running has a few seconds to finish, or to be asked for by someone else.
    """
    unfinished = overtaken.filter(state__in=PENDING)
    if unfinished.exists():
        with transaction.atomic():
            unfinished.update(overtaken_at=timezone.now())  # which locks out a worker taking it
            overtaken.filter(state=State.QUEUED).delete()
