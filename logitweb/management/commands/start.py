import gc
import signal
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError
from filelock import FileLock, Timeout
from waitress.server import create_server

from labs import links
from labs.models import User
from logitcore.data.limits import MAX_FILE_BYTES
from logitweb.supervisor import start_workers
from logitweb.upgrades import upgrade

WEB_THREADS = 48  # most of them only wait for a job to finish
OPEN_CONNECTIONS = 400  # a browser keeps up to six


class Command(BaseCommand):
    help = "Run the web application with its workers. --data-dir DIR chooses where data is kept."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--no-browser", action="store_true")
        parser.add_argument("--no-workers", action="store_true", help="when they run elsewhere")

    def handle(self, *args: Any, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            try:
                stack.enter_context(FileLock(settings.DATA_DIR / "start.lock", blocking=False))
            except Timeout:
                raise CommandError(f"Logitweb is already running at {links.address()}") from None
            server = _listen(options["host"], options["port"])
            stack.callback(server.close)
            self._prepare_database()
            if not options["no_workers"]:
                start_workers(stack)
            links.remember_address(f"http://127.0.0.1:{server.effective_port}")
            self._announce(open_browser=not options["no_browser"])
            gc.freeze()  # so that collections do not walk every loaded library during a click
            server.run()

    def _prepare_database(self) -> None:
        try:
            if copy := upgrade():
                self.stdout.write(f"The database was upgraded. It was first copied to {copy}")
            call_command("clearsessions")
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {error}") from None

    def _announce(self, open_browser: bool) -> None:
        url = links.address()
        self.stdout.write(f"Logitweb is running at {url} (Ctrl-C stops it).")
        self.stdout.write(f"Your data is kept in {settings.DATA_DIR}")
        if not User.objects.exists():
            url = links.new_link(None)
            self.stdout.write(f"Open this one-time link to make your account and lab:\n\n  {url}\n")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _listen(host: str, port: int) -> Any:
    forwarded = {"x-forwarded-for", "x-forwarded-proto"}
    proxy: dict[str, Any] = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": forwarded,
    }
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=WEB_THREADS,
            connection_limit=OPEN_CONNECTIONS,
            max_request_body_size=2 * MAX_FILE_BYTES,
            **(proxy if settings.TRUSTED_PROXY else {}),
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(f"Cannot listen on port {port} ({error}). Try another --port.") from None
