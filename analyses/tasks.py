"""What a worker does."""

import errno
import gc
import logging

from celery import shared_task
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.dispatch import Signal
from django.utils.module_loading import import_string

from analyses import computing, examples, jobs, results
from analyses.jobs import State
from analyses.models.jobs import Claim
from analyses.work import claims
from analyses.work.runners import StepAside, runner_for
from logitcore.data.reading import read_table
from logitcore.errors import Refusal
from logitcore.results import SECTIONS, compute
from logitcore.sections.context import Context

logger = logging.getLogger(__name__)

DATABASE_TROUBLE = (OperationalError, InterfaceError)
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)

occupied = Signal()  # with `claim`, the key of the one now being worked on or None


@shared_task(name=jobs.TASK)
def work(queue: str) -> None:
    """Carry out the queue's jobs until none is waiting."""
    try:
        while claim := claims.take(queue):
            occupied.send(None, claim=claim.pk)
            _carry_out(claim)
            occupied.send(None, claim=None)
    except DATABASE_TROUBLE as error:
        logger.warning("The database is not answering, so %s jobs wait: %s", queue, error)
        connection.close()
    finally:
        occupied.send(None, claim=None)  # a claim that is left over goes stale, and is swept up


def _carry_out(claim: Claim) -> None:
    job = claim.job
    if job.kind != results.KIND:
        computing.forget_fit()
    try:
        result = import_string(settings.JOB_KINDS[job.kind])(job, runner_for(claim))
        if not claims.end(claim.pk, State.DONE, result=result, file=job.file.name or ""):
            job.file.delete(save=False)
    except Refusal as refusal:
        claims.end(claim.pk, State.REFUSED, message=refusal.message, control=refusal.control)
    except (StepAside, claims.ClaimLost):
        claims.give_back(claim.pk)
    except DATABASE_TROUBLE as error:
        logger.warning("Job %s lost the database: %s", job.pk, error)
        connection.close()
        claims.give_back(claim.pk, interrupted=True)
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        claims.end(claim.pk, State.FAILED, message=_in_words(error))


def _in_words(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There was not enough memory. Try fewer predictors or rows."
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return "The disk is full, so the result could not be saved. Make room, and try again."
    return "The computation failed. The server's log has the details."


def warm_up() -> None:
    """Pay for imports and first calls before the first click, not during it."""
    example = examples.EXAMPLES["lobsters"]
    table = read_table(example.read())
    compute(Context(table, example.spec(table.columns)), SECTIONS)
    gc.freeze()  # or collections that walk all of SciPy would stall a click now and then
