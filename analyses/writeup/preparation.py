"""What was done to the data, as a methods section says it."""

import re
from collections.abc import Callable, Iterator
from typing import assert_never

from analyses.writeup.facts import Facts
from logitcore.data.dates import ISO
from logitcore.model.recodes import LEFT_OUT
from logitcore.model.syntax import Call, Expression, Name, Operation, Text, label
from logitcore.preparation.describing import rows_lost, written_breaks
from logitcore.preparation.grammar import parse_step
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
from logitcore.wording import counted, every, quoted

Naming = Callable[[str], str]
ReportedColumnStep = Retype | Replace | Compute | Bin | DatePart
_RELATIONS = {"==": "was", "%in%": "was", "!=": "was not", "<": "<", ">": ">", "<=": "≤", ">=": "≥"}


def _sentence(step: RowStep | ReportedColumnStep, name: Naming, effect: str) -> str:
    done = _on_rows(step, name) if isinstance(step, RowStep) else _on_column(step, name)
    return f"We {done}, which {effect}." if effect else f"We {done}."


def _values(values: tuple[str, ...], joiner: str = "and") -> str:
    return every(map(quoted, values), joiner)


def _in_words(expression: Expression, name: Naming) -> str:
    """Arithmetic keeps its signs, and the rest loses R's."""
    match expression:
        case Operation(("&" | "|" as joiner, *_), parts):
            return (" and " if joiner == "&" else " or ").join(_in_words(p, name) for p in parts)
        case Call("", (inside,)):
            return f"({_in_words(inside, name)})"
        case Operation(("!",), (Call("is.na", (inside,)),)):
            return f"{_in_words(inside, name)} was not missing"
        case Operation(("!",), (inside,)):
            return f"it was not true that {_in_words(inside, name)}"
        case Call("is.na", (inside,)):
            return f"{_in_words(inside, name)} was missing"
        case Operation(("%in%",), (left, Call("c", members))):
            choices = every((_in_words(member, name) for member in members), "or")
            return f"{_in_words(left, name)} was {choices}"
        case Operation((operator,), (left, right)) if operator in _RELATIONS:
            return f"{_in_words(left, name)} {_RELATIONS[operator]} {_in_words(right, name)}"
        case Name(column):
            return name(column)
        case Text(value):
            return value if re.fullmatch(ISO, value) else quoted(value)
    return label(str(expression))


def _on_rows(step: RowStep, name: Naming) -> str:
    match step:
        case Filter():
            return f"kept only the rows in which {_in_words(parse_step(step.condition), name)}"
        case DropValues():
            return (
                f"excluded the rows in which {name(step.column)} was {_values(step.values, 'or')}"
            )
        case DropRows():
            return "excluded some rows individually"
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
            return f"calculated {name(step.name)} as {_in_words(parse_step(step.expression), name)}"
        case Bin():
            return (
                f"derived {name(step.name)} by dividing {name(step.column)} into classes at "
                f"{every(written_breaks(step))}"
            )
        case DatePart():
            part = step.part.replace("_of_", " of the ")
            return f"derived {name(step.name)} as the {part} of {name(step.column)}"
    assert_never(step)


def preparation(facts: Facts) -> Iterator[str]:
    steps = facts.study.steps
    for step, effect in zip(steps, rows_lost(steps, facts.study.row_counts), strict=True):
        if not isinstance(step, Rename | Reorder):  # which no reader needs to hear of
            yield _sentence(step, facts.name, effect)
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
