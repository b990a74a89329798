"""What a worker does."""

import gc
import logging
import time

from celery import shared_task
from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

from analyses import examples, jobs
from analyses.models import Job
from logitcore.data.reading import read_table
from logitcore.errors import Refusal
from logitcore.results import SECTIONS, compute
from logitcore.runner import Runner
from logitcore.sections.context import Context

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.2
WATCH_SECONDS = 4

_running: set[Job] = set()


class ClaimLost(Exception):
    """The job was cancelled, or given to another worker."""


@shared_task(name=jobs.TASK)
def run_job(key: str) -> None:
    job = jobs.claim(key)
    if job is None:
        return
    _running.add(job)
    try:
        jobs.finish(job, import_string(settings.JOB_KINDS[job.kind])(job, JobRunner(job)))
    except Refusal as refusal:
        jobs.refuse(job, refusal)
    except ClaimLost:
        pass
    except MemoryError:
        jobs.fail(job, "There was not enough memory. Try fewer predictors or rows.")
    except Exception:
        logger.exception("Job %s failed", job.pk)
        jobs.fail(job, "The computation failed. The server's log has the details.")
    finally:
        _running.discard(job)


class JobRunner(Runner):
    def __init__(self, job: Job) -> None:
        self.job, self.reported = job, time.monotonic()

    def report(self, done: int, total: int) -> None:
        if time.monotonic() - self.reported > PROGRESS_SECONDS:
            self.reported = time.monotonic()
            if not jobs.show_life(self.job, progress=done, total=total):
                raise ClaimLost


def warm_up() -> None:
    """Pay for imports and first calls before the first click, not during it."""
    example = examples.EXAMPLES["lobsters"]
    table = read_table(example.read())
    compute(Context(table, example.spec(table.columns)), SECTIONS)
    gc.freeze()  # or collections that walk all of SciPy would stall a click now and then


def keep_watch() -> None:
    """Beside each worker: vouch for its job, and rescue the jobs of workers that died."""
    while True:
        time.sleep(WATCH_SECONDS)
        try:
            close_old_connections()
            for job in list(_running):
                jobs.show_life(job)
            jobs.sweep()
        except Exception as error:
            logger.warning("Could not check on the jobs: %s", error)
