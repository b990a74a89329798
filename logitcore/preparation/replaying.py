"""A dataset's column steps, repeated on rows to predict.

The rows may be written as in the original file or as in the prepared table, and may lack columns
that the model does not use. Each column goes under the name that it has after the last step, so
that two which had one name at different times are never taken for each other.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from logitcore.arrays import Flags
from logitcore.data.conforming import Conformed, conformed, named_like
from logitcore.data.dates import as_days
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.preparation.applying import stages
from logitcore.preparation.columns import SERIALS, changed_column
from logitcore.preparation.corrections import is_measurement, is_slip
from logitcore.preparation.describing import column_made, columns_used
from logitcore.preparation.steps import (
    Bin,
    ColumnStep,
    Compute,
    DatePart,
    Pool,
    Rename,
    Replace,
    Retype,
    Steps,
)
from logitcore.wording import quoted

Form = Literal["", "original", "prepared"]


@dataclass(frozen=True)
class _Done:
    """A step as it was done on the fitted table."""

    step: ColumnStep
    took: Table
    gave: Column
    later: Steps


class Replay:
    def __init__(self, original: Table, steps: Steps) -> None:
        self.original = self.prepared = original
        self._steps, self._done = steps, list[_Done]()
        for place, (before, step, after) in enumerate(stages(original, steps), 1):
            self.prepared = after
            if isinstance(step, Retype | Replace | Compute | Bin | DatePart):
                took = replace(before, columns={n: before.columns[n] for n in columns_used(step)})
                gave = after.columns[column_made(step) or next(iter(took.columns))]
                self._done.append(_Done(step, took, gave, steps[place:]))

    def on(self, table: Table, form: Form = "", needed: Collection[str] | None = None) -> Conformed:
        """With no `form`, refused if a column that is `needed` depends on which the rows are in."""
        if form:
            return self._in_form(table, form)
        found = self._in_form(table, "original")
        if self._steps:
            names = [name for name in self.prepared.columns if needed is None or name in needed]
            self._refuse_difference(found, self._in_form(table, "prepared"), names)
        return found

    def _in_form(self, table: Table, form: Form) -> Conformed:
        ready = self.prepared.columns if form == "prepared" else {}
        table = named_like(table, {*self.original.columns, *self.prepared.columns})
        rows = conformed(table, replace(self.original, columns={**self.original.columns, **ready}))
        raw = [name for name in rows.columns if name in self.original.columns and name not in ready]
        columns = {name: column for name, column in rows.columns.items() if name not in raw}
        taken = set(columns)
        for name in raw:
            # Where a column is given under both its names, the later one is taken.
            last = _last_name(name, self._steps)
            last = name if last in taken else last
            columns.setdefault(last, replace(rows.columns[name], name=last))
        rows, given = replace(rows, columns=columns), set(columns)
        for done in self._done:
            name = _last_name(done.gave.name, done.later)
            if name not in given or not (column_made(done.step) or name in ready):
                rows = _repeated(rows, done, name, as_written=form == "prepared" and name in given)
        return rows

    def _refuse_difference(self, one: Conformed, other: Conformed, names: list[str]) -> None:
        one, other = (conformed(table, self.prepared) for table in (one, other))
        for name in names:
            if name not in one.columns or name not in other.columns:
                continue
            stepped, as_written = one.columns[name], other.columns[name]
            differs = _usable(as_written, self.prepared.columns[name]) & (
                (stepped.text != as_written.text).to_numpy(bool)
                if as_written.numbers is None
                else stepped.numbers != as_written.numbers
            )
            if differs.any():
                at = differs.argmax()
                becomes = "missing" if stepped.missing[at] else quoted(stepped.text.iloc[at])
                raise Refusal(
                    f"In row {one.rows[at]}, {name} is {quoted(as_written.text.iloc[at])} if these "
                    f"rows are written as in the prepared table, but the dataset's steps make it "
                    f"{becomes} if they are written as in the original file. Which are they?",
                    "question",
                )


def _last_name(name: str, later: Steps) -> str:
    for place, step in enumerate(later):
        if isinstance(step, Rename) and step.column == name:
            name = step.name
        elif isinstance(step, Pool) and name not in step.by:
            is_reused = name in (step.successes, step.trials, *map(column_made, later[place:]))
            return f"{name} before pooling" if is_reused else name
    return name


def _repeated(rows: Conformed, done: _Done, name: str, as_written: bool) -> Conformed:
    """A step is passed over where its input is not there. With `as_written`, measurements stay."""
    step, sources = done.step, {n: _last_name(n, done.later) for n in done.took.columns}
    if not set(sources.values()) <= set(rows.columns):
        return rows
    inputs = {then: replace(rows.columns[now], name=then) for then, now in sources.items()}
    model = replace(done.took, columns={done.gave.name: done.gave})
    taken = conformed(
        replace(rows, columns=inputs), model if isinstance(step, Retype) else done.took
    )
    if isinstance(step, Replace):
        fitted = done.took.columns[step.column]
        codes = [
            value
            for value in step.values
            if not (
                is_slip(fitted, value, step.to) or (as_written and is_measurement(fitted, value))
            )
        ]
        made = changed_column(taken, step.replace(values=codes)) if codes else inputs[step.column]
    elif isinstance(step, Retype):
        made = taken.columns[step.column]
    else:
        taken = _without_unusable(taken, done)
        made = changed_column(taken, step)
    return replace(taken, columns={**rows.columns, name: replace(made, name=name)})


def _usable(column: Column, fitted: Column) -> Flags:
    if column.numbers is not None:
        return np.isfinite(column.numbers)
    if fitted.is_date:
        return as_days(column.text).notna().to_numpy()
    return column.text.isin(fitted.categories.levels).to_numpy()


def _without_unusable(inputs: Conformed, done: _Done) -> Conformed:
    """A cell such as "<0.5" or "unknown" costs its own row a new value, and spoils no other."""
    columns, doubts = {}, dict(inputs.doubts)
    for name, column in inputs.columns.items():
        usable = _usable(column, done.took.columns[name])
        fault = (
            "a level that the fitted file lacks" if column.numbers is None else "no usable number"
        )
        if isinstance(done.step, DatePart) or column.is_date:
            fault = "no date"
            if column.numbers is not None:
                usable = usable & pd.Series(column.numbers).between(*SERIALS).to_numpy()
        if (odd := ~usable & ~column.missing).any():
            doubts[f"{name} holds {fault}"] = inputs.rows[odd]
        numbers = None if column.numbers is None else np.where(usable, column.numbers, np.nan)
        columns[name] = replace(column, text=column.text.where(usable), numbers=numbers)
    return replace(inputs, columns=columns, doubts=doubts)
