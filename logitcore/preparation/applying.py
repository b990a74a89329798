"""Steps applied in order, with a refusal that names the one at fault."""

from collections.abc import Iterator
from dataclasses import replace

from logitcore.data import limits
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import require_column
from logitcore.model.syntax import Number
from logitcore.preparation.columns import changed_column
from logitcore.preparation.describing import columns_used, describe_step, values_named
from logitcore.preparation.expressions import check_expression
from logitcore.preparation.grammar import Percentage, parse_step, written_number
from logitcore.preparation.percentages import check_scale
from logitcore.preparation.rows import changed_rows
from logitcore.preparation.steps import (
    Bin,
    ColumnStep,
    Compute,
    Filter,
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
    prepared, counts = table, [len(table.rows)]
    for _, _, prepared in stages(table, steps):
        counts.append(len(prepared.rows))
    return replace(prepared, row_counts=tuple(counts))


def stages(table: Table, steps: Steps) -> Iterator[tuple[Table, Step, Table]]:
    """Each step, between the table that it takes and the table that it gives."""
    for place, step in enumerate(steps, 1):
        try:
            _check(table, step)
            before, table = table, _apply(table, step)
        except Refusal as refusal:
            message = f"Step {place} ({describe_step(step)}) cannot be done. {refusal.message}"
            raise Refusal(message, "file") from None
        yield before, step, table


def _check(table: Table, step: Step) -> None:
    if isinstance(step, Compute | Filter):
        text = step.condition if isinstance(step, Filter) else step.expression
        check_expression(parse_step(text), table)
    for name in columns_used(step):
        require_column(name, table.columns)
    if isinstance(step, Bin):
        for edge in step.breaks:
            check_scale(table.columns[step.column], (Percentage if step.percent else Number)(edge))
    if isinstance(step, ValueStep):
        # Or a step would quietly stop working when a corrected file spells a value another way.
        present = set(table.columns[step.column].text.dropna().unique())
        if absent := [value for value in values_named(step) if value not in present]:
            raise Refusal(f"{step.column} has no {quoted_list(absent, 'or')} here.", "file")
    if isinstance(step, Replace) and (number := written_number(step.to)):
        check_scale(table.columns[step.column], number)


def _apply(table: Table, step: Step) -> Table:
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
