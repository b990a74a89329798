"""A filter's or a computed column's expression on a table: what is allowed, and its value."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from logitcore.arrays import Floats
from logitcore.data.dates import as_days, day_numbers
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import COMPARISONS, FUNCTIONS, evaluate, require_column
from logitcore.model.cells import days_in, numbers_in
from logitcore.model.syntax import (
    Call,
    Expression,
    Name,
    Number,
    Operation,
    Text,
    columns_in,
    unwrapped,
)
from logitcore.preparation.percentages import check_scales
from logitcore.wording import every, listed, quoted

_JOINERS = ("&", "|", "!")
_FUNCTIONS = (*FUNCTIONS, "is.na")


def is_condition(expression: Expression) -> bool:
    match unwrapped(expression, "I"):
        case Operation((operator, *_)):
            return operator in (*COMPARISONS, "%in%", *_JOINERS)
        case Call("is.na"):
            return True
    return False


def _worded(expression: Expression, table: Table) -> tuple[Column, list[Expression]] | None:
    """For a comparison with a column of levels or dates: that column, and what it is set beside."""
    match expression:
        case Operation((operator,), (left, right)) if operator in (*COMPARISONS, "%in%"):
            for side, other in [(left, right)] + [(right, left)] * (operator != "%in%"):
                column = table.columns.get(side.column) if isinstance(side, Name) else None
                if column and column.numbers is None:
                    return column, _members(other) if operator == "%in%" else [other]
    return None


def _members(expression: Expression) -> list[Expression]:
    if isinstance(expression, Call) and expression.function == "c":
        return list(expression.operands)
    return [expression]


def check_expression(expression: Expression, table: Table) -> None:
    if not columns_in(expression):
        raise Refusal("It uses no column. A column's name goes in backticks, not quotes.", "file")
    _check(expression, table)
    check_scales(expression, table)


def _check(part: Expression, table: Table) -> None:
    if isinstance(part, Operation) and (worded := _worded(part, table)):
        check = _check_dates if worded[0].is_date else _check_levels
        check(part.operators[0], *worded)
    elif isinstance(part, Name):
        require_column(part.column, table.columns)
    else:
        for operand in _checked_operands(part):
            _check(operand, table)


def _checked_operands(part: Expression) -> Sequence[Expression]:
    match part:
        case Number():
            return ()
        case Operation(("%in%",), (left, right)):
            if any(map(columns_in, _members(right))):
                raise Refusal("After %in%, list values, as in year %in% c(2021, 2023).", "file")
            return left, *_members(right)
        case Operation((operator, *_), operands):
            if operator in _JOINERS and (odd := [o for o in operands if not is_condition(o)]):
                raise Refusal(
                    f"{quoted(str(odd[0]))} is not a comparison. Write each one in full, as in "
                    "depth > 1 & depth < 10.",
                    "file",
                )
            return operands
        case Call(function, (_,) as operands) if function in _FUNCTIONS:
            return operands
        case Call():
            known = every(f"{name}()" for name in _FUNCTIONS if name)
            raise Refusal(f"{part} cannot be used. Give one value to one of {known}.", "file")
    raise Refusal(
        f"{part} is no number. It can only be compared with a column of levels or dates.", "file"
    )


def _check_levels(operator: str, column: Column, others: list[Expression]) -> None:
    levels = column.categories.levels
    example = f"{Name(column.name)} == {Text(levels[0] if levels else 'level')}"
    if operator not in ("==", "!=", "%in%"):
        raise Refusal(f"{column.name} holds text, so use == or !=, as in {example}.", "file")
    for other in others:
        if not isinstance(other, Text):
            raise Refusal(f"{column.name} holds text. Quote the level, as in {example}.", "file")
        if other.value not in levels:
            raise Refusal(
                f"{column.name} has no {quoted(other.value)} here. "
                f"Its levels are {listed(map(quoted, levels), 12)}.",
                "file",
            )


def _check_dates(operator: str, column: Column, others: list[Expression]) -> None:
    other = others[0]
    if operator == "%in%" or not isinstance(other, Text) or np.isnan(_day(other)[0]):
        raise Refusal(
            f"{column.name} holds dates. Compare it with one date, written year first, as in "
            f"{Name(column.name)} >= 2022-06-30.",
            "file",
        )


def _day(text: Text) -> Floats:
    """With a time, it is none: whole days are compared."""
    return day_numbers(as_days(pd.Series([text.value * (len(text.value) == 10)], dtype="str")))


def values_of(expression: Expression, table: Table) -> Floats:
    """Of a checked expression. As in R, a condition is 1, 0 or, where it is unknown, NaN."""
    if isinstance(expression, Operation) and (worded := _worded(expression, table)):
        return _worded_values(expression, *worded, table)
    match expression:
        case Name(name):
            return numbers_in(table, name, "file")
        case Call("is.na", (Name(name),)) if table.columns[name].kind == "category":
            return table.columns[name].missing.astype(float)
        case Call("is.na", (operand,)):
            return np.isnan(values_of(operand, table)).astype(float)
        case Operation(("%in%",), (left, right)):
            members = [values_of(member, table) for member in _members(right)]
            return np.isin(values_of(left, table), members).astype(float)
        case Operation(("!",), (operand,)):
            return 1 - values_of(operand, table)
        case Operation(("&" | "|" as joiner, *_), operands):
            parts = np.array(np.broadcast_arrays(*(values_of(o, table) for o in operands)))
            deciding = float(joiner == "|")  # settles it, whatever the others may be
            return np.where((parts == deciding).any(axis=0), deciding, parts.min(axis=0))
        case Operation() | Call():
            return _applied(expression, [values_of(o, table) for o in expression.operands])
    return evaluate(expression, {})


def _applied(expression: Operation | Call, operands: list[Floats]) -> Floats:
    numbers = {str(place): values for place, values in enumerate(operands)}
    return evaluate(replace(expression, operands=tuple(map(Name, numbers))), numbers).astype(float)


def _worded_values(
    comparison: Operation, column: Column, others: list[Expression], table: Table
) -> Floats:
    if column.is_date:
        days = day_numbers(days_in(table, column.name))
        sides = [_day(o) if isinstance(o, Text) else days for o in comparison.operands]
        return _applied(comparison, sides)
    found = column.text.isin([o.value for o in others if isinstance(o, Text)]).to_numpy()
    if comparison.operators == ("%in%",):
        return found.astype(float)
    return np.where(column.missing, np.nan, found == (comparison.operators == ("==",)))
