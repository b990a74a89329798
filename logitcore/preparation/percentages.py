"""A column that shows 16% holds 0.16, so a number set beside it must say which scale it is on."""

import numpy as np

from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import COMPARISONS
from logitcore.model.syntax import Call, Expression, Name, Number, Operation, unwrapped, walk
from logitcore.preparation.grammar import Percentage
from logitcore.wording import exact

_ON_ONE_SCALE = ("+", "-", "%in%", *COMPARISONS)


def check_scale(column: Column, number: Number) -> None:
    """Zero is the same on either scale."""
    if not number.value or column.numbers is None:
        return
    if column.is_percent and not isinstance(number, Percentage):
        meanings = f"{exact(number.value)}%"
        meanings += f" or {Percentage(number.value)}" * (abs(number.value) <= 1)
        raise Refusal(
            f"{column.name} holds percentages, in which 16% counts as 0.16, so a bare "
            f"{exact(number.value)} is in doubt. Write {meanings}.",
            "file",
        )
    are_shares = column.is_percent or not (np.abs(column.numbers) > 1).any()
    if isinstance(number, Percentage) and not are_shares:
        raise Refusal(
            f"{column.name} holds plain numbers, and {number} would count as "
            f"{exact(number.value)}. Write the number as the column shows it.",
            "file",
        )


def check_scales(expression: Expression, table: Table) -> None:
    for part in walk(expression):
        match part:
            case Operation(("/",), (left, Number(100))) if column := _scale(left, table):
                if column.is_percent:
                    raise Refusal(
                        f"In {column.name}, 16% already counts as 0.16. Leave out the / 100.",
                        "file",
                    )
            case Operation((operator, *_), operands) if operator in _ON_ONE_SCALE:
                numbers = [number for operand in operands for number in _bare_numbers(operand)]
                for column in filter(None, (_scale(operand, table) for operand in operands)):
                    for number in numbers:
                        check_scale(column, number)


def _bare_numbers(expression: Expression) -> list[Number]:
    match unwrapped(expression):
        case Number() as number:
            return [number]
        case Call("c", operands) | Operation(("+" | "-",), (_,) as operands):
            return [number for operand in operands for number in _bare_numbers(operand)]
    return []


def _scale(expression: Expression, table: Table) -> Column | None:
    """A column on whose scale the expression still is, as a sum or a mean of columns is."""
    match unwrapped(expression, "I", "abs"):
        case Name(name):
            return table.columns[name]
        case Operation(("+" | "-", *_), operands):
            return next(filter(None, (_scale(operand, table) for operand in operands)), None)
        case Operation(("*" | "/",), (other, Number(by))) | Operation(("*",), (Number(by), other)):
            column = _scale(other, table)
            return column if column and column.is_percent and by != 100 else None
    return None
