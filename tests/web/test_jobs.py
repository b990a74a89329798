import errno
from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone
from pydantic import BaseModel

from analyses import computing, jobs, library, results, tasks, versions
from analyses.jobs import BACKGROUND, LONG, QUICK, State
from analyses.models import Job
from analyses.models.jobs import Claim
from analyses.work import claims, turns


class Numbered(BaseModel):
    number: int


@pytest.fixture
def sent(monkeypatch):
    """Holds messages back from the worker."""
    messages = []
    monkeypatch.setattr(jobs, "call_worker", messages.append)
    return messages


@pytest.fixture
def job(run, sent):
    return results.ask(run, "summary")


@pytest.fixture
def ask(lab, sent):
    numbers = count()

    def request(person, queue=LONG, number=None):
        question = Numbered(number=next(numbers) if number is None else number)
        return jobs.request(versions.KIND, question, lab.pk, None, queue, person and person.user.pk)

    return request


def fresh(job):
    return Job.objects.get(pk=job.pk)


def a_while_ago():
    return timezone.now() - timedelta(minutes=1)


def strand():
    Claim.objects.update(seen_at=a_while_ago())
    claims.sweep()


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


def test_a_job_is_claimed_once(job):
    assert claims.take(QUICK).job == job
    assert claims.take(QUICK) is None


def test_a_job_cancelled_and_asked_again_cannot_be_finished_by_its_first_worker(job):
    first = claims.take(QUICK)
    jobs.cancel(job)
    assert not claims.end(first.pk, State.DONE)
    jobs.retry(job)
    claims.take(QUICK)
    assert not claims.end(first.pk, State.DONE)
    assert fresh(job).state == "running"


def test_a_cancelled_job_leaves_no_file(job, monkeypatch):
    def save_too_late(mine, runner):
        mine.file.save("late.txt", ContentFile(b"late"), save=False)
        names.append(mine.file.name)
        jobs.cancel(mine)
        return ""

    names = []
    monkeypatch.setattr(computing, "perform", save_too_late)
    tasks.work(QUICK)
    assert not job.file.storage.exists(names[0])


def test_a_stranded_job_goes_to_another_worker_and_the_first_loses_it(job):
    first = claims.take(QUICK)
    claims.sweep()
    assert fresh(job).state == "running"
    strand()
    assert "try 2 of 3" in fresh(job).trouble
    second = claims.take(QUICK)
    assert not claims.end(first.pk, State.FAILED)
    assert claims.end(second.pk, State.DONE)


def test_workers_that_die_together_cost_one_try(ask, owner, settings):
    job = ask(owner)
    for _ in range(settings.JOB_TRIES):
        assert fresh(job).pending
        Job.objects.update(wants_help=True)
        assert all(claims.take(LONG) for _ in range(4))
        strand()
    assert fresh(job).state == "failed"


def test_a_supervisor_that_wakes_from_sleep_keeps_its_jobs(job):
    claim = claims.take(QUICK)
    Claim.objects.update(seen_at=a_while_ago())
    claims.sweep(alive=[claim.pk])
    assert claims.end(claim.pk, State.DONE)


@pytest.mark.parametrize("wanted_again", [False, True])
def test_an_overtaken_fit_is_stopped_unless_someone_waits_for_it(run, job, wanted_again):
    claim = claims.take(QUICK)
    jobs.withdraw(results.find(run, "summary"))
    claims.drop_if_overtaken(claim.pk)
    assert fresh(job).state == "running"
    Job.objects.exclude(overtaken_at=None).update(overtaken_at=a_while_ago())
    if wanted_again:
        results.ask(run, "summary")
    claims.drop_if_overtaken(claim.pk)
    assert claims.end(claim.pk, State.DONE) == wanted_again


@pytest.mark.parametrize("queue", [QUICK, BACKGROUND, LONG])
@pytest.mark.parametrize("named", [True, False])
def test_nobody_can_queue_unbounded_work(ask, owner, viewer, settings, queue, named):
    limits = replace(settings.JOB_QUEUES[queue], jobs=2)
    settings.JOB_QUEUES = settings.JOB_QUEUES | {queue: limits}
    person = owner if named else None
    first, _, third = (ask(person, queue, number) for number in range(3))
    assert "as one person may (2)" in third.message
    jobs.retry(third)
    assert not fresh(third).pending
    assert ask(viewer, queue, 3).pending
    jobs.cancel(first)
    assert ask(person, queue, 2).pending
    jobs.retry(first)
    assert not fresh(first).pending


def test_people_take_turns_however_many_jobs_each_has(ask, owner, viewer):
    mine, theirs = [ask(owner) for _ in range(3)], ask(viewer)
    served = []
    for _ in range(8):
        claim = claims.take(LONG)
        served.append(claim.job)
        assert turns.should_make_way(claim)
        claims.give_back(claim.pk)
    assert served[::2] == [*mine, mine[0]]
    assert served[1::2] == [theirs] * 4


def test_workers_settle_into_fair_shares(ask, owner, viewer):
    ask(owner)
    Job.objects.update(wants_help=True)
    held = [claims.take(LONG) for _ in range(3)]
    assert not any(map(turns.should_make_way, held))
    newcomer = ask(viewer)
    assert turns.should_make_way(held[0])
    claims.give_back(held[0].pk)
    held[0] = claims.take(LONG)
    assert held[0].job == newcomer
    Job.objects.update(wants_help=True)
    assert not any(map(turns.should_make_way, held))


def test_one_person_cannot_occupy_every_quick_worker(ask, owner, viewer):
    for _ in range(5):
        ask(owner, QUICK)
    assert [bool(claims.take(QUICK)) for _ in range(3)] == [True, True, False]
    theirs = ask(viewer, QUICK)
    assert claims.take(QUICK).job == theirs


def test_a_full_disk_is_named(job, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(computing, "perform", fill)
    tasks.work(QUICK)
    assert "The disk is full" in fresh(job).message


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
