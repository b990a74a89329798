"""Gathers a run's stored results for a page or an export, asking for those that are missing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet
from pydantic import BaseModel

from analyses import jobs
from analyses.models import Job, Run
from analyses.study import Study
from logitcore.document import Document, Notice, Offer
from logitcore.model.spec import Spec
from logitcore.results import OVERVIEW, TABS, spec_for

KIND = "results"
CHECKUP = "checkup"


class Question(BaseModel):
    part: str  # a tab, or an offer of slow work
    spec: Spec


def _question(run: Run, part: str) -> Question:
    return Question(part=part, spec=spec_for(part, run.spec))


def find(run: Run, part: str) -> QuerySet[Job]:
    return jobs.find(KIND, _question(run, part), run.lab_id, run.version)


def ask(run: Run, part: str, asker: int | None = None, automatic: bool = False) -> Job:
    queue = jobs.QUICK if part in TABS else jobs.LONG
    if automatic or part == CHECKUP:
        queue = jobs.BACKGROUND
    return jobs.request(KIND, _question(run, part), run.lab_id, run.version, queue, asker)


def document_of(job: Job) -> Document:
    return Document.model_validate_json(job.result or "{}")


@dataclass
class Results:
    tabs: dict[str, Job] = field(default_factory=dict)
    offers: dict[str, Job] = field(default_factory=dict)
    checkup: Job | None = None  # for the verdict under the tabs

    @property
    def parts(self) -> dict[str, Job]:
        return self.tabs | self.offers

    @property
    def awaited(self) -> dict[str, Job]:
        return {part: job for part, job in self.parts.items() if job.pending}

    @property
    def pending(self) -> set[Job]:
        return {job for job in (*self.parts.values(), self.checkup) if job and job.pending}

    @property
    def unfinished(self) -> Job | None:
        """The first tab that has no results to show."""
        return next((job for job in self.tabs.values() if job.state != Job.State.DONE), None)

    @property
    def failures(self) -> dict[str, str]:
        """Why, by tab."""
        return {
            tab: f"The {TABS[tab]} tab has no results. {job.message or 'It was cancelled.'}"
            for tab, job in self.tabs.items()
            if not job.pending and job.state != Job.State.DONE
        }

    @property
    def stage(self) -> str:
        """Changes whenever there is more to redraw than a progress bar or the verdict."""
        return "-".join("pending" if job.pending else job.state for job in self.parts.values())

    @cached_property
    def tab_document(self) -> Document:
        return sum_of(self.tabs.values(), Document())

    @property
    def document(self) -> Document:
        document = sum_of(self.offers.values(), self.tab_document)
        if self.failures and document.sections:
            gaps = (Notice(id=f"no_{t}", level="caution", text=x) for t, x in self.failures.items())
            document |= Document(
                sections={OVERVIEW.name: [*document.sections[OVERVIEW.name], *gaps]}
            )
        return document

    @cached_property
    def verdict(self) -> Notice | None:
        blocks = document_of(self.checkup).blocks if self.checkup else []
        return next((b for b in blocks if isinstance(b, Notice) and b.id == "verdict"), None)


def sum_of(finished: Iterable[Job], document: Document) -> Document:
    for job in finished:
        document |= document_of(job)
    return document


def gather(run: Run, tabs: Iterable[str], patience: float = 0, asker: int | None = None) -> Results:
    """Wait up to `patience` seconds for the tabs and their offers, so that quick results need no
    second ask. The check-up is asked for only when the tabs are done, so it never delays them."""
    deadline = time.monotonic() + patience
    results = _look(run, tabs, asker)
    while (soon := [job for job in results.awaited.values() if job.queue != jobs.LONG]) and (
        jobs.wait_for_any(soon, deadline - time.monotonic())
    ):
        results = _look(run, tabs, asker)
    return results


def _look(run: Run, tabs: Iterable[str], asker: int | None) -> Results:
    if not run.spec.outcome.chosen:
        return Results()
    results = Results({tab: ask(run, tab, asker) for tab in tabs})
    if not results.unfinished:
        results.checkup = results.tabs.get(CHECKUP) or ask(run, CHECKUP, asker)
    for offer in results.tab_document.blocks:
        if isinstance(offer, Offer):
            job = (
                ask(run, offer.id, asker, True) if offer.automatic else find(run, offer.id).first()
            )
            results.offers |= {offer.id: job} if job else {}
    return results


def study_of(run: Run, document: Document) -> Study:
    version = run.version
    return Study(
        title=run.analysis.title,
        file_name=version.upload.name,
        original=version.upload.read,
        load_as_read=(version.as_read or version).load,
        spec=run.spec,
        document=document,
        reading=version.reading,
        steps=version.steps,
        credit=version.dataset.credit,
        row_counts=version.overview.row_counts,
    )
