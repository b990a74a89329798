"""Exports as jobs. A file is made once for what it shows, and kept for a little while."""

from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from django.core.files.base import ContentFile
from django.utils import timezone
from pydantic import BaseModel, TypeAdapter

from analyses import jobs
from analyses.exports import FORMATS
from analyses.models import Job, Run, Version
from analyses.models.base import store
from analyses.render.clean_csv import write_csv
from analyses.render.paper import WRITERS
from analyses.results import study_of
from logitcore.results import TABS
from logitcore.runner import Runner
from reports.errors import Declined
from reports.layout import paper_of
from reports.models import EXPORT, Report
from reports.quoting import finished

KEPT_FOR = timedelta(hours=1)
GONE = "It was deleted before its file could be made."


class OfRun(BaseModel):
    of: Literal["run"] = "run"
    suffix: str
    analysis: UUID  # whose deletion takes the file with it
    run: UUID
    title: str
    done: list[str]  # the tabs and the slow work that it includes

    def write(self, job: Job) -> bytes:
        if not (run := Run.objects.filter(pk=self.run).first()):
            raise Declined(GONE)
        return FORMATS[self.suffix](study_of(run, finished(run, TABS, job.asker_id).document))


class OfReport(BaseModel):
    of: Literal["report"] = "report"
    suffix: str
    report: UUID
    changed_at: datetime
    shared_versions: list[UUID] | None = None  # for a guest

    def write(self, job: Job) -> bytes:
        if not (report := Report.objects.filter(pk=self.report).first()):
            raise Declined(GONE)
        return WRITERS[f".{self.suffix}"](paper_of(report, self.shared_versions))


class OfData(BaseModel):
    of: Literal["data"] = "data"
    suffix: Literal["csv"] = "csv"
    report: UUID
    version: UUID

    def write(self, job: Job) -> bytes:
        if not (version := Version.objects.filter(pk=self.version).first()):
            raise Declined(GONE)
        return write_csv(version.load())


Question = OfRun | OfReport | OfData


def ask(question: Question, lab_id: UUID, asker: int | None) -> Job:
    exports = Job.objects.filter(lab_id=lab_id, kind=EXPORT).exclude(state__in=jobs.PENDING)
    exports.filter(seen_at__lt=timezone.now() - KEPT_FOR).delete()
    return jobs.request(EXPORT, question, lab_id, queue=jobs.BACKGROUND, asker=asker)


def perform(job: Job, runner: Runner) -> str:
    question: Question = TypeAdapter(Question).validate_json(job.question)
    store(job.file, f"export.{question.suffix}", ContentFile(question.write(job)))
    return ""
