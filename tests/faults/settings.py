"""The real settings with short waits, few workers, and jobs that misbehave on request."""

from dataclasses import replace

from logitweb.settings.site import *  # noqa: F403
from logitweb.settings.workers import JOB_KINDS, JOB_QUEUES

ROOT_URLCONF = "tests.faults.probe"
JOB_KINDS = JOB_KINDS | {"scripted": "tests.faults.scripted.perform"}
JOB_QUEUES = {
    "quick": replace(JOB_QUEUES["quick"], standing=1, most=1),
    "background": replace(JOB_QUEUES["background"], standing=0, most=1, niceness=1),
    "long": replace(JOB_QUEUES["long"], most=2, niceness=2),
    "brief": replace(JOB_QUEUES["quick"], standing=0, most=1, minutes=0.01),
}
JOB_MEMORY_MB = 600
JOB_BEAT_SECONDS = 0.3
JOB_UNATTENDED_SECONDS = 1.5
JOB_STRANDED_SECONDS = 4
JOB_TURN_SECONDS = 0.3
