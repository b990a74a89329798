from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from analyses import computing, jobs, library, results
from analyses.models import Job


@pytest.fixture
def sent(monkeypatch):
    """Holds messages back from the worker."""
    messages = []
    monkeypatch.setattr(jobs, "_send", messages.append)
    return messages


@pytest.fixture
def job(run, sent):
    return results.ask(run, "summary")


def state():
    return Job.objects.get().state


def strand():
    Job.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    jobs.sweep()


def test_a_question_is_computed_once_whoever_asks(run, job, sent, start):
    twin = start("trays.csv", "cbind(sprouted, sown-sprouted) ~ light+warmth")
    assert results.ask(twin, "summary") == job
    assert len(sent) == 1


def test_a_change_of_display_keeps_the_bootstrap(run, sent):
    redrawn = run.spec.replace(view={"forest_scale": "ratio"})
    reseeded = run.spec.replace(bootstrap={"seed": 2})
    first, second, third = (
        results.ask(library.add_run(run.analysis, run.author, spec, run.version), "bootstrap")
        for spec in (run.spec, redrawn, reseeded)
    )
    assert first == second != third


def test_a_message_delivered_twice_is_claimed_once(job):
    assert jobs.claim(job.pk)
    assert jobs.claim(job.pk) is None


def test_a_cancelled_job_cannot_be_finished_by_its_worker(job):
    claimed = jobs.claim(job.pk)
    jobs.cancel(job)
    assert not jobs.show_life(claimed)
    jobs.finish(claimed, "")
    assert state() == "cancelled"


def test_a_stranded_job_goes_to_another_worker_and_the_first_loses_it(job, sent):
    first = jobs.claim(job.pk)
    jobs.sweep()
    assert state() == "running"
    strand()
    second = jobs.claim(job.pk)
    jobs.fail(first, "too late")
    jobs.finish(second, "")
    assert (state(), len(sent)) == ("done", 2)


def test_a_job_that_keeps_killing_workers_fails(job):
    for _ in range(jobs.MAX_ATTEMPTS):
        assert jobs.claim(job.pk)
        strand()
    assert state() == "failed"


def test_a_crash_is_reported_without_its_traceback_and_can_be_retried(run, owner, monkeypatch):
    page = reverse("workbench", args=[run.pk, "summary"])
    with monkeypatch.context() as patch:
        patch.setattr(computing, "compute", lambda *_: 1 / 0)
        owner.get(page)
    failed = owner.get(page).text
    assert "The computation failed" in failed
    assert "Try again" in failed
    assert "ZeroDivision" not in failed
    assert "What the model says" in owner.post(page + "job/", {"part": "summary"}).text
