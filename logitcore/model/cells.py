"""Numbers taken from a table for a model, with refusals that point at the cell at fault."""

import numpy as np
import pandas as pd

from logitcore.arrays import Flags, Floats
from logitcore.data.dates import as_days
from logitcore.data.table import Table
from logitcore.errors import Control, Refusal
from logitcore.model.arithmetic import evaluate
from logitcore.model.syntax import Call, Expression, columns_in, label, walk
from logitcore.wording import counted, quoted

LARGEST = 1e100  # squares and sums of anything smaller cannot overflow
ANSWER = "Answer on the data page, or with --missing, --measured or --decimal in a terminal."


def numbers_in(table: Table, name: str, control: Control) -> Floats:
    column = table.columns[name]
    if column.numbers is None:
        words = column.text.dropna()
        words = words[words.str.contains(r"[^\d.eE+-]")]
        example = f", such as {quoted(words.iloc[0])}" if len(words) else ""
        raise Refusal(
            f"{name} holds text{example}, so it cannot be used as a number. "
            "Use it as a category, or choose another column.",
            control,
        )
    if column.doubt:
        raise Refusal(f"{column.doubt} {ANSWER}", control)
    if len(column.strays):
        first = column.strays[0]
        raise Refusal(
            f"{name} is a column of numbers, but row {table.rows[first]} holds "
            f"{quoted(column.text.iloc[first])}{others(len(column.strays))}. "
            "Replace it with a number or make it missing, on the data page or in your file.",
            control,
        )
    return column.numbers


def days_in(table: Table, name: str) -> "pd.Series[pd.Timestamp]":
    column = table.columns[name]
    if column.doubt:
        raise Refusal(f"{column.doubt} {ANSWER}", "file")
    return all_dates(table, name, as_days(column.text))


def all_dates(
    table: Table, name: str, dates: "pd.Series[pd.Timestamp]"
) -> "pd.Series[pd.Timestamp]":
    """`dates`, if each cell of the column that is not missing gave one."""
    column = table.columns[name]
    if (odd := dates.isna().to_numpy() & ~column.missing).any():
        cell, row = quoted(column.text.iloc[odd.argmax()]), table.rows[odd.argmax()]
        raise Refusal(f"{cell} in row {row} is not a date. Replace it first.", "file")
    return dates


def computed(table: Table, expression: Expression, kept: Flags, control: Control) -> Floats:
    """The expression on every row of the table; refused if it is undefined on a row in use."""
    numbers = {name: numbers_in(table, name, control) for name in columns_in(expression)}
    values = np.broadcast_to(evaluate(expression, numbers), kept.shape)
    undefined = np.flatnonzero(kept & ~(np.abs(values) < LARGEST))
    if len(undefined):
        first = undefined[0]
        cells = " and ".join(f"{n} is {table.columns[n].text.iloc[first]}" for n in numbers)
        raise Refusal(
            f"{label(str(expression))} is undefined in row {table.rows[first]}, where {cells}"
            f"{others(len(undefined))}. {_advice(expression)}",
            control,
        )
    return values


def others(count: int) -> str:
    return f" ({counted(count - 1, 'more row')} like it)" if count > 1 else ""


def _advice(expression: Expression) -> str:
    for part in walk(expression):
        if isinstance(part, Call) and part.function.startswith("log"):
            inside = part.operands[0]
            return (
                "Only numbers above zero have a log. If these rows are controls with no dose, "
                f"leave them out: on the data's Prepare tab, keep the rows where {inside} > 0. "
                "Otherwise use the values as they are, or add a constant, as in "
                f"{part.function}({inside} + 1), though the results then depend on the constant."
            )
        if isinstance(part, Call) and part.function == "sqrt":
            return "Negative numbers have no square root. Use the values as they are."
    return "Correct the cell or change the term: it divides by zero, or is too large."
