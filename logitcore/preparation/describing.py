"""What a step does, in words, and the columns that it needs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from logitcore.model.syntax import columns_in, label
from logitcore.preparation import steps
from logitcore.preparation.grammar import Percentage, parse_step
from logitcore.preparation.steps import Step
from logitcore.wording import counted, exact, listed, quoted, quoted_list, row_list


def describe_step(step: Step) -> str:
    """As an order, in lower case."""
    if isinstance(step, steps.RowStep):
        return _row_step(step)
    match step:
        case steps.Retype():
            return f"treat {step.column} as {'numbers' if step.to == 'number' else 'a category'}"
        case steps.Rename():
            return f"rename {step.column} to {step.name}"
        case steps.Replace():
            to = quoted(step.to) if step.to else "missing"
            return f"change {listed(map(quoted, step.values), 12)} in {step.column} to {to}"
        case steps.Reorder():
            return f"order {step.column} as {listed(map(quoted, step.levels), 12)}"
        case steps.Compute():
            return f"compute {step.name} as {label(step.expression)}"
        case steps.Bin():
            return f"bin {step.column} at {listed(written_breaks(step), 12)} into {step.name}"
        case steps.DatePart():
            return f"take the {step.part.replace('_', ' ')} of {step.column} as {step.name}"


def _row_step(step: steps.RowStep) -> str:
    match step:
        case steps.Filter():
            return f"keep the rows where {label(step.condition)}"
        case steps.DropValues():
            return f"leave out the rows where {step.column} is {quoted_list(step.values, 'or')}"
        case steps.DropRows():
            return f"leave out {row_list(np.array(step.rows))}"
        case steps.Pool():
            alike = f"rows with the same {listed(step.by)}" if step.by else "all rows"
            return f"pool {alike}, counting those where {step.column} is {quoted(step.event)}"


def written_breaks(step: steps.Bin) -> list[str]:
    return [str(Percentage(edge)) if step.percent else exact(edge) for edge in step.breaks]


def rows_lost(every_step: steps.Steps, row_counts: Sequence[int]) -> list[str]:
    """What each step did to the number of rows, where it could change it and that is known."""
    said = [""] * len(every_step)
    for place, (step, (had, has)) in enumerate(zip(every_step, pairwise(row_counts), strict=False)):
        if isinstance(step, steps.Pool):
            said[place] = f"turned {counted(had, 'row')} into {has:,}"
        elif isinstance(step, steps.RowStep):
            lost = f"{had - has:,} of {counted(had, 'row')}" if had > has else "no rows"
            said[place] = f"removed {lost}"
    return said


def columns_used(step: Step) -> set[str]:
    match step:
        case steps.Compute(expression=text) | steps.Filter(condition=text):
            return set(columns_in(parse_step(text)))
        case steps.DropRows():
            return set()
        case steps.Pool():
            return {step.column, *step.by}
    return {step.column}


def column_made(step: Step) -> str:
    """The name that a step gives to its one new or renamed column, if it has one."""
    return step.name if isinstance(step, steps.NamingStep) else ""


def values_named(step: Step) -> tuple[str, ...]:
    if isinstance(step, steps.Reorder):
        return step.levels
    return step.values if isinstance(step, steps.ValueStep) else ()
