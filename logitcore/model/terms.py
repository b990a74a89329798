"""R's term algebra: what `a * b`, `a / b`, `(a + b)^2` and `- 1` expand to."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from logitcore.errors import Refusal
from logitcore.model.spec import Term
from logitcore.model.syntax import Call, Expression, Keyword, Name, Number, Operation
from logitcore.model.variables import check_variable
from logitcore.wording import quoted

MAX_MODEL_COLUMNS = 500

_Terms = list[frozenset[str]]


@dataclass
class Expansion:
    """Expands a right-hand side, noting the intercept and the order of the variables on the way."""

    columns: Collection[str]
    outcome_columns: Collection[str]
    intercept: bool = True
    _order: dict[str, int] = field(default_factory=dict)

    def terms(self, expression: Expression) -> tuple[Term, ...]:
        expanded = sorted(self._expand(expression, adding=True), key=len)
        return tuple(tuple(sorted(term, key=self._order.__getitem__)) for term in expanded)

    def _expand(self, expression: Expression, adding: bool) -> _Terms:
        match expression:
            case Number(value) if value in (0, 1):
                self.intercept = (value == 1) == adding
                return []
            case Keyword("."):
                others = (c for c in self.columns if c not in self.outcome_columns)
                return _distinct(self._variable(Name(column)) for column in others)
            case Call("", (inside,)):
                return self._expand(inside, adding)
            case Operation(operators, operands) if operators[0] in ("+", "-"):
                signs = operators if len(operands) == 1 else ("+", *operators)
                return self._sum(zip(signs, operands, strict=True), adding)
            case Operation(("^",), (base, exponent)):
                return self._power(base, exponent, adding)
            case Operation((operator,), (left, right)):
                return self._product(expression, operator, left, right, adding)
        return [self._variable(expression)]

    def _variable(self, expression: Expression) -> frozenset[str]:
        check_variable(expression, self.columns)
        self._order.setdefault(str(expression), len(self._order))
        return frozenset([str(expression)])

    def _sum(self, parts: Iterable[tuple[str, Expression]], adding: bool) -> _Terms:
        total: _Terms = []
        for sign, part in parts:
            terms = self._expand(part, adding == (sign == "+"))
            total = (
                _distinct(total + terms) if sign == "+" else [t for t in total if t not in terms]
            )
        return total

    def _power(self, base: Expression, exponent: Expression, adding: bool) -> _Terms:
        terms = self._expand(base, adding)
        degree = exponent.value if isinstance(exponent, Number) else 0.0
        # R silently reads x^2 as x, which is never what was meant.
        if len(terms) < 2 or degree < 2 or not degree.is_integer():
            raise Refusal(
                f"In a formula, ^ crosses terms, as in (a + b)^2. "
                f"For a power, write I({base}^{exponent}).",
                "formula",
            )
        total = terms
        for _ in range(min(int(degree), len(terms)) - 1):
            total = _distinct(a | b for a in terms for b in total)
        return total

    def _product(
        self, whole: Expression, operator: str, left: Expression, right: Expression, adding: bool
    ) -> _Terms:
        if operator in ("|", "||"):
            raise Refusal(f"Write a random effect as a term of its own: + ({whole}).", "formula")
        crossing = operator in ("*", ":", "/", "%in%")
        if not crossing or isinstance(left, Number) or isinstance(right, Number):
            raise Refusal(f"For arithmetic in a formula, write I({whole}).", "formula")
        first, second = self._expand(left, adding), self._expand(right, adding)
        if not first or not second:
            raise Refusal(f"One side of {quoted(str(whole))} has no predictor.", "formula")
        if operator == "/":
            return _distinct(first + [frozenset().union(*first, b) for b in second])
        if operator == "%in%":
            return _distinct(frozenset().union(a, *second) for a in first)
        crossed = _distinct(a | b for a in first for b in second)
        return crossed if operator == ":" else _distinct(first + second + crossed)


def _distinct(terms: Iterable[frozenset[str]]) -> _Terms:
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > MAX_MODEL_COLUMNS:
        raise Refusal(
            f"The formula expands to more than {MAX_MODEL_COLUMNS} terms. Use fewer.", "formula"
        )
    return distinct
