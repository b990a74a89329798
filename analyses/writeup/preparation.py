"""What was done to the data, as a methods section says it."""

from collections.abc import Callable, Iterator
from typing import assert_never

from analyses.writeup.facts import Facts
from logitcore.model.recodes import LEFT_OUT
from logitcore.model.syntax import label
from logitcore.preparation.steps import (
    Bin,
    Compute,
    DatePart,
    DropRows,
    DropValues,
    Filter,
    Pool,
    Rename,
    Reorder,
    Replace,
    Retype,
    RowStep,
)
from logitcore.wording import counted, every, exact, quoted

Naming = Callable[[str], str]
ReportedColumnStep = Retype | Replace | Compute | Bin | DatePart


def _sentence(step: RowStep | ReportedColumnStep, name: Naming) -> str:
    done = _on_rows(step, name) if isinstance(step, RowStep) else _on_column(step, name)
    return f"We {done}."


def _values(values: tuple[str, ...], joiner: str = "and") -> str:
    return every(map(quoted, values), joiner)


def _on_rows(step: RowStep, name: Naming) -> str:
    match step:
        case Filter():
            return f"kept only the rows in which {label(step.condition)}"
        case DropValues():
            return (
                f"excluded the rows in which {name(step.column)} was {_values(step.values, 'or')}"
            )
        case DropRows():
            return f"excluded {counted(len(set(step.rows)), 'row')} individually"
        case Pool():
            alike = f"the rows with the same {every(map(name, step.by))}" if step.by else "all rows"
            return (
                f"pooled {alike} into numbers of trials, and of trials in which "
                f"{name(step.column)} was {quoted(step.event)}"
            )
    assert_never(step)


def _on_column(step: ReportedColumnStep, name: Naming) -> str:
    match step:
        case Retype():
            return f"treated {name(step.column)} as a {step.to}"
        case Replace():
            becomes = quoted(step.to) if step.to else "missing"
            return f"recoded {_values(step.values)} in {name(step.column)} as {becomes}"
        case Compute():
            return f"calculated {name(step.name)} as {label(step.expression)}"
        case Bin():
            return (
                f"derived {name(step.name)} by dividing {name(step.column)} into classes at "
                f"{every(map(exact, step.breaks))}"
            )
        case DatePart():
            part = step.part.replace("_of_", " of the ")
            return f"derived {name(step.name)} as the {part} of {name(step.column)}"
    assert_never(step)


def preparation(facts: Facts) -> Iterator[str]:
    for step in facts.study.steps:
        if not isinstance(step, Rename | Reorder):  # which no reader needs to hear of
            yield _sentence(step, facts.name)
    for column in facts.spec.predictor_columns:
        for level, target in facts.spec.recodes.get(column, {}).items():
            if target != LEFT_OUT:
                yield f"We merged {quoted(level)} with {quoted(target)} in {facts.name(column)}."
    if reasons := [_reason(facts, r["reason"], r["count"]) for r in facts.rows("rows_left_out")]:
        overlap = " (a row could have more than one of these reasons)" * (len(reasons) > 1)
        yield f"We left out of the model {every(reasons)}{overlap}."


def _reason(facts: Facts, reason: str, count: int) -> str:
    reason = reason.removesuffix(" (your choice)").replace("there are no", "there were no")
    for column in sorted(facts.spec.columns, key=len, reverse=True):
        if reason.startswith(f"{column} is "):
            reason = f"{facts.name(column)} was {reason.removeprefix(f'{column} is ')}"
            break
    return f"{counted(count, 'row')} in which {reason}"
