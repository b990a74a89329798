"""The Compose file as Compose reads it, and its commands as plain processes. No image is built."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from zipfile import ZipFile

import pytest
import yaml

from tests.server.visitor import Visitor
from tests.servers import ROOT, Logitweb, program, redis, wait_for

WORKERS = ("quick-worker", "long-worker")
PRINT_VARIABLES_READ = """
import os
get = type(os.environ).__getitem__
type(os.environ).__getitem__ = lambda self, name: print(name) or get(self, name)
import logitweb.settings.site
"""


def config(**variables):
    environment = {"PATH": os.environ["PATH"]} | variables
    with tempfile.NamedTemporaryFile() as empty:  # in place of the checkout's own .env
        command = [program("docker-compose"), "--env-file", empty.name, "config"]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    result = config(POSTGRES_PASSWORD="any/thing@all")
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_there_is_no_default_password_and_only_the_web_is_published(services):
    assert "choose a password" in config().stderr
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert all("127.0.0.1" in str(port) for port in services["web"]["ports"])
    assert all("healthcheck" in service and service["volumes"] for service in services.values())
    for name in WORKERS:
        assert services[name]["depends_on"]["web"]["condition"] == "service_healthy"
    assert "\nUSER logitweb\n" in (ROOT / "Dockerfile").read_text()


def test_every_variable_is_documented_and_reaches_the_containers(services):
    environment = os.environ | {"LOGITWEB_URL": "https://logit.example.org"}
    command = [sys.executable, "-c", PRINT_VARIABLES_READ]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment)
    read = set(re.findall(r"LOGITWEB_\w+", printed.decode()))
    assert read == set(re.findall(r"LOGITWEB_\w+", (ROOT / "docs/deploying.md").read_text()))
    for name in ("web", *WORKERS):
        passed = {each for each in services[name]["environment"] if each.startswith("LOGITWEB_")}
        assert passed == read - {"LOGITWEB_DATA_DIR"}


def contents(backup):
    with ZipFile(backup) as archive:
        return {name: sorted(archive.read(name).split(b"\n")) for name in archive.namelist()}


def succeed(site, *arguments):
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr


def test_a_laptops_work_moves_to_the_server_and_back(services, postgresql, tmp_path):
    def machine(name, **settings):
        (tmp_path / name).mkdir()
        return Logitweb(tmp_path / name, **settings)

    with ExitStack() as stack:
        laptop = machine("laptop").start("--no-workers")
        stack.callback(laptop.stop)
        owner = Visitor(laptop)
        owner.set_up(laptop)
        analysis = owner.send(f"{owner.lab}examples/lobsters/", {}).headers["Location"]
        succeed(laptop, "backup", tmp_path / "laptop.zip")

        # Each process has a data folder of its own, as if on another machine.
        settings = {name: value or "" for name, value in services["web"]["environment"].items()} | {
            "DATABASE_URL": postgresql,
            "REDIS_URL": stack.enter_context(redis()),
            "LOGITWEB_FILES_DIR": str(tmp_path / "shared"),
        }
        web = machine("web", **settings)
        verb, *options = services["web"]["command"]
        assert verb == "start"
        stack.callback(web.start(*options, "--host", "127.0.0.1").stop)
        _, _, *probe = services["web"]["healthcheck"]["test"]
        probe[-1] = probe[-1].replace(":8000", f":{web.port}")
        subprocess.run([sys.executable, *probe], check=True)

        succeed(web, "restore", tmp_path / "laptop.zip")
        succeed(web, "backup", tmp_path / "server.zip")
        assert contents(tmp_path / "server.zip") == contents(tmp_path / "laptop.zip")

        workers = {name: machine(name, **settings) for name in WORKERS}
        for name, worker in workers.items():
            verb, *queues = services[name]["command"]
            assert verb == "worker"
            stack.enter_context(process := worker.start_worker(*queues))
            stack.callback(process.terminate)
        owner = Visitor(web)
        owner.sign_in()
        # R's interval for the odds ratio of 5 mm.
        wait_for(lambda: "(95% CI 1.94 to 3.81)" in owner.follow(analysis).text)
        for name, worker in workers.items():
            _, _, *probe = services[name]["healthcheck"]["test"]
            wait_for(lambda: worker.run(*probe).returncode == 0)  # noqa: B023
        succeed(web, "backup", tmp_path / "busy.zip")

        succeed(laptop, "restore", tmp_path / "busy.zip", "--replace")
        succeed(laptop, "backup", tmp_path / "back.zip")
        assert contents(tmp_path / "back.zip") == contents(tmp_path / "busy.zip")
