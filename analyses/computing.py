"""The job that computes one part of a run's results."""

from analyses.models import Job
from analyses.results import CHECKUP, Question
from logitcore.results import SECTIONS, compute
from logitcore.runner import Runner
from logitcore.sections.context import Context

WHOLE_TABLE = (CHECKUP, "compare")  # parts that look at columns outside the model


def perform(job: Job, runner: Runner) -> str:
    assert job.version
    question = Question.model_validate_json(job.question)
    part, spec = question.part, question.spec
    sections = [section for section in SECTIONS if part in (section.tab, *section.offers)]
    whole = any(section.tab in WHOLE_TABLE for section in sections)
    table = job.version.load(None if whole else spec.columns)
    return compute(Context(table, spec, accepted=[part], runner=runner), sections).model_dump_json()
