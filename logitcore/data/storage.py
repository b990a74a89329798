"""A typed table as Parquet, so that a file is read once and a model loads only its columns."""

from collections.abc import Collection
from functools import partial
from typing import IO, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from logitcore.arrays import Ints
from logitcore.data.options import DateOrder, Decision, Reading
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal

_KEY = b"logitweb"
_GROUP_ROWS = 100_000  # a page of the grid reads only the groups that hold its rows


class _AboutColumn(BaseModel, from_attributes=True):
    name: str
    order: tuple[str, ...]
    is_date: bool
    doubt: str
    origin: str
    date_order: DateOrder | Literal[""] = ""


class _About(BaseModel):
    version: Literal[1] = 1
    columns: list[_AboutColumn]
    decisions: tuple[Decision, ...]
    found: Reading
    sheets: tuple[str, ...]


def dump_table(table: Table) -> bytes:
    # Fields go by position, because Parquet gives a meaning to dots in a name.
    fields = {"rows": pa.array(table.rows, pa.int64())}
    for position, column in enumerate(table.columns.values()):
        fields[f"text{position}"] = pa.array(column.text, pa.large_string())
        if column.numbers is not None:
            fields[f"numbers{position}"] = pa.array(column.numbers, pa.float64())
    about = _About(
        columns=list(map(_AboutColumn.model_validate, table.columns.values())),
        decisions=table.decisions,
        found=table.found,
        sheets=table.sheets,
    )
    sink = pa.BufferOutputStream()
    stored = pa.table(fields, metadata={_KEY: about.model_dump_json()})
    pq.write_table(stored, sink, _GROUP_ROWS, use_dictionary=False, write_statistics=False)
    return sink.getvalue().to_pybytes()


def load_table(
    file: IO[bytes], names: Collection[str] | None = None, positions: Ints | None = None
) -> Table:
    """Only the columns in `names` and the rows at `positions`, when given.

    Columns are in the table's order, and unknown names are ignored.
    """
    parquet = pq.ParquetFile(file, pre_buffer=False)
    schema = parquet.schema_arrow
    try:
        about = _About.model_validate_json((schema.metadata or {}).get(_KEY, ""))
    except ValidationError:
        message = "Another version of Logitweb stored these data. Upload them again."
        raise Refusal(message, "file") from None
    # One field at a time, since each is copied once more on its way to NumPy.
    read, fields = partial(_read, parquet, positions), set(schema.names)
    columns = {
        column.name: Column(
            text=pd.Series(read(f"text{i}"), dtype="str"),
            numbers=read(f"numbers{i}").to_numpy() if f"numbers{i}" in fields else None,
            **dict(column),
        )
        for i, column in enumerate(about.columns)
        if names is None or column.name in names
    }
    rows = read("rows").to_numpy().astype(np.intp)
    return Table(columns, rows, about.decisions, about.found, about.sheets)


def _read(parquet: pq.ParquetFile, positions: Ints | None, field: str) -> pa.ChunkedArray:
    # Arrow's threads can outlive a Python file object and hang the interpreter as it exits.
    if positions is None:
        return parquet.read([field], use_threads=False)[field]
    groups, offsets = np.divmod(positions, parquet.metadata.row_group(0).num_rows)
    pieces = [
        parquet.read_row_group(group, [field], use_threads=False).take(offsets[groups == group])
        for group in np.unique(groups).tolist()
    ]
    return pa.concat_tables(pieces)[field].take(np.argsort(np.argsort(groups, kind="stable")))
