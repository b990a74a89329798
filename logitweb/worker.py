"""One Celery worker process, from both sides of the pipes that join it to its supervisor.

The worker says on its standard output what it is doing. It exits when its standard input closes,
so even a killed supervisor leaves none behind.
"""

import os
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

import psutil
from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings

from logitweb.celery import app

PREFIX = "logitweb-worker:"
IDLE = "idle"


@dataclass
class Task:
    claim: UUID
    cpu_before: float
    vouched: float = field(default_factory=time.monotonic)
    lost: float | None = None  # when the claim was found to be gone


class Worker:
    def __init__(self, queue: str) -> None:
        self.ready = False
        self.task: Task | None = None
        self.changed_at = time.monotonic()  # when it last took or finished a task
        self.dismissed = False
        arguments = ["worker", queue, "--child", f"--settings={settings.SETTINGS_MODULE}"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "logitweb", *arguments],
            cwd=Path(__file__).resolve().parent.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C is for the supervisor alone. A new session would do that too, but Linux
            # shares time equally among sessions, whatever their niceness.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        with self.process:
            for line in self.process.stdout or ():
                if news := line.partition(PREFIX)[2].strip():
                    self.task = None if news == IDLE else Task(UUID(news), self.cpu_seconds)
                    self.ready, self.changed_at = True, time.monotonic()

    @property
    def ended(self) -> bool:
        return not self._listener.is_alive()

    @property
    def megabytes(self) -> float:
        return self._measure(lambda process: process.memory_info().rss / 10**6)

    @property
    def cpu_seconds(self) -> float:
        return self._measure(lambda process: process.cpu_times().user)

    def _measure(self, gauge: Callable[[psutil.Process], float]) -> float:
        try:
            process = psutil.Process(self.process.pid)
            # On Windows, a virtual environment's Python only launches the real one.
            return sum(map(gauge, [process, *process.children()] if os.name == "nt" else [process]))
        except psutil.Error:
            return 0

    def dismiss(self) -> None:
        """Only a kill reaches code that is deep in NumPy. Its job is safe in the database."""
        self.dismissed = True
        self.process.kill()
        self._listener.join(1)


def serve(queue: str) -> None:
    """The worker's own side."""
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    from analyses import tasks  # a supervisor has no need of the statistics

    tasks.warm_up()
    _lower_priority(settings.JOB_QUEUES[queue].niceness)
    worker_ready.connect(_announce, weak=False)
    tasks.occupied.connect(_announce)
    # Celery's warning about root is a warning about pickles, and we accept only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every view, which slows each start
    # The solo pool is the only one that also runs on Windows.
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=solo", f"--queues={queue}"),
            f"--hostname={queue}-{os.getpid()}@%h",
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


def _announce(claim: UUID | None = None, **_: object) -> None:
    print(PREFIX, claim or IDLE, flush=True)


def _lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        low = psutil.IDLE_PRIORITY_CLASS if niceness > 10 else psutil.BELOW_NORMAL_PRIORITY_CLASS
        psutil.Process().nice(low)


def _exit_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
