"""Table cells as they are shown, the same in every format."""

from collections.abc import Callable
from typing import Any

from logitcore import wording
from logitcore.document import ColumnKind, Table

FORMATS: dict[ColumnKind, Callable[[Any], str]] = {
    "text": str,
    "count": lambda value: wording.decimal(value, 0),
    "number": lambda value: wording.number(value, 4),
    "statistic": lambda value: wording.decimal(value, 2),
    "ratio": wording.ratio,
    "percent": wording.percent,
    "p": wording.p_value,
}


def shown_cells(table: Table) -> list[list[str]]:
    formats = [FORMATS[column.kind] for column in table.columns]
    return [
        [wording.NO_VALUE if v is None else show(v) for show, v in zip(formats, row, strict=True)]
        for row in table.cells()
    ]
