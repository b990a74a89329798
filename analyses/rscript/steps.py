"""Each preparation step in R."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from analyses.rscript.frame import ROW, Frame, alike, suits_numbers
from analyses.rscript.text import call, comment, numeral, string, vector
from logitcore.data.table import Table
from logitcore.model.outcome import count_outcome
from logitcore.model.rewriting import written
from logitcore.model.syntax import columns_in, parse_expression
from logitcore.preparation import prepare, steps
from logitcore.preparation.columns import SERIAL_ORIGIN, bin_names
from logitcore.preparation.describing import describe_step
from logitcore.preparation.rows import pooled_outcome

DATE_PARTS = {"year": "%Y", "month": "%m", "day_of_year": "%j"}


def step_lines(frame: Frame, every_step: steps.Steps) -> Iterator[str]:
    for number, step in enumerate(every_step, 1):
        after = prepare(frame.table, (step,))
        yield comment(f"Step {number}: {describe_step(step)}.")
        if isinstance(step, steps.RowStep):
            yield from _on_rows(step, frame)
        else:
            yield from _on_column(step, frame, after)
        frame.table = after
        yield ""


def _on_rows(step: steps.RowStep, frame: Frame) -> Iterator[str]:
    match step:
        case steps.Filter():
            yield f"d <- subset(d, {_arithmetic(step.condition, frame)})"
        case steps.DropValues():
            yield f"d <- d[!{frame.is_among(step.column, step.values)}, , drop = FALSE]"
        case steps.DropRows():
            yield f"d <- d[!d${ROW} %in% {vector(map(str, step.rows))}, , drop = FALSE]"
        case steps.Pool():
            yield from _pool(step, frame)
        case _:
            assert_never(step)


def _on_column(step: steps.ColumnStep, frame: Frame, after: Table) -> Iterator[str]:
    match step:
        case steps.Retype() | steps.Replace():
            yield from _rewrite(step.column, frame, after)
        case steps.Rename():
            old, numeric = frame.names.pop(step.column), step.column in frame.numeric
            frame.taken.discard(old)
            frame.add(step.name, numeric)
            yield f"names(d)[names(d) == {string(old)}] <- {string(frame.names[step.name])}"
        case steps.Reorder():
            yield "# The order takes effect below, where the column becomes a factor."
        case steps.Compute():
            value = _arithmetic(step.expression, frame)
            cells = frame.add(step.name, numeric=True)
            yield f"{cells} <- with(d, as.numeric({value}))"
            if after.columns[step.name].missing.any():
                yield f"{cells}[!is.finite({cells})] <- NA"
        case steps.Bin():
            yield from _bin(step, frame)
        case steps.DatePart():
            yield from _date_part(step, frame)
        case _:
            assert_never(step)


def _arithmetic(text: str, frame: Frame) -> str:
    expression = parse_expression(text)
    numbers = {c: frame.as_numbers(c, frame.names[c]) for c in columns_in(expression)}
    return written(expression, numbers)


def _rewrite(column: str, frame: Frame, after: Table) -> Iterator[str]:
    """Whatever changed in a column's cells, and in whether they are numbers."""
    old, new, cells = frame.table.columns[column], after.columns[column], frame.cells(column)
    if column in frame.numeric and not suits_numbers(new):
        yield f"{cells} <- as.character({frame.as_factor(column, old.categories.levels)})"
        frame.numeric.remove(column)
    gathered: dict[str, list[str]] = {}
    codes, first = np.unique(old.categories.codes, return_index=True)
    for code, becomes in zip(codes, new.text.fillna("").iloc[first], strict=True):
        if code >= 0 and becomes != old.categories.levels[code]:
            gathered.setdefault(becomes, []).append(old.categories.levels[code])
    for becomes, levels in gathered.items():
        [value] = frame.literals(column, [becomes]) if becomes else ["NA"]
        yield f"{cells}[{frame.is_among(column, levels)}] <- {value}"
    if column not in frame.numeric and suits_numbers(new):
        frame.table = after
        yield f"{cells} <- {frame.as_numbers(column, cells)}"
        frame.numeric.add(column)


def _bin(step: steps.Bin, frame: Frame) -> Iterator[str]:
    values = frame.as_numbers(step.column, frame.cells(step.column))
    yield f"classes <- {vector(map(string, bin_names(step.breaks)))}"
    interval = call("findInterval", [values, vector(map(numeral, step.breaks), 2)])
    yield f"{frame.add(step.name, numeric=False)} <- classes[1 + {interval}]"


def _date_part(step: steps.DatePart, frame: Frame) -> Iterator[str]:
    cells = frame.cells(step.column)
    if step.source == "serial":
        yield f'dates <- as.Date("{SERIAL_ORIGIN}") + floor({frame.as_numbers(step.column, cells)})'
    else:
        yield f'dates <- as.Date({cells}, "%Y-%m-%d")'
    part = DATE_PARTS[step.part]
    yield f'{frame.add(step.name, numeric=True)} <- as.numeric(format(dates, "{part}"))'


def _pool(step: steps.Pool, frame: Frame) -> Iterator[str]:
    by = [frame.names[column] for column in step.by]
    yield f"d <- d[!is.na({frame.cells(step.column)}), ]"
    yield f"event <- as.numeric({frame.is_among(step.column, _spellings(step, frame.table))})"
    yield f"pool <- with(d, {alike(by)})"
    yield f"d <- d[{vector(map(string, [ROW, *by]))}]"
    frame.taken = set(by)
    yield f"{frame.add(step.successes, numeric=True)} <- ave(event, pool, FUN = sum)"
    yield f"{frame.add(step.trials, numeric=True)} <- ave(event, pool, FUN = length)"
    yield "d <- d[!duplicated(pool), ]"


def _spellings(step: steps.Pool, table: Table) -> list[str]:
    """Of the event, which can be named in another case, or as 1 where some cells say 1.0."""
    column = table.columns[step.column]
    successes = count_outcome(table, pooled_outcome(step), ~column.missing).successes
    return column.text.dropna()[successes > 0].unique().tolist()
