"""Jobs, their broker and their workers."""

import os

from logitweb.settings.folder import DATA_DIR

# What carries out each kind of job. It is imported only by workers.
JOB_KINDS = {
    "results": "analyses.computing.perform",
    "version": "analyses.versions.perform",
    "predictions": "analyses.predictions.perform",
    "export": "reports.work.perform",
}

REDIS_URL = os.environ.get("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL or f"embedded+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # a click must not hang on the broker; the sweep sends it later
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
