import signal
import time
from argparse import SUPPRESS
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from logitweb import supervisor, worker


class Command(BaseCommand):
    help = "Run and supervise Celery workers. `start` does this for you."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        names = ", ".join(settings.JOB_QUEUES)
        parser.add_argument("queues", nargs="*", help=f"any of {names}; the default is all")
        parser.add_argument("--check", action="store_true", help="ask if this host's are well")
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        queues = list(dict.fromkeys(options["queues"] or settings.JOB_QUEUES))
        if not set(queues) <= set(settings.JOB_QUEUES):
            raise CommandError(f"The queues are {', '.join(settings.JOB_QUEUES)}.")
        if options["child"]:
            worker.serve(queues[0])
        elif not options["check"]:
            self._supervise(queues)
        elif not supervisor.is_healthy():
            raise CommandError("No workers are running properly on this host.")

    def _supervise(self, queues: list[str]) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), supervisor.Supervisor(queues) as running:
            while not running.ready:
                time.sleep(0.1)
            self.stdout.write(f"Working on {', '.join(queues)} jobs (Ctrl-C stops it).")
            while running.is_alive():
                time.sleep(1)
