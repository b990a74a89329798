"""Every change to a job's state. The row is the truth, and Celery carries only its id.

Each change is one conditional update, so a message delivered twice, or a worker that wakes up
after its job was cancelled or given to another, changes nothing.
"""

import hashlib
import json
import logging
import uuid
from datetime import timedelta
from typing import Any

from celery import signature
from django.db.models import F, QuerySet
from django.utils import timezone

from analyses.models import Dataset, Job
from logitcore.document import Document
from logitcore.errors import Refusal
from logitcore.model.editing import pruned
from logitcore.model.spec import Spec
from logitcore.results import OFFERS, TABS

logger = logging.getLogger(__name__)

QUICK, LONG = "quick", "long"  # separate queues, so that a bootstrap never delays a click
TASK = "analyses.run_job"
MAX_ATTEMPTS = 3
STRANDED_AFTER = timedelta(seconds=20)

State = Job.State
PENDING = (State.QUEUED, State.RUNNING)


def _question(part: str, spec: Spec) -> tuple[str, Spec]:
    spec = pruned(spec)
    if part not in TABS:
        # Slow work is not redone for a change of display.
        spec = spec.replace(view=spec.view.model_dump(include=set(OFFERS[part].views)))
    text = json.dumps([part, spec.model_dump()], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest(), spec


def find(dataset: Dataset, part: str, spec: Spec) -> QuerySet[Job]:
    return Job.objects.filter(dataset=dataset, question=_question(part, spec)[0])


def request(dataset: Dataset, part: str, spec: Spec) -> Job:
    """The job for this question, queued now if nobody has asked it before."""
    question, asked = _question(part, spec)
    job, created = Job.objects.get_or_create(
        dataset=dataset,
        question=question,
        defaults={
            "lab_id": dataset.lab_id,
            "part": part,
            "spec_json": asked.model_dump_json(),
            "seen_at": timezone.now(),
        },
    )
    if created:
        _send(job)
    return job


def _send(job: Job) -> None:
    try:
        signature(TASK, args=(str(job.pk),)).apply_async(queue=QUICK if job.part in TABS else LONG)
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


def withdraw(dataset: Dataset, part: str, spec: Spec) -> None:
    """Forget a question that was overtaken before it started. Asking again queues it again."""
    find(dataset, part, spec).filter(state=State.QUEUED).delete()


def claim(key: str) -> Job | None:
    mine = uuid.uuid4()
    waiting = Job.objects.filter(pk=key, state=State.QUEUED)
    _change(waiting, state=State.RUNNING, claim=mine, attempts=F("attempts") + 1, progress=0)
    return Job.objects.filter(pk=key, claim=mine).select_related("dataset").first()


def _claimed(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, claim=job.claim, state=State.RUNNING)


def show_life(job: Job, **progress: int) -> bool:
    """False once the job is no longer this worker's."""
    return _change(_claimed(job), **progress)


def finish(job: Job, document: Document) -> None:
    _change(_claimed(job), state=State.DONE, document_json=document.model_dump_json())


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
    for job in stranded.only("part"):
        if _change(stranded.filter(pk=job.pk), state=State.QUEUED, claim=None):
            _send(job)
