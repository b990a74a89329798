"""The notation of filters and computed columns: a formula's arithmetic, and also levels, dates,
percentages and conditions that are joined."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from lark import Lark, Token, UnexpectedInput, v_args

from logitcore.errors import Refusal
from logitcore.model import syntax
from logitcore.model.syntax import Expression, Number, Operation, Text
from logitcore.wording import quoted

_GRAMMAR = rf"""
    ?either: both (_OR both)*
    ?both: negated (_AND negated)*
    ?negated: comparison | NOT negated -> signed
    ?comparison: sum | sum (COMPARE | IN) sum -> binary | sum "=" sum -> equal
    ?product: signed | product TIMES signed -> binary
    ?atom: NUMBER -> number
         | PERCENTAGE -> percentage
         | DATE -> date
         | TEXT -> text
         | NAME -> name
         | QUOTED -> quoted_name
         | "(" either ")" -> parenthesis
         | NAME "(" either ("," either)* ")" -> call

    _OR: /\|\|?|or\b/i
    _AND: /&&?|and\b/i
    NOT: "!"
    PERCENTAGE.2: /([0-9]+\.?[0-9]*|\.[0-9]+) ?%(?!in%)/
    DATE.2: /[0-9]{{4}}-[0-9][0-9]?-[0-9][0-9]?(?![0-9.])/
    TEXT: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|“[^”]*”|‘[^’]*’/s
    {syntax.ARITHMETIC}
"""


@dataclass(frozen=True)
class Percentage(Number):
    def __str__(self) -> str:
        return np.format_float_positional(100 * self.value, 12, fractional=False, trim="-") + "%"


@v_args(inline=True)
class _Builder(syntax.Builder):
    def either(self, *parts: Expression) -> Operation:
        return Operation(("|",) * (len(parts) - 1), parts)

    def both(self, *parts: Expression) -> Operation:
        return Operation(("&",) * (len(parts) - 1), parts)

    def equal(self, left: Expression, right: Expression) -> Operation:
        return Operation(("==",), (left, right))

    def percentage(self, text: Token) -> Percentage:
        return Percentage(self.number(Token("NUMBER", f"{text.rstrip(' %')}e-2")).value)

    def date(self, text: Token) -> Text:
        return Text("-".join(part.zfill(2) for part in text.split("-")))

    def text(self, text: Token) -> Text:
        return Text(re.sub(r"""\\(["'\\])""", r"\1", text[1:-1]))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start="either", transformer=_Builder())


@lru_cache(maxsize=1024)
def parse_step(text: str) -> Expression:
    syntax.check_length(text)
    try:
        expression: Expression = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        if syntax.stops_early(error):
            raise Refusal("It stops early. Finish it, and close every bracket.", "file") from None
        raise Refusal(
            f"It cannot be read from {quoted(text[error.pos_in_stream :].strip()[:25])} on. Put a "
            "name that has spaces or symbols in backticks and a level in quotes, and join "
            'conditions with & or |, as in `body mass` > 2.5 & site == "north bog".',
            "file",
        ) from None
    syntax.check_depth(expression, 0)
    return expression


def written_number(text: str) -> Number | None:
    """Of 2.5 or 2.5%, typed by itself."""
    try:
        value = float(text.replace("%", "e-2"))
    except ValueError:
        return None
    return Percentage(value) if "%" in text else Number(value)
