"""The arithmetic that a formula may use: what is allowed, and its value on columns of numbers."""

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.model.syntax import Call, Expression, Name, Number, Operation, unwrapped, walk
from logitcore.wording import every, listed, quoted

COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    **COMPARISONS,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "": np.asarray,
    "I": np.asarray,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
}


def is_comparison(expression: Expression) -> bool:
    inside = unwrapped(expression, "I", "factor")
    return isinstance(inside, Operation) and inside.operators[0] in COMPARISONS


def require_column(name: str, columns: Collection[str]) -> None:
    if name in columns:
        return
    by_lower_case = {column.lower(): column for column in columns}
    close = get_close_matches(name.lower(), by_lower_case, n=1)
    hint = (
        f"Did you mean {Name(by_lower_case[close[0]])}?"
        if close
        else f"The columns are {listed((str(Name(c)) for c in columns), 12)}."
    )
    raise Refusal(f"There is no column {quoted(name)}. {hint}", "formula")


def check_arithmetic(expression: Expression, columns: Collection[str]) -> None:
    """Refuse anything but arithmetic on known columns."""
    parts = list(walk(expression))
    for part in parts:
        match part:
            case Name(column):
                require_column(column, columns)
            case Call(function) if function not in FUNCTIONS:
                known = every(f"{name}()" for name in FUNCTIONS if name)
                raise Refusal(
                    f"{function}() cannot be used here. Arithmetic has {known}, "
                    "and a whole term can be factor(), poly(), ns(), scale() or offset().",
                    "formula",
                )
            case Call(function, _, names) if names != ("",):
                raise Refusal(f"In {part}, give {function}() just one value.", "formula")
            case Operation(operators) if operators[0] in OPERATORS:
                pass
            case Number() | Call():
                pass
            case _:
                raise Refusal(f"{quoted(str(part))} is not arithmetic on columns.", "formula")
    if not any(isinstance(part, Name) for part in parts):
        raise Refusal(f"{quoted(str(expression))} uses no column. Remove it.", "formula")


@np.errstate(all="ignore")
def evaluate(expression: Expression, numbers: Mapping[str, Floats]) -> Floats:
    """The value of a checked expression: NaN or infinite where it is undefined."""
    match expression:
        case Number(value):
            return np.asarray(value)
        case Name(column):
            return numbers[column]
        case Call(function, (operand,)):
            return FUNCTIONS[function](evaluate(operand, numbers))
        case Operation((sign,), (operand,)):
            return OPERATORS[sign](0.0, evaluate(operand, numbers))
        case Operation(operators, (first, *rest)):
            total = evaluate(first, numbers)
            for operator, operand in zip(operators, rest, strict=True):
                other = evaluate(operand, numbers)
                result = OPERATORS[operator](total, other)
                total = np.where(np.isnan(total) | np.isnan(other), np.nan, result)
            return total
    raise AssertionError(f"unchecked expression {expression}")
