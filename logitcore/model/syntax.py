"""R's expression syntax as a tree. Text is parsed and printed here, and never executed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from logitcore.errors import Refusal
from logitcore.wording import quoted

MAX_LENGTH = 10_000
MAX_DEPTH = 30

_PLAIN_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_RESERVED = {
    *("if", "else", "for", "in", "while", "repeat", "function", "next", "break"),
    *("TRUE", "FALSE", "NULL", "NA", "Inf", "NaN", "."),
}
# Shared with the grammar of steps. Each says what a product and an atom are.
ARITHMETIC = rf"""
    ?sum: product (SIGN product)*
    ?signed: power | SIGN signed
    ?power: atom | atom POWER signed -> binary

    COMPARE.2: "<=" | ">=" | "==" | "!=" | "<" | ">"
    SIGN: "+" | "-"
    TIMES: "*" | "/"
    IN: "%in%"
    POWER: "^"
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
    NAME: /{_PLAIN_NAME}/
    QUOTED: /`(\\.|[^`\\])+`/s
    %ignore /\s+/
"""
_GRAMMAR = rf"""
    formula: [grouped] "~" [grouped]
    ?grouped: comparison | grouped BAR comparison -> binary
    ?comparison: sum | sum COMPARE sum -> binary
    ?product: nested | product TIMES nested -> binary
    ?nested: crossed | nested IN crossed -> binary
    ?crossed: signed | crossed COLON signed -> binary
    ?atom: NUMBER -> number
         | NAME -> name
         | QUOTED -> quoted_name
         | "(" grouped ")" -> parenthesis
         | NAME "(" argument ("," argument)* ")" -> call
    ?argument: grouped | NAME "=" grouped -> named

    BAR: "||" | "|"
    COLON: ":"
    {ARITHMETIC}
"""


@dataclass(frozen=True)
class Number:
    value: float

    def __str__(self) -> str:
        # R writes whichever of the two forms is shorter, and names coefficients after it.
        fixed = np.format_float_positional(self.value, trim="-")
        return min(fixed, np.format_float_scientific(self.value, trim="-"), key=len)


@dataclass(frozen=True)
class Name:
    column: str

    def __str__(self) -> str:
        if re.fullmatch(_PLAIN_NAME, self.column) and self.column not in _RESERVED:
            return self.column
        return "`" + re.sub(r"([`\\])", r"\\\1", self.column).replace("\n", r"\n") + "`"


@dataclass(frozen=True)
class Keyword:
    """`TRUE`, `FALSE`, or the dot that stands for every other column."""

    word: str

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Text:
    """A level or a date, which a preparation step can hold and a formula cannot."""

    value: str

    def __str__(self) -> str:
        return '"' + re.sub(r'(["\\])', r"\\\1", self.value) + '"'


@dataclass(frozen=True)
class Operation:
    """Operands in order, joined by `operators`. A sign has one operand and one operator."""

    operators: tuple[str, ...]
    operands: tuple["Expression", ...]

    def __str__(self) -> str:
        first, *rest = self.operands
        if not rest:
            return f"{self.operators[0]}{first}"
        joints = (op if op in "/^:" else f" {op} " for op in self.operators)
        return str(first) + "".join(f"{j}{part}" for j, part in zip(joints, rest, strict=True))


@dataclass(frozen=True)
class Call:
    """A function call. Parentheses are a call of the function with no name."""

    function: str
    operands: tuple["Expression", ...]
    names: tuple[str, ...] = ("",)

    def __str__(self) -> str:
        pairs = zip(self.names, self.operands, strict=True)
        return f"{self.function}({', '.join(f'{n} = {x}' if n else str(x) for n, x in pairs)})"


Expression = Number | Name | Keyword | Text | Operation | Call


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Operation | Call):
        for operand in expression.operands:
            yield from walk(operand)


def columns_in(expression: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(e.column for e in walk(expression) if isinstance(e, Name)))


def unwrapped(expression: Expression, *functions: str) -> Expression:
    """The expression without its outer parentheses, nor outer calls of `functions`."""
    while isinstance(expression, Call) and expression.function in ("", *functions):
        if len(expression.operands) > 1:
            break
        expression = expression.operands[0]
    return expression


def label(text: str) -> str:
    """An expression as it is named in results: without backticks."""
    return re.sub(r"`((?:\\.|[^`\\])+)`", lambda found: _unescaped(found[1]), text)


def _unescaped(text: str) -> str:
    return re.sub(r"(?s)\\(.)", lambda found: "\n" if found[1] == "n" else found[1], text)


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def formula(self, *sides: Expression | None) -> tuple[Expression | None, ...]:
        return sides

    def number(self, text: Token) -> Number:
        if np.isinf(float(text)):
            raise Refusal(f"The number {text} is too large.", "formula")
        return Number(float(text))

    def name(self, text: Token) -> Name | Keyword:
        return Keyword(str(text)) if text in ("TRUE", "FALSE", ".") else Name(str(text))

    def quoted_name(self, text: Token) -> Name:
        return Name(_unescaped(text[1:-1]))

    def binary(self, left: Expression, operator: Token, right: Expression) -> Operation:
        return Operation((str(operator),), (left, right))

    def sum(self, *parts: Any) -> Operation:
        return Operation(tuple(map(str, parts[1::2])), parts[::2])

    def signed(self, sign: Token, operand: Expression) -> Operation:
        return Operation((str(sign),), (operand,))

    def parenthesis(self, inside: Expression) -> Call:
        return Call("", (inside,))

    def named(self, name: Token, value: Expression) -> tuple[str, Expression]:
        return str(name), value

    def call(self, function: Token, *arguments: Any) -> Call:
        pairs = (a if isinstance(a, tuple) else ("", a) for a in arguments)
        names, operands = zip(*pairs, strict=True)
        return Call("factor" if function == "as.factor" else str(function), operands, names)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["formula", "grouped"], transformer=Builder())


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A formula can have at most {MAX_LENGTH:,} characters.", "formula")


def stops_early(error: UnexpectedInput) -> bool:
    return getattr(getattr(error, "token", None), "type", "") == "$END"


def _parse(text: str, start: str) -> Any:
    check_length(text)
    try:
        parsed: Any = _parser().parse(text, start)
    except UnexpectedInput as error:
        raise Refusal(_syntax_message(text, start, error), "formula") from None
    for side in filter(None, parsed if start == "formula" else [parsed]):
        check_depth(side, 0)
    return parsed


def check_depth(expression: Expression, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Refusal(f"The formula is nested more than {MAX_DEPTH} deep. Simplify it.", "formula")
    for operand in getattr(expression, "operands", ()):
        check_depth(operand, depth + 1)


def _syntax_message(text: str, start: str, error: UnexpectedInput) -> str:
    if start == "formula" and "~" not in text:
        return "A formula needs a ~ between the outcome and the predictors, as in survived ~ size."
    if stops_early(error):
        return "The formula stops early. Finish its last term and close every bracket."
    rest = text[error.pos_in_stream :].strip()[:25]
    if rest.startswith(("'", '"')):
        return (
            "A formula takes no text in quotes. Put a column's name in backticks, as in "
            "`body mass`, and choose an outcome's event outside the formula."
        )
    return (
        f"The formula cannot be read from {quoted(rest)} on. Join terms with +, and put a name "
        "that has spaces or symbols in backticks, as in `body mass`."
    )


def parse_sides(text: str) -> tuple[Expression | None, Expression | None]:
    left, right = _parse(text, "formula")
    return left, right


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    return _parse(text, "grouped")
