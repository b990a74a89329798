"""Long work gives the same numbers however it is shared out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyses import computing, jobs, library, results, tasks
from analyses.jobs import LONG
from analyses.models import Job
from analyses.models.jobs import Piece
from analyses.work import claims, runners, turns
from logitcore.document import Document
from logitcore.methods import bootstrap
from logitcore.runner import Runner

pytestmark = pytest.mark.usefixtures("no_messages")


@pytest.fixture
def no_messages(monkeypatch):
    monkeypatch.setattr(jobs, "call_worker", lambda queue: True)


@pytest.mark.parametrize(
    ("predictors", "part"),
    [
        ("light + warmth", "bootstrap"),
        ("warmth + (1 | light)", "test"),
        ("light + warmth", "cross_validate"),
    ],
)
def test_a_job_passed_from_worker_to_worker_ends_as_if_one_had_done_it(
    start, monkeypatch, settings, predictors, part
):
    monkeypatch.setattr(bootstrap, "CHUNK_CELLS", 300)
    run = start("trays.csv", f"cbind(sprouted, sown - sprouted) ~ {predictors}")
    spec = run.spec.replace(bootstrap={"replicates": 39})
    job = results.ask(library.add_run(run.analysis, run.author, spec, run.version), part)
    alone = Document.model_validate_json(computing.perform(job, Runner()))

    starts = []
    settings.JOB_TURN_SECONDS = 0
    monkeypatch.setattr(runners, "TURN_PER_START", -1)
    monkeypatch.setattr(turns, "should_make_way", lambda claim: not starts.append(claim))
    tasks.work(LONG)
    job.refresh_from_db()
    assert len(starts) > 1
    assert results.document_of(job).sections == alone.sections
    assert not Piece.objects.exists()


class Killed(BaseException):
    pass


def analysis(runner, before_chunk=lambda: None):
    def first(chunk):
        before_chunk()
        inner = runner.map(lambda i: np.full(2, chunk + i / 4), [1, 1])
        return np.stack(inner)

    def second(chunk):
        before_chunk()
        return np.arange(chunk) * total

    total = np.sum(runner.map(first, [3] * 7))
    return [array.tolist() for array in runner.map(second, [1] * 6)]


def test_any_pattern_of_deaths_and_helpers_gives_the_same_arrays(run):
    """At each chunk a worker may die, or a helper may join and get as far as it can."""

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(["work", "die", "help"]), max_size=12))
    def check(events):
        def before_chunk():
            event = events.pop() if events else "work"
            if event == "die":
                raise Killed
            if event == "help":
                Job.objects.update(wants_help=True)
                serve()

        def serve():
            if not (claim := claims.take(LONG)):
                return False
            try:
                answer = analysis(runners.runner_for(claim), before_chunk)
                answers.extend([answer] * claims.end(claim.pk, jobs.State.DONE))
            except (Killed, runners.StepAside, claims.ClaimLost):
                claims.give_back(claim.pk)
            return True

        answers = []
        Job.objects.all().delete()
        results.ask(run, "bootstrap")
        while serve():
            pass
        assert answers == [analysis(Runner())]

    check()
