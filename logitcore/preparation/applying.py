"""Steps applied in order, with a refusal that names the one at fault."""

from dataclasses import replace

from logitcore.data import limits
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import require_column
from logitcore.preparation.columns import changed_column
from logitcore.preparation.describing import column_made, columns_used, describe_step, values_named
from logitcore.preparation.rows import changed_rows
from logitcore.preparation.steps import (
    ColumnStep,
    Rename,
    Reorder,
    Replace,
    Retype,
    Step,
    Steps,
    ValueStep,
)
from logitcore.wording import quoted_list


def prepare(table: Table, steps: Steps) -> Table:
    for place, step in enumerate(steps, 1):
        try:
            _require_values(table, step)
            table = _apply(table, step)
        except Refusal as refusal:
            message = f"Step {place} ({describe_step(step)}) cannot be done. {refusal.message}"
            raise Refusal(message, "file") from None
    return table


def prepare_new_rows(table: Table, steps: Steps) -> Table:
    """Rows to predict keep their number, and may have been prepared already, or lack columns that
    the model does not use. So a step is passed over where its result is there or its input is not.
    """
    for step in steps:
        is_done = column_made(step) in table.columns
        if (
            isinstance(step, ColumnStep)
            and not is_done
            and columns_used(step) <= set(table.columns)
        ):
            table = _apply(table, step)
    return table


def _require_values(table: Table, step: Step) -> None:
    """Or a step would quietly stop working when a corrected file spells a value another way."""
    if isinstance(step, ValueStep):
        require_column(step.column, table.columns)
        present = set(table.columns[step.column].text.dropna().unique())
        if absent := [value for value in values_named(step) if value not in present]:
            raise Refusal(f"{step.column} has no {quoted_list(absent, 'or')} here.", "file")


def _apply(table: Table, step: Step) -> Table:
    for name in columns_used(step):
        require_column(name, table.columns)
    if not isinstance(step, ColumnStep):
        return changed_rows(table, step)
    column = changed_column(table, step)
    if isinstance(step, Retype | Replace | Reorder):
        return replace(table, columns={**table.columns, column.name: column})
    if column.name in table.columns:
        raise Refusal(f"There is already a column called {column.name}.", "file")
    if isinstance(step, Rename):
        columns = [column if c.name == step.column else c for c in table.columns.values()]
    else:
        columns = [*table.columns.values(), column]
        limits.check_shape(len(table.rows), len(columns))
    return replace(table, columns={c.name: c for c in columns})
