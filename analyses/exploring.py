"""The jobs that look at a table without a model."""

from collections.abc import Iterable
from uuid import UUID

from pydantic import BaseModel

from analyses import jobs
from analyses.models import Job, Version
from analyses.versions import queue_for
from labs.models import User
from logitcore.document import Block, Document
from logitcore.model.spec import Spec
from logitcore.runner import Runner

KIND = "explore"
PATIENCE = 1.5


class Question(BaseModel):
    """One of these."""

    proportions: Spec | None = None
    correlations_without: tuple[str, ...] | None = None
    changes_since: UUID | None = None


def answer(version: Version, question: Question, asker: User) -> Job:
    job = jobs.request(KIND, question, version.lab_id, version, queue_for(version), asker.pk)
    jobs.wait_for_any([job], PATIENCE)
    job.refresh_from_db()
    return job


def perform(job: Job, runner: Runner) -> str:
    # Here, so that the web process never loads statsmodels.
    from logitcore.sections import exploring
    from logitcore.sections.context import Context
    from logitcore.sections.data_changes import data_changes

    assert job.version
    question = Question.model_validate_json(job.question)
    blocks: Iterable[Block]
    if spec := question.proportions:
        blocks = exploring.observed_proportions(Context(job.version.load(spec.columns), spec))
    elif question.changes_since:
        old = Version.objects.get(pk=question.changes_since)
        blocks = data_changes(old.load(), job.version.load())
    else:
        numbers = [column.name for column in job.version.overview.columns if column.is_number]
        table = job.version.load(numbers)
        blocks = exploring.correlations(table, question.correlations_without or ())
    return Document(sections={KIND: list(blocks)}).model_dump_json()
