"""Keeps worker processes running for as long as the launcher does, and no longer."""

import logging
import subprocess
import sys
import threading
from pathlib import Path

logger = logging.getLogger(__name__)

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
