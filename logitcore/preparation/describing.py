"""What a step does, in words, and the columns that it needs."""

import numpy as np

from logitcore.model.syntax import columns_in, label, parse_expression
from logitcore.preparation import steps
from logitcore.preparation.steps import Step
from logitcore.wording import exact, listed, quoted, quoted_list, row_list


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
            return f"bin {step.column} at {listed(map(exact, step.breaks), 12)} into {step.name}"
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


def columns_used(step: Step) -> set[str]:
    match step:
        case steps.Compute(expression=text) | steps.Filter(condition=text):
            return set(columns_in(parse_expression(text)))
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
