"""Every change to a job's state. The row is the truth, and Celery carries only its id.

Each change is one conditional update, so a message delivered twice, or a worker that wakes up
after its job was cancelled or given to another, changes nothing.
"""

import hashlib
import json
import logging
import time
import uuid
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from celery import signature
from django.db.models import F, QuerySet
from django.utils import timezone
from pydantic import BaseModel

from analyses.models import Job, Version
from logitcore.errors import Refusal

logger = logging.getLogger(__name__)

QUICK, LONG = "quick", "long"  # separate queues, so that a bootstrap never delays a click
BACKGROUND = QUICK  # check-ups, large uploads and exports
TASK = "analyses.run_job"
MAX_ATTEMPTS = 3
STRANDED_AFTER = timedelta(seconds=20)
POLL_SECONDS = 0.008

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
    """The job for this question, queued now if nobody has asked it before."""
    job, created = Job.objects.get_or_create(
        lab_id=lab_id,
        digest=_digest(kind, question, version),
        defaults={
            "kind": kind,
            "version": version,
            "question": question.model_dump_json(),
            "queue": queue,
            "asker_id": asker,
            "seen_at": timezone.now(),
        },
    )
    if created:
        _send(job)
    return job


def wait_for_any(pending: Collection[Job], seconds: float) -> bool:
    """Whether one of them has ended within that time."""
    deadline = time.monotonic() + seconds
    unfinished = Job.objects.filter(pk__in=[job.pk for job in pending], state__in=PENDING)
    while unfinished.count() == len(pending):
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _send(job: Job) -> None:
    try:
        signature(TASK, args=(str(job.pk),)).apply_async(queue=job.queue)
    except Exception:
        logger.warning(
            "The broker did not take job %s. The sweep will send it.", job.pk, exc_info=True
        )


def _change(jobs: QuerySet[Job], **fields: Any) -> bool:
    return bool(jobs.update(seen_at=timezone.now(), **fields))


def retry(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=(State.FAILED, State.CANCELLED))
    if _change(stopped, state=State.QUEUED, attempts=0, progress=0, message=""):
        _send(job)


def cancel(job: Job) -> None:
    _change(Job.objects.filter(pk=job.pk, state__in=PENDING), state=State.CANCELLED, claim=None)


def withdraw(overtaken: QuerySet[Job]) -> None:
    """Forget a question that was overtaken before it started. Asking again queues it again."""
    overtaken.filter(state=State.QUEUED).delete()


def claim(key: str) -> Job | None:
    mine = uuid.uuid4()
    waiting = Job.objects.filter(pk=key, state=State.QUEUED)
    _change(waiting, state=State.RUNNING, claim=mine, attempts=F("attempts") + 1, progress=0)
    return Job.objects.filter(pk=key, claim=mine).select_related("version").first()


def _claimed(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, claim=job.claim, state=State.RUNNING)


def show_life(job: Job, **progress: int) -> bool:
    """False once the job is no longer this worker's."""
    return _change(_claimed(job), **progress)


def finish(job: Job, result: str) -> None:
    _change(_claimed(job), state=State.DONE, result=result, file=job.file.name or "")


def refuse(job: Job, refusal: Refusal) -> None:
    _change(_claimed(job), state=State.REFUSED, message=refusal.message, control=refusal.control)


def fail(job: Job, message: str) -> None:
    _change(_claimed(job), state=State.FAILED, message=message)


def sweep() -> None:
    """Send again the jobs whose message was lost or whose worker died."""
    stranded = Job.objects.filter(state__in=PENDING, seen_at__lt=timezone.now() - STRANDED_AFTER)
    _change(
        stranded.filter(state=State.RUNNING, attempts__gte=MAX_ATTEMPTS),
        state=State.FAILED,
        message=f"The work was interrupted {MAX_ATTEMPTS} times, perhaps for lack of memory.",
    )
    for job in stranded.only("queue"):
        if _change(stranded.filter(pk=job.pk), state=State.QUEUED, claim=None):
            _send(job)
