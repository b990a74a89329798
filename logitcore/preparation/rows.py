"""The steps that leave out rows, or pool them."""

from dataclasses import replace

import numpy as np

from logitcore.arrays import Flags
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.design import group_rows
from logitcore.model.outcome import count_outcome
from logitcore.model.spec import Outcome
from logitcore.model.syntax import Name
from logitcore.preparation.columns import number_column
from logitcore.preparation.expressions import is_condition, values_of
from logitcore.preparation.grammar import parse_step
from logitcore.preparation.steps import DropRows, DropValues, Filter, Pool, RowStep
from logitcore.wording import row_list


def changed_rows(table: Table, step: RowStep) -> Table:
    match step:
        case Filter():
            if not is_condition(condition := parse_step(step.condition)):
                raise Refusal("Write a comparison, such as depth < 10.", "file")
            return _keeping(table, values_of(condition, table) == 1)
        case DropValues():
            return _keeping(table, ~table.columns[step.column].text.isin(step.values).to_numpy())
        case DropRows():
            if len(absent := np.setdiff1d(step.rows, table.rows)):
                raise Refusal(f"The table has no {row_list(absent)}.", "file")
            return _keeping(table, ~np.isin(table.rows, step.rows))
        case Pool():
            return _pooled(_keeping(table, ~table.columns[step.column].missing), step)


def pooled_outcome(step: Pool) -> Outcome:
    return Outcome(response=str(Name(step.column)), event=step.event)


def _keeping(table: Table, kept: Flags) -> Table:
    if not kept.any():
        raise Refusal("It would leave no rows.", "file")
    return table.where(kept)


def _pooled(table: Table, step: Pool) -> Table:
    names = (*step.by, step.successes, step.trials)
    if step.column in step.by or len(set(names)) < len(names):
        raise Refusal(
            "The outcome, the two new columns and those that are kept must all differ.", "file"
        )
    counts = count_outcome(table, pooled_outcome(step), np.ones(len(table.rows), bool))
    keys = (table.columns[name].categories.codes.astype(float) for name in step.by)
    groups = group_rows(keys, len(table.rows))
    columns = [
        *(table.columns[name].where(groups.first) for name in step.by),
        number_column(step.successes, groups.total(counts.successes)),
        number_column(step.trials, groups.total(counts.trials)),
    ]
    return replace(table, columns={c.name: c for c in columns}, rows=table.rows[groups.first])
