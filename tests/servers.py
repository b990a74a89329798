"""Real processes for tests and benchmarks: Logitweb itself, Redis, PostgreSQL and Chromium."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
SETTINGS = ("REDIS_URL", "DATABASE_URL", "LOGITWEB_")


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name, extra_folders=()):
    path = os.pathsep.join([*map(str, extra_folders), os.environ["PATH"]])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _interrupt(process):
    process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
    return process.wait(30)


class Logitweb:
    def __init__(self, folder, command=MANAGE, **settings):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS)}
        self.environment = inherited | settings
        self.supervisors = []  # those started apart from the web server
        self.log = self.folder / "log.txt"

    def arguments(self, *arguments):
        return [*self.command, *arguments, "--data-dir", str(self.folder / "data")]

    def run(self, *arguments):
        return subprocess.run(
            self.arguments(*arguments), env=self.environment, capture_output=True, text=True
        )

    def start(self, *options):
        self.log.write_text("")
        self.process = self._launch("start", "--no-browser", "--port", str(self.port), *options)
        wait_for(lambda: "kept in" in self.output or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.output
        return self

    def start_worker(self, *queues):
        self.supervisors.append(self._launch("worker", *queues))
        return self.supervisors[-1]

    def _launch(self, *words):
        arguments = self.arguments(*words)
        with self.log.open("a") as log:
            return subprocess.Popen(
                arguments, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )

    @property
    def output(self):
        return self.log.read_text()

    @property
    def set_up_link(self):
        return wait_for(lambda: re.search(r"http://\S+/welcome/\S+", self.output))[0]

    def workers(self, queue=""):
        parents = [p for p in (self.process, *self.supervisors) if p.poll() is None]
        children = [child for p in parents for child in psutil.Process(p.pid).children()]
        alive = (child for child in children if not has_ended(child))
        return [child for child in alive if not queue or queue in child.cmdline()]

    def stop_workers(self):
        while self.supervisors:
            _interrupt(self.supervisors.pop())

    def stop(self):
        self.stop_workers()
        return _interrupt(self.process)

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


class Service:
    """A server that can be stopped, and started again on the same port."""

    def __init__(self, url, command, is_ready, stop=signal.SIGTERM, **options):
        self.url, self.command, self.is_ready = url, command, is_ready
        self.stop_signal, self.options = stop, options

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, **quiet, **self.options)
        wait_for(self.is_ready)
        return self

    def stop(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(60)

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


def redis_service():
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(f"redis://127.0.0.1:{port}/0", command, lambda: is_listening(port))


@contextmanager
def postgresql_service():
    # Debian keeps the server's programs off the PATH, and the server refuses to run as root.
    tools = Path(program("initdb", Path("/usr/lib/postgresql").glob("*/bin"))).parent
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "user": "nobody" if AS_ROOT else None}
        if AS_ROOT:
            shutil.chown(folder, "nobody")
        create = [tools / "initdb", "-D", folder, "-U", "lab", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run(create, check=True, capture_output=True, **options)
        command = [tools / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        ready = [tools / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        with Service(
            f"postgres://lab@127.0.0.1:{port}/postgres",
            [*command, "-F"],
            lambda: subprocess.run(ready).returncode == 0,
            signal.SIGINT,
            **options,
        ) as service:
            yield service


@contextmanager
def redis():
    with redis_service() as service:
        yield service.url


@contextmanager
def postgresql():
    with postgresql_service() as service:
        yield service.url


@contextmanager
def chromium():
    """The system's Chromium or Chrome if there is one, and otherwise Playwright's own."""
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip("Chromium is not installed: run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path)
