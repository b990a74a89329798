"""The job that computes one part of a run's results."""

from analyses.models import Job, Version
from analyses.results import CHECKUP, Question
from logitcore.fitting.fit import Fit
from logitcore.model.spec import Spec
from logitcore.results import SECTIONS, compute, spec_for_fit
from logitcore.runner import Runner
from logitcore.sections.context import Context

WHOLE_TABLE = (CHECKUP, "compare")  # parts that look at columns outside the model

# A worker's next job is often another tab of the same model. It keeps one fit, for memory's sake.
_latest: dict[tuple[str | None, str, bool], Fit] = {}


def perform(job: Job, runner: Runner) -> str:
    assert job.version
    question = Question.model_validate_json(job.question)
    part, spec = question.part, question.spec
    sections = [section for section in SECTIONS if part in (section.tab, *section.offers)]
    fit = _fit(job.version, spec, any(section.tab in WHOLE_TABLE for section in sections))
    context = Context(fit.design.table, spec, accepted=[part], runner=runner).with_fit(fit)
    return compute(context, sections).model_dump_json()


def forget_fit() -> None:
    _latest.clear()


def _fit(version: Version, spec: Spec, whole_table: bool) -> Fit:
    spec = spec_for_fit(spec)
    key = version.table.name, spec.model_dump_json(), whole_table
    if key not in _latest:
        forget_fit()
        _latest[key] = Context(version.load(None if whole_table else spec.columns), spec).fit
    return _latest[key]
