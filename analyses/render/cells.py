"""Table cells as they are shown, the same in every format."""

from collections.abc import Callable
from functools import partial
from typing import Any

from logitcore import wording
from logitcore.document import Column, ColumnKind, Table

MAX_ROWS = 500  # on a page or in a report; a spreadsheet has them all
FORMATS: dict[ColumnKind, Callable[[Any], str]] = {
    "text": str,
    "count": lambda value: wording.decimal(value, 0),
    "probability": wording.probability,
    "statistic": lambda value: wording.decimal(value, 2),
    "ratio": wording.ratio,
    "value": lambda value: f"{value:.7g}".replace("-", wording.MINUS, value < 0),
    "weight": lambda value: wording.decimal(value, 3),
    "change": wording.change,
    "p": wording.p_value,
    "verdict": lambda value: value.replace("_", " "),
}


def is_words(column: Column) -> bool:
    return column.kind in ("text", "verdict")


def shown_cells(table: Table, most: int | None = None) -> list[list[str]]:
    rows, kinds = table.cells()[:most], [column.kind for column in table.columns]
    cells = (pair for row in rows for pair in zip(kinds, row, strict=True))
    places = wording.common_places(value for kind, value in cells if kind == "number" and value)
    formats = [FORMATS.get(kind, partial(wording.aligned, places=places)) for kind in kinds]
    return [
        [wording.NO_VALUE if v is None else show(v) for show, v in zip(formats, row, strict=True)]
        for row in rows
    ]
