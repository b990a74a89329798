"""Each preparation step in R. Where a step names its own results, they are read from its table."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from analyses.rscript.frame import ROW, Frame, suits_numbers, written
from analyses.rscript.text import call, comment, numeral, string, vector
from analyses.writeup.preparation import step_sentence
from logitcore.data.table import Table
from logitcore.model.syntax import columns_in, parse_expression
from logitcore.preparation import prepare
from logitcore.preparation.steps import (
    Bin,
    ColumnStep,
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
    Step,
    Steps,
)

DATE_PARTS = {"year": "%Y", "month": "%m", "day_of_year": "%j"}


def columns_read_by(step: Step) -> tuple[str, ...]:
    match step:
        case Filter(condition=text) | Compute(expression=text):
            return columns_in(parse_expression(text))
        case DropRows():
            return ()
        case Pool():
            return (step.column, *step.by)
    return (step.column,)


def step_lines(frame: Frame, steps: Steps) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        after = prepare(frame.table, (step,))
        yield comment(f"{number}. {step_sentence(step)}")
        if isinstance(step, RowStep):
            yield from _on_rows(step, frame)
        else:
            yield from _on_column(step, frame, after)
        frame.table = after
        yield ""


def _on_rows(step: RowStep, frame: Frame) -> Iterator[str]:
    match step:
        case Filter():
            yield f"d <- subset(d, {_arithmetic(step.condition, frame)})"
        case DropValues():
            yield f"d <- d[!{frame.is_among(step.column, step.values)}, , drop = FALSE]"
        case DropRows():
            yield f"d <- d[!d${ROW} %in% {vector(map(str, step.rows))}, , drop = FALSE]"
        case Pool():
            yield from _pool(step, frame)
        case _:
            assert_never(step)


def _on_column(step: ColumnStep, frame: Frame, after: Table) -> Iterator[str]:
    match step:
        case Retype() | Replace():
            yield from _rewrite(step.column, frame, after)
        case Rename():
            old, numeric = frame.names.pop(step.column), step.column in frame.numeric
            frame.taken.discard(old)
            frame.add(step.name, numeric)
            yield f"names(d)[names(d) == {string(old)}] <- {string(frame.names[step.name])}"
        case Reorder():
            yield "# The order takes effect below, where the column becomes a factor."
        case Compute():
            value = _arithmetic(step.expression, frame)
            cells = frame.add(step.name, numeric=True)
            yield f"{cells} <- with(d, as.numeric({value}))"
            if after.columns[step.name].missing.any():
                yield f"{cells}[!is.finite({cells})] <- NA"
        case Bin():
            yield from _bin(step, frame, after)
        case DatePart():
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


def _bin(step: Bin, frame: Frame, after: Table) -> Iterator[str]:
    numbers, classes = frame.table.columns[step.column].numbers, after.columns[step.name]
    assert numbers is not None
    places = np.searchsorted(step.breaks, numbers[~classes.missing], side="right")
    names = dict(zip(places.tolist(), classes.text.dropna(), strict=True))
    labels = (string(names[i]) if i in names else "NA" for i in range(len(step.breaks) + 1))
    values = frame.as_numbers(step.column, frame.cells(step.column))
    yield f"classes <- {vector(labels)}"
    interval = call("findInterval", [values, vector(map(numeral, step.breaks), 2)])
    yield f"{frame.add(step.name, numeric=False)} <- classes[1 + {interval}]"


def _date_part(step: DatePart, frame: Frame) -> Iterator[str]:
    cells = frame.cells(step.column)
    if step.source == "serial":
        yield f'dates <- as.Date("1899-12-30") + floor({frame.as_numbers(step.column, cells)})'
    else:
        yield f'dates <- as.Date({cells}, "%Y-%m-%d")'
    part = DATE_PARTS[step.part]
    yield f'{frame.add(step.name, numeric=True)} <- as.numeric(format(dates, "{part}"))'


def _pool(step: Pool, frame: Frame) -> Iterator[str]:
    by = [frame.names[column] for column in step.by]
    yield f"d <- d[!is.na({frame.cells(step.column)}), ]"
    yield f"event <- as.numeric({frame.is_among(step.column, [step.event])})"
    keys = [f"match(d${name}, d${name})" for name in by]
    yield f"pool <- {call('paste', keys or ['character(nrow(d))'])}"
    yield f"d <- d[{vector(map(string, [ROW, *by]))}]"
    frame.taken = set(by)
    yield f"{frame.add(step.successes, numeric=True)} <- ave(event, pool, FUN = sum)"
    yield f"{frame.add(step.trials, numeric=True)} <- ave(event, pool, FUN = length)"
    yield "d <- d[!duplicated(pool), ]"
