"""Workers that die, jobs that misbehave, and people who share the workers."""

import pytest

from tests.servers import has_ended, wait_for


def test_a_long_job_spreads_and_what_is_finished_outlives_its_workers(ask):
    job = ask("long", chunks=200, gate=10)
    # Each worker stops at the gate, so a second can only have come to help.
    wait_for(lambda: len({process for process, chunk in job.diary if chunk >= 10}) == 2)
    finished = job["progress"]
    for worker in job.workers:
        worker.kill()
    job.wait_to_show("try 2 of 3")
    job.open_gate()
    assert job.ends_right()
    assert finished > 0
    assert job.chunks.count(0) == 1
    assert job["interruptions"] == 1


def test_long_jobs_make_way_for_other_people_and_delay_nothing_else(site, ask):
    endless = [ask("long", chunks=100_000) for _ in range(3)]
    wait_for(lambda: all(job.diary for job in endless))
    others = [ask(queue, person=1) for queue in ("long", "background", "quick")]
    assert all(job.ends_right() for job in others)
    assert all(job["state"] in ("queued", "running") for job in endless)
    assert all(len(set(chunks := job.chunks)) == len(chunks) for job in endless)
    long, background, quick = (job.workers[0].nice() for job in others)
    assert long >= background >= quick
    assert long > quick or quick == 19


def test_a_job_that_always_crashes_fails_after_three_tries(ask):
    job = ask("quick", vice="crash")
    assert job.ending() == "failed"
    assert "interrupted 3 times" in job["shown"]
    assert job.chunks == [0, 0, 0]


def test_a_job_is_stopped_at_its_time_limit(ask):
    job = ask("brief", vice="freeze")
    assert job.ending() == "failed"
    assert "more than the limit of 1 minute" in job["shown"]
    assert job.chunks == [0]


def test_a_job_is_stopped_at_its_memory_limit(ask):
    job = ask("quick", vice="hoard")
    assert job.ending() == "failed"
    assert "more than the limit of 600 MB of memory" in job["shown"]
    assert job.chunks == [0]


def test_cancel_frees_a_worker_that_is_deep_in_compiled_code(ask):
    job = ask("quick", vice="freeze")
    worker, behind = job.worker_at(0), ask("quick")
    job.cancel()
    assert behind.ends_right()
    assert has_ended(worker)
    assert job["state"] == "cancelled"


@pytest.mark.parametrize("site", ["embedded"], indirect=True, scope="package")
def test_a_heavy_fit_that_was_overtaken_gives_up_its_worker(ask):
    job = ask("quick", vice="spin")
    job.worker_at(0)
    job.person.fetch(f"/probe/withdraw/{job.key}/")
    assert ask("quick").ends_right()
