"""Gathers a run's stored results for a page or an export, asking for those that are missing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from analyses import jobs
from analyses.models import Job, Run
from logitcore.document import Document, Offer

POLL_SECONDS = 0.008


@dataclass
class Results:
    tabs: list[Job] = field(default_factory=list)
    offers: dict[str, Job] = field(default_factory=dict)

    @property
    def jobs(self) -> list[Job]:
        return [*self.tabs, *self.offers.values()]

    @property
    def pending(self) -> list[Job]:
        return [job for job in self.jobs if job.pending]

    @property
    def unfinished(self) -> Job | None:
        """The first tab that has no results to show."""
        return next((job for job in self.tabs if job.state != Job.State.DONE), None)

    @property
    def stage(self) -> str:
        """Changes whenever there is more to redraw than a progress bar."""
        return "-".join("pending" if job.pending else job.state for job in self.jobs)

    @property
    def document(self) -> Document:
        document = Document()
        for job in self.jobs:
            document |= job.document
        return document


def gather(run: Run, tabs: Iterable[str], patience: float = 0) -> Results:
    """Wait up to `patience` seconds for pending jobs, so that quick results need no second ask."""
    deadline = time.monotonic() + patience
    results = _look(run, tabs)
    while results.pending and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        keys = [job.pk for job in results.pending]
        if Job.objects.filter(pk__in=keys, state__in=jobs.PENDING).count() < len(keys):
            results = _look(run, tabs)
    return results


def _look(run: Run, tabs: Iterable[str]) -> Results:
    if not run.spec.outcome.chosen:
        return Results()
    dataset, spec = run.analysis.dataset, run.spec
    results = Results([jobs.request(dataset, tab, spec) for tab in tabs])
    for offer in results.document.blocks:
        if isinstance(offer, Offer):
            if offer.automatic:
                results.offers[offer.id] = jobs.request(dataset, offer.id, spec)
            elif job := jobs.find(dataset, offer.id, spec).first():
                results.offers[offer.id] = job
    return results
