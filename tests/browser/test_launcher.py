import sqlite3
from contextlib import closing
from urllib.request import urlopen

import psutil
from playwright.sync_api import expect

from tests.browser.person import Person
from tests.servers import Logitweb, has_ended, wait_for


def test_the_default_is_private_and_ctrl_c_leaves_nothing(tmp_path):
    with Logitweb(tmp_path) as site:
        with urlopen(f"{site.url}/healthz") as response:
            assert response.status == 200
        sockets = psutil.Process(site.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        assert (tmp_path / "data/secret-key").stat().st_mode & 0o077 == 0
        with closing(sqlite3.connect(tmp_path / "data/logitweb.sqlite3")) as database:
            assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert site.run("signin_link").stdout.startswith(f"{site.url}/welcome/")
        assert f"already running at {site.url}" in site.run("start", "--port", "0").stderr
        clash = Logitweb(tmp_path / "other").run("start", "--port", str(site.port))
        assert "Try another --port" in clash.stderr
        workers = site.workers()
        assert len(workers) == 3
        assert site.stop() == 0
    assert all(map(has_ended, workers))
    assert "Traceback" not in site.output


def test_dead_workers_are_replaced_and_a_killed_launcher_leaves_none(tmp_path, browser):
    with Logitweb(tmp_path) as site:
        person = Person(browser, site.url)
        person.set_up(site.set_up_link)
        for worker in site.workers():
            worker.kill()
        person.press("Lobster survival")
        # R's odds ratio for 5 mm.
        expect(person.block("effects")).to_contain_text(
            "2.66 (95% CI 1.94 to 3.81)", timeout=60_000
        )
        workers = site.workers()
        site.process.kill()
        wait_for(lambda: all(map(has_ended, workers)), 20)
