"""Whose turn it is: first the person with the fewest workers, then the one served longest ago."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from analyses.jobs import PENDING, State
from analyses.models import Job
from analyses.models.jobs import Claim

HAS_ROOM = Q(state=State.QUEUED) | Q(state=State.RUNNING, wants_help=True)


@dataclass(frozen=True, order=True)
class Standing:
    """A job's place in its queue. The least comes first."""

    askers_workers: int
    asker_served: float
    workers: int
    served: float
    created: float
    job: UUID


def _standings(queue: str, leaving: Claim | None = None) -> list[Standing]:
    """Of the jobs that could use a worker, if the one with that claim were free."""
    pending = Job.objects.filter(queue=queue, state__in=PENDING).values(
        "pk", "asker", "lab", "state", "wants_help", "served_at", "created_at", "claims"
    )
    rows = {}
    workers: Counter[object] = Counter()  # both by job and by asker
    served: dict[object, float] = {}
    for row in pending:  # one for each claim
        key, asker = row["pk"], row["asker"] or row["lab"]
        rows[key] = row, asker
        served[key] = row["served_at"].timestamp() if row["served_at"] else 0
        served[asker] = max(served.get(asker, 0), served[key])
        if row["claims"] not in (None, leaving and leaving.pk):
            workers.update([key, asker])
    share = settings.JOB_QUEUES[queue].share
    return [
        Standing(
            workers[asker],
            served[asker],
            workers[key],
            served[key],
            row["created_at"].timestamp(),
            key,
        )
        for key, (row, asker) in rows.items()
        if row["state"] == State.QUEUED or row["wants_help"] or (leaving and key == leaving.job_id)
        if share is None or workers[asker] < share
    ]


def next_job(queue: str) -> UUID | None:
    standings = _standings(queue)
    return min(standings).job if standings else None


def should_make_way(claim: Claim) -> bool:
    """Changing jobs costs a refit, so a worker does not leave merely to even out a tie."""
    standings = _standings(claim.job.queue, claim)
    return any(
        other < mine and (other.askers_workers < mine.askers_workers or not other.workers)
        for mine in standings
        if mine.job == claim.job_id
        for other in standings
    )
