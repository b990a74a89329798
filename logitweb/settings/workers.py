"""Jobs, their broker and their workers. docs/jobs.md explains the limits."""

import os
from dataclasses import dataclass

import psutil
from django.core.exceptions import ImproperlyConfigured

from logitweb.settings.folder import DATA_DIR

# What carries out each kind of job. It is imported only by workers.
JOB_KINDS = {
    "results": "analyses.computing.perform",
    "version": "analyses.versions.perform",
    "explore": "analyses.exploring.perform",
    "predictions": "analyses.predictions.perform",
    "export": "reports.exporting.perform",
}


@dataclass(frozen=True)
class Queue:
    standing: int  # workers that are kept even when idle
    most: int  # workers on one host
    share: int | None  # workers that one person may occupy
    niceness: int
    minutes: float  # for one job
    jobs: int  # unfinished, for one person


def _limit(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number from 1 up, not {text!r}.")
    return int(text)


JOB_QUEUES = {
    "quick": Queue(
        standing=2,
        most=_limit("LOGITWEB_QUICK_WORKERS", 4),
        share=2,
        niceness=0,
        minutes=_limit("LOGITWEB_QUICK_MINUTES", 15),
        jobs=_limit("LOGITWEB_QUICK_JOBS", 100),
    ),
    "background": Queue(
        standing=1,
        most=_limit("LOGITWEB_BACKGROUND_WORKERS", 3),
        share=2,
        niceness=8,
        minutes=_limit("LOGITWEB_BACKGROUND_MINUTES", 30),
        jobs=_limit("LOGITWEB_BACKGROUND_JOBS", 50),
    ),
    "long": Queue(
        standing=0,
        most=_limit("LOGITWEB_LONG_WORKERS", min(os.cpu_count() or 1, 4)),
        share=None,
        niceness=16,
        minutes=_limit("LOGITWEB_LONG_MINUTES", 720),
        jobs=_limit("LOGITWEB_LONG_JOBS", 4),
    ),
}
JOB_MEMORY_MB = _limit("LOGITWEB_JOB_MEMORY_MB", psutil.virtual_memory().total // 2 // 10**6)
JOB_TRIES = 3

JOB_BEAT_SECONDS = 1.0  # how often a supervisor vouches for its jobs and sweeps up others'
JOB_UNATTENDED_SECONDS = 6.0  # without that, until the page says so
JOB_STRANDED_SECONDS = 15.0  # and until the job goes to another worker
JOB_OVERTAKEN_SECONDS = 2.0  # until a running job that nobody waits for is stopped
JOB_TURN_SECONDS = 3.0  # the least that a long job runs before it makes way
WORKER_IDLE_SECONDS = 60.0  # until a worker that was added is let go

REDIS_URL = os.environ.get("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL or f"embedded+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A click must not hang on the broker. A supervisor calls again for whatever is left waiting.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0} | (
    {"socket_connect_timeout": 1, "socket_timeout": 2}
    if REDIS_URL
    else {"connect_args": {"timeout": 2}}
)
CELERY_TASK_PUBLISH_RETRY = False
CELERY_DB_REUSE_MAX = 1000  # tasks; a new connection to PostgreSQL costs as much as a small fit
CELERY_TASK_IGNORE_RESULT = True
# It touches none of our tasks, but Celery warns at each lost connection until it is set.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
