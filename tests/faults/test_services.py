"""The broker, the database and Logitweb itself going away and coming back."""

import signal
import sqlite3
from contextlib import closing, contextmanager
from urllib.error import HTTPError

import pytest
from redis import Redis

from tests.servers import has_ended, wait_for

on_a_server = pytest.mark.parametrize("site", ["server"], indirect=True, scope="package")


@contextmanager
def broker_down(site):
    if site.redis:
        site.redis.stop()
        try:
            yield
        finally:
            site.redis.start()
    else:
        with closing(sqlite3.connect(site.folder / "data/broker.sqlite3", timeout=30)) as broker:
            broker.execute("BEGIN EXCLUSIVE")
            yield


def lose_messages(site):
    if site.redis:
        Redis.from_url(site.redis.url).flushall()
    else:
        with closing(sqlite3.connect(site.folder / "data/broker.sqlite3")) as broker, broker:
            broker.execute("DELETE FROM kombu_message")


def test_messages_delivered_twice_do_nothing_twice(site, ask):
    job = ask("long", gate=0)
    job.worker_at(0)
    for _ in range(5):
        assert "true" in job.person.fetch("/probe/call/long/")
    job.open_gate()
    assert job.ends_right()
    assert job.chunks == list(range(8))


def test_a_job_whose_message_was_flushed_away_is_done(site, ask):
    (worker,) = wait_for(lambda: site.workers("quick"))
    assert ask("quick").ends_right()
    worker.kill()  # so that the message waits, while the next worker starts
    job = ask("quick")
    lose_messages(site)
    assert job.ends_right()
    assert job.chunks == list(range(8))


def test_a_click_while_the_broker_is_down_is_explained_and_then_answered(site, ask):
    assert ask("quick").ends_right()
    running, person = ask("long", gate=4), site.people[1]
    running.worker_at(4)
    person.open()
    person.wait_to_see("What the model says")
    with broker_down(site):
        person.tick("light")
        person.wait_to_see("The queue that calls the workers is not answering")
        running.open_gate()
        assert running.ends_right()
    person.wait_to_see("What the model says")
    assert running.chunks == list(range(8))


@on_a_server
def test_jobs_survive_a_restart_of_the_database(site, ask):
    shared, alone, waiting = ask("long", gate=4), ask("quick", gate=4), ask("quick")
    shared.worker_at(4), alone.worker_at(4)
    site.postgresql.stop()
    shared.open_gate()  # this one finds the database gone; the other, only its connection
    wait_for(lambda: "lost the database" in site.output)
    with pytest.raises(HTTPError):
        site.people[0].fetch("")
    site.postgresql.start()
    alone.open_gate()
    assert all(job.ends_right() for job in (shared, alone, waiting))
    assert shared.chunks.count(0) == 1


@on_a_server
def test_stopped_workers_hand_their_jobs_back_and_the_page_says_so(site, ask):
    job = ask("quick", gate=4)
    job.worker_at(4)
    assert site.run("worker", "--check").returncode == 0
    site.stop_workers()
    assert (job["state"], job["interruptions"]) == ("queued", 0)
    assert "No workers are running" in site.run("worker", "--check").stderr
    job.wait_to_show("No worker is answering")
    job.open_gate()
    site.start_worker()
    assert job.ends_right()


def test_everything_killed_and_started_again(site, ask):
    shared, alone, waiting = ask("long", gate=4), ask("quick", gate=4), ask("quick")
    shared.worker_at(4), alone.worker_at(4)
    workers = site.workers()
    for process in (site.process, *site.supervisors):
        process.kill()
        process.wait()
    wait_for(lambda: all(map(has_ended, workers)))
    if site.redis:
        site.redis.stop(signal.SIGKILL)
        site.postgresql.stop(signal.SIGQUIT)  # its own way to crash, children and all
        site.redis.start(), site.postgresql.start()
    shared.open_gate(), alone.open_gate()
    site.start_all()
    assert all(job.ends_right() for job in (shared, alone, waiting))
    assert shared.chunks.count(0) == waiting.chunks.count(0) == 1
