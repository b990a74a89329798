"""Table columns and cells that several sections share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Column, ColumnKind
from logitcore.methods.estimates import Estimates
from logitcore.sections.context import Context

Row = dict[str, Any]

TERM = Column(key="term", label="Term", kind="text")
SE = Column(key="se", label="SE", help="Standard error: the uncertainty of the estimate.")
P = Column(key="p", label="p", kind="p", help="How surprising the data are if there is no effect.")
REMARK = Column(key="remark", label="Remark", kind="text")


def limit_columns(context: Context, kind: ColumnKind, prefix: str = "") -> list[Column]:
    meaning = "Values between the two limits are compatible with the data."
    return [
        Column(key=prefix + key, label=f"{side} {context.confidence}", kind=kind, help=meaning)
        for key, side in (("low", "Lower"), ("high", "Upper"))
    ]


def remark_column(rows: list[Row]) -> list[Column]:
    return [REMARK] * any(row["remark"] for row in rows)


def gap_notes(found: Estimates) -> list[str]:
    lost = np.isfinite(found.value) & np.isnan(found.low + found.high)
    return ["A dash beside an estimate marks a limit too far out to be found."] * bool(lost.any())


def statistic_column(context: Context) -> Column:
    label = "t" if context.fit.dispersion else "z"
    return Column(key="statistic", label=label, kind="statistic", help="The estimate over its SE.")


def estimate_cells(found: Estimates) -> dict[str, Floats]:
    return {"se": found.se, **limit_cells(found)}


@np.errstate(over="ignore")
def limit_cells(
    found: Estimates, back: Callable[[Floats], Floats] = np.asarray, prefix: str = ""
) -> dict[str, Floats]:
    """An estimate and its limits, taken back from the link scale."""
    cells = {"estimate": found.value, "low": found.low, "high": found.high}
    return {prefix + key: back(values) for key, values in cells.items()}


def rows_of(**columns: Iterable[Any]) -> list[Row]:
    lists = (c.tolist() if isinstance(c, np.ndarray) else c for c in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
