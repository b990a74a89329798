"""Keeps worker processes running for as long as the launcher does, and no longer."""

import logging
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from analyses import jobs
from logitweb.celery import app

logger = logging.getLogger(__name__)

QUEUES = (jobs.QUICK, jobs.QUICK, jobs.LONG)
WORKER_START_SECONDS = 120
READY = "ready"
RESTART_PAUSE = 1.0


class SupervisedWorker(threading.Thread):
    """The worker exits when its standard input closes, so even a killed launcher leaves none."""

    def __init__(self, queue: str) -> None:
        super().__init__(daemon=True)
        self.queue = queue
        self.ready = threading.Event()
        self._stopping = threading.Event()
        self._process = self._spawn()
        self.start()

    def _spawn(self) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [sys.executable, "-m", "logitweb", "worker", self.queue, "--supervised"],
            cwd=Path(__file__).resolve().parent.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            # Ctrl-C is for the launcher alone; workers would answer it with tracebacks.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def run(self) -> None:
        while True:
            with self._process as process:
                for line in process.stdout or ():
                    if line.strip() == READY:
                        self.ready.set()
            if self._stopping.wait(RESTART_PAUSE):
                return
            logger.warning(
                "A %s worker ended (%s). Starting another.", self.queue, process.returncode
            )
            self._process = self._spawn()

    def stop(self) -> None:
        self._stopping.set()
        while self.is_alive():
            self._process.kill()  # its job is safe in the database, and the sweep sends it again
            self.join(0.1)


def start_workers(stack: ExitStack) -> None:
    if not settings.REDIS_URL:
        # Made once here, because workers that start together would race to create them.
        with app.connection_for_write() as connection:
            for queue in set(QUEUES):
                app.amqp.queues[queue].bind(connection).declare()
    workers = []
    for queue in QUEUES:
        workers.append(SupervisedWorker(queue))
        stack.callback(workers[-1].stop)
    for _ in range(WORKER_START_SECONDS * 10):
        if all(worker.ready.wait(0.1) for worker in workers):
            return
    raise CommandError("The workers did not start. If REDIS_URL is set, is Redis running?")
