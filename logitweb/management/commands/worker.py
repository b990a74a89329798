import os
import sys
import threading
import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.core.management import BaseCommand, CommandParser

from analyses import jobs, tasks
from logitweb.celery import app
from logitweb.supervisor import READY


class Command(BaseCommand):
    help = "Run one Celery worker. `start` does this for you."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=[jobs.QUICK, jobs.LONG])
        parser.add_argument("--supervised", action="store_true", help="exit when stdin closes")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["supervised"]:
            threading.Thread(target=_exit_with_launcher, daemon=True).start()
        tasks.warm_up()
        threading.Thread(target=tasks.keep_watch, daemon=True).start()
        worker_ready.connect(lambda **_: print(READY, flush=True), weak=False)
        # Celery's warning about root is a warning about pickles, and we accept only JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        # The solo pool is the only one that also runs on Windows.
        app.worker_main(
            [
                *("--quiet", "worker", "--pool=solo", f"--queues={options['queue']}"),
                f"--hostname={options['queue']}-{os.getpid()}@%h",
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )


def _exit_with_launcher() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
