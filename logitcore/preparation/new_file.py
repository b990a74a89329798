"""A file of rows to predict, read and prepared as the fitted table's file was."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from logitcore.data import limits
from logitcore.data.grid import Grid
from logitcore.data.levels import tidied
from logitcore.data.options import Reading
from logitcore.data.reading import read_grid, read_table
from logitcore.data.table import Table
from logitcore.preparation.describing import column_made
from logitcore.preparation.replaying import Form, Replay
from logitcore.preparation.steps import Steps


@dataclass(frozen=True, eq=False)
class NewFile:
    grid: Grid  # every cell as it was written
    names_at: int  # the position in it of the last row of names
    table: Table


def read_new_file(
    raw: bytes,
    like: Table,
    reading: Reading,
    steps: Steps = (),
    form: Form = "",
    needed: Collection[str] | None = None,
) -> NewFile:
    """`like` is the original as it was read. It settles what a few rows could not."""
    replay = Replay(like, steps)
    reading = reading.for_another_file().replace(keep_rows=True)
    for name, column in like.columns.items():
        reading = reading.changed(name, {"kind": column.kind})
    for name, column in {**replay.prepared.columns, **like.columns}.items():
        if column.is_date:  # these are read as they are conformed
            reading = reading.changed(name, {"dates": "text"})
    grid = read_grid(raw, reading, [])
    known = {name.lower() for name in [*like.columns, *map(column_made, steps)]}
    top = grid.occupied[: limits.HEAD_ROWS]
    matches = [sum(bool(c) and tidied(c).lower() in known for c in row) for row in grid.rows(top)]
    if any(matches) and like.found.name_rows == 1:
        reading = reading.replace(first_row=top[matches.index(max(matches))] + 1, name_rows=1)
    table = replay.on(read_table(raw, reading), form, needed)
    names_at = table.found.first_row + (table.found.name_rows or 1) - 2
    return NewFile(grid, names_at, _with_blank_rows(table, names_at + 2))


def _with_blank_rows(table: Table, first: int) -> Table:
    """The reader passes over them, but in a file of one column they are its missing values."""
    rows = np.arange(first, table.rows[-1] + 1)
    places = pd.Index(table.rows).get_indexer(pd.Index(rows))  # -1 where blank
    columns = {
        name: replace(
            column,
            text=column.text.reindex(places).reset_index(drop=True),
            numbers=None if column.numbers is None else np.append(column.numbers, np.nan)[places],
        )
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns, rows=rows)
