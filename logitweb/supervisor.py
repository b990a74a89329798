"""Keeps pools of workers running for as long as the launcher does, and no longer."""

import logging
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection

from analyses import jobs
from analyses.models import Job
from analyses.work import claims
from logitweb.celery import app
from logitweb.pool import Pool

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.2
WORKER_START_SECONDS = 120
PULSE_SECONDS = 10


class Supervisor(threading.Thread):
    def __init__(self, queues: Iterable[str]) -> None:
        super().__init__(daemon=True)
        self.pools = [Pool(queue) for queue in queues]
        self._stopping = threading.Event()
        self._beat_at = self._pulse_at = 0.0
        self._trouble = ""

    def __enter__(self) -> "Supervisor":
        if not settings.REDIS_URL:
            # Made once here, because workers that start together would race to create them.
            with app.connection_for_write() as broker:
                for queue in settings.JOB_QUEUES:
                    app.amqp.queues[queue].bind(broker).declare()
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self.join(10)
        for pool in self.pools:
            pool.stop()
        _pulse().unlink(missing_ok=True)
        with suppress(DatabaseError):  # then they go stale, and are swept up
            for pool in self.pools:
                pool.give_jobs_back()

    @property
    def ready(self) -> bool:
        return all(pool.ready for pool in self.pools)

    def run(self) -> None:
        while True:
            try:
                self._tick()
                self._trouble = ""
            except Exception as error:
                if str(error) != self._trouble:
                    expected = isinstance(error, DatabaseError | OSError)
                    logger.warning("Could not check on the jobs: %s", error, exc_info=not expected)
                self._trouble = str(error)
                connection.close()
                # Other hosts could not vouch for their jobs either: let them, before a sweep.
                self._beat_at = time.monotonic() + settings.JOB_BEAT_SECONDS
            if self._stopping.wait(TICK_SECONDS):
                return

    def _tick(self) -> None:
        for pool in self.pools:
            pool.keep_workers()
        pending = Job.objects.filter(state__in=jobs.PENDING)
        wanted = set(pending.values_list("queue", flat=True).distinct())
        for pool in self.pools:
            pool.watch_jobs()
            pool.grow(pool.queue in wanted)
        now = time.monotonic()
        if wanted and now - self._beat_at >= settings.JOB_BEAT_SECONDS:
            self._beat_at = now
            claims.sweep(alive=[task.claim for pool in self.pools for _, task in pool.busy])
            for pool in self.pools:
                if pool.queue in wanted:
                    pool.call_idle_workers()
        if self.ready and now - self._pulse_at >= PULSE_SECONDS:
            self._pulse_at = now
            _pulse().touch()


def _pulse() -> Path:
    return settings.DATA_DIR / f"workers-on-{socket.gethostname()}"


def is_healthy() -> bool:
    """Whether a supervisor on this host has lately had its workers and reached the database."""
    return _pulse().exists() and time.time() - _pulse().stat().st_mtime < 3 * PULSE_SECONDS


def start_workers(stack: ExitStack) -> None:
    supervisor = stack.enter_context(Supervisor(settings.JOB_QUEUES))
    deadline = time.monotonic() + WORKER_START_SECONDS
    while not supervisor.ready:
        if time.monotonic() > deadline:
            raise CommandError("The workers did not start. If REDIS_URL is set, is Redis running?")
        time.sleep(0.05)
