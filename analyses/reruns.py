"""Carrying an analysis over to another version of its data."""

from analyses import library
from analyses.models import Analysis, Run, Version
from labs.models import User
from logitcore.errors import Refusal
from logitcore.model.changes import with_renamed_columns
from logitcore.model.spec import Spec
from logitcore.preparation.steps import Rename, Replace, Steps
from logitcore.wording import listed, quoted


def rerun(analysis: Analysis, author: User, version: Version) -> Run:
    assert analysis.latest
    spec, old, columns = analysis.latest.spec, analysis.latest.version, version.overview.by_name
    if version.steps[: len(old.steps)] == old.steps:
        spec = _following(spec, version.steps[len(old.steps) :])
    else:
        named = {column.origin: name for name, column in columns.items() if column.origin}
        spec = with_renamed_columns(
            spec, {c.name: named[c.origin] for c in old.overview.columns if c.origin in named}
        )

    def has(name: str, level: str) -> bool:
        return name in columns and level in columns[name].levels

    lost = [name for name in spec.columns if name not in columns] or [
        f"the level {quoted(level)} of {name}, which it merges or leaves out"
        for name in spec.predictor_columns
        for pair in spec.recodes.get(name, {}).items()
        for level in pair
        if level and not has(name, level)
    ]
    if lost:
        problem = f"{quoted(analysis.title)} was not rerun: the data no longer have {listed(lost)}."
        raise Refusal(problem, "file")
    references = {name: level for name, level in spec.references.items() if has(name, level)}
    spec = spec.replace(references=references, view=spec.view.replace(without=()))
    return library.add_run(analysis, author, spec, version, change="reran it on newer data")


def _following(spec: Spec, steps: Steps) -> Spec:
    """Under the names that further steps give to its columns, reference levels and event."""
    for step in steps:
        if isinstance(step, Rename):
            spec = with_renamed_columns(spec, {step.column: step.name})
        elif isinstance(step, Replace) and step.to:
            if spec.references.get(step.column) in step.values:
                spec = spec.replace(references=spec.references | {step.column: step.to})
            if spec.outcome.columns == (step.column,) and spec.outcome.event in step.values:
                spec = spec.replace(outcome=spec.outcome.replace(event=step.to))
    return spec.replace(before=None)
