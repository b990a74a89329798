"""How a worker carries out chunked work: with progress, and for long jobs with other workers.

Functions cannot be sent between processes, so every worker on a long job runs it from the start.
At `map` they share out the chunks through the database. Whoever finds them all finished carries on,
and the others leave. A chunk depends only on its number, so who computed it makes no difference.
"""

import io
import time
from collections.abc import Callable, Sequence

import numpy as np
from django.conf import settings
from django.db.models import Max, Sum

from analyses import jobs
from analyses.models import Job
from analyses.models.jobs import Claim, Piece
from analyses.work import claims, turns
from logitcore import __version__
from logitcore.arrays import Floats
from logitcore.runner import Runner

PROGRESS_SECONDS = 0.2
PIECE_SECONDS = 0.4
TURN_PER_START = 4  # so that taking turns spends at most a fifth of the time on starting again
WORTH_HELP_SECONDS = 1.0


class StepAside(Exception):
    """The rest of the job is for other workers, or for later."""


class ReportingRunner(Runner):
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.started = self.reported = time.monotonic()

    def report(self, done: int, total: int) -> None:
        if time.monotonic() - self.reported > PROGRESS_SECONDS:
            self.reported = time.monotonic()
            if not Job.objects.filter(claims=self.claim).update(progress=done, total=total):
                raise claims.ClaimLost


class SharingRunner(ReportingRunner):
    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        self.calls = 0
        self.sharing = False
        self.in_chunks = 0.0  # seconds; the rest is what any worker must spend to get this far

    def map(self, work: Callable[[int], Floats], sizes: Sequence[int]) -> list[Floats]:
        if self.sharing:  # a chunk's own chunks stay with it
            return Runner().map(work, sizes)
        self.calls += 1
        self.sharing = True
        try:
            return self._share(work, Stage(self.claim, self.calls, sizes))
        finally:
            self.sharing = False

    def _share(self, work: Callable[[int], Floats], stage: "Stage") -> list[Floats]:
        start_up = time.monotonic() - self.started - self.in_chunks
        turn_ends = self.started + max(settings.JOB_TURN_SECONDS, (1 + TURN_PER_START) * start_up)
        with claims.holding(self.claim.pk):
            piece = stage.take(1)
        while piece:
            began = time.perf_counter()
            arrays = _packed([work(chunk) for chunk in range(piece.start, piece.stop)])
            seconds, count = time.perf_counter() - began, piece.stop - piece.start
            self.in_chunks += seconds
            pace = seconds / count
            leaving = (
                piece.stop < len(stage.sizes)
                and time.monotonic() > turn_ends
                and turns.should_make_way(self.claim)
            )
            with claims.holding(self.claim.pk):
                stage.store(piece, arrays)
                if not leaving:
                    count = min(max(int(PIECE_SECONDS / pace), 1), 4 * count)
                    piece = stage.take(count, int((WORTH_HELP_SECONDS + start_up) / pace))
            if leaving:
                raise StepAside
        return stage.results()


class Stage:
    """The pieces of one call of `map`. They are changed only while holding the claim."""

    def __init__(self, claim: Claim, call: int, sizes: Sequence[int]) -> None:
        self.claim, self.sizes, self.total = claim, sizes, sum(sizes)
        # With the release, so that an upgrade in mid-job never mixes two versions' numbers.
        self.name = f"{__version__} {call} {len(sizes)} {self.total}"
        self.job = Job.objects.filter(pk=claim.job_id)
        self.pieces = Piece.objects.filter(job=claim.job_id, stage=self.name)

    def take(self, count: int, worth_help: int | None = None) -> Piece | None:
        """A piece that was left unfinished, or else the next `count` chunks.

        Help is asked for if more than `worth_help` chunks are then left.
        """
        handed_out = self.pieces.aggregate(stop=Max("stop", default=0))["stop"]
        piece = self.pieces.filter(arrays=None, claim=None).first()
        if piece:
            self.pieces.filter(pk=piece.pk).update(claim=self.claim)
        elif handed_out < len(self.sizes):
            start, handed_out = handed_out, min(handed_out + count, len(self.sizes))
            piece = self.claim.pieces.create(
                lab_id=self.claim.lab_id,
                job_id=self.claim.job_id,
                stage=self.name,
                start=start,
                stop=handed_out,
                size=sum(self.sizes[start:handed_out]),
            )
        elif not self.pieces.filter(arrays=None).exists():
            return None  # the others may be at a later stage, whose call for help must stand
        left = len(self.sizes) - handed_out
        if not left or worth_help is not None:
            self.job.update(wants_help=left > (worth_help or 0))
        return piece

    def store(self, piece: Piece, arrays: bytes) -> None:
        self.pieces.filter(pk=piece.pk).update(arrays=arrays, claim=None)
        done = self.pieces.exclude(arrays=None).aggregate(size=Sum("size"))["size"]
        self.job.update(progress=done, total=self.total)

    def results(self) -> list[Floats]:
        if self.pieces.filter(arrays=None).exists():
            raise StepAside
        results = []
        for start, stop, arrays in self.pieces.order_by("start").values_list(
            "start", "stop", "arrays"
        ):
            file = io.BytesIO(arrays or b"")
            results += [np.load(file) for _ in range(start, stop)]
        if len(results) != len(self.sizes):  # the job has ended meanwhile
            raise claims.ClaimLost
        return results


def _packed(arrays: Sequence[Floats]) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array, allow_pickle=False)
    return file.getvalue()


def runner_for(claim: Claim) -> Runner:
    return (SharingRunner if claim.job.queue == jobs.LONG else ReportingRunner)(claim)
