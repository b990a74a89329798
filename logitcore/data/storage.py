"""A typed table as Parquet, so that a file is read once and a model loads only its columns."""

import json
from collections.abc import Collection
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from logitcore.data.table import Column, Table
from logitcore.errors import Refusal

FORMAT_VERSION = 1
_KEY = b"logitweb"


def dump_table(table: Table) -> bytes:
    # Fields go by position, because Parquet gives a meaning to dots in a name.
    fields = {"rows": pa.array(table.rows, pa.int64())}
    for position, column in enumerate(table.columns.values()):
        fields[f"text{position}"] = pa.array(column.text, pa.large_string())
        if column.numbers is not None:
            fields[f"numbers{position}"] = pa.array(column.numbers, pa.float64())
    about = {
        "version": FORMAT_VERSION,
        "names": list(table.columns),
        "notes": table.notes,
        "sheet": table.sheet,
        "sheets": table.sheets,
    }
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(fields, metadata={_KEY: json.dumps(about)}), sink)
    return sink.getvalue().to_pybytes()


def load_table(file: IO[bytes], names: Collection[str] | None = None) -> Table:
    """Only the columns in `names`, when given, in the table's order. Unknown names are ignored."""
    parquet = pq.ParquetFile(file, pre_buffer=False)
    schema = parquet.schema_arrow
    about = json.loads((schema.metadata or {}).get(_KEY, "{}"))
    if about.get("version") != FORMAT_VERSION:
        raise Refusal("Another version of Logitweb stored these data. Upload them again.", "file")
    wanted = {i: name for i, name in enumerate(about["names"]) if names is None or name in names}
    fields = {f"{part}{position}" for position in wanted for part in ("text", "numbers")}
    # Arrow's threads can outlive a Python file object and hang the interpreter as it exits.
    stored = parquet.read(["rows", *fields.intersection(schema.names)], use_threads=False)
    present = set(stored.column_names)
    columns = {
        name: Column(
            name,
            pd.Series(stored[f"text{i}"], dtype="str"),
            stored[f"numbers{i}"].to_numpy() if f"numbers{i}" in present else None,
        )
        for i, name in wanted.items()
    }
    rows = stored["rows"].to_numpy().astype(np.intp)
    return Table(columns, rows, tuple(about["notes"]), about["sheet"], tuple(about["sheets"]))
