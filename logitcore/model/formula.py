"""Between a Spec and its formula in R's notation."""

from collections.abc import Collection

from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic, is_comparison, require_column
from logitcore.model.spec import EACH_ROW, GroupTerm, Outcome, Spec, Term
from logitcore.model.syntax import (
    Call,
    Expression,
    Name,
    Number,
    Operation,
    columns_in,
    parse_expression,
    parse_sides,
    unwrapped,
)
from logitcore.model.terms import Expansion


def read_formula(text: str, columns: Collection[str], base: Spec | None = None) -> Spec:
    """`base` with the formula's outcome and terms, keeping what a formula cannot say."""
    base = base or Spec()
    left, right = parse_sides(text)
    if right is None:
        raise Refusal("Name the predictors after the ~, or write 1 for none.", "formula")
    outcome = _outcome(left, columns, base.outcome) if left else _unfinished(base.outcome)
    expansion = Expansion(columns, outcome.columns)
    fixed, groups = _split(right, columns)
    terms = expansion.terms(fixed)
    return base.replace(outcome=outcome, terms=terms, intercept=expansion.intercept, groups=groups)


def _split(right: Expression, columns: Collection[str]) -> tuple[Expression, tuple[GroupTerm, ...]]:
    """The fixed part of a right-hand side, and its `(… | …)` terms."""
    parts: list[tuple[str, Expression]] = [("+", right)]
    if isinstance(right, Operation) and right.operators[0] in "+-" and len(right.operands) > 1:
        parts = list(zip(("+", *right.operators), right.operands, strict=True))
    fixed: list[tuple[str, Expression]] = [("+", Number(1))]
    groups: list[GroupTerm] = []
    for sign, part in parts:
        match sign, part:
            case "+", Call("", (Operation(("|" | "||" as bar,), (varying, grouping)),)):
                expansion = Expansion(columns, ())
                terms = expansion.terms(varying)
                shared = {
                    "terms": terms,
                    "intercept": expansion.intercept,
                    "correlated": bar == "|" or not terms,
                }
                groups += [
                    GroupTerm.model_validate({"factors": f} | shared)
                    for f in _groupings(grouping, columns)
                ]
            case _:
                fixed.append((sign, part))
    signs, operands = zip(*fixed, strict=True)
    return Operation(signs[1:] or ("+",), operands), tuple(dict.fromkeys(groups))


def _groupings(grouping: Expression, columns: Collection[str]) -> list[tuple[str, ...]]:
    """`site / plot` is site, and plot within site, which lme4 calls plot:site."""
    match unwrapped(grouping, "factor"):
        case Name(column):
            if column != EACH_ROW:
                require_column(column, columns)
            return [(column,)]
        case Operation(("/" | ":" as operator,), (left, right)):
            outer, inner = _groupings(left, columns), _groupings(right, columns)
            if (EACH_ROW,) not in outer + inner:
                if operator == "/":
                    return outer + [factors + outer[-1] for factors in inner]
                return [a + b for a in outer for b in inner]
    raise Refusal(
        f"After the |, write a column, site / plot or site:plot, and not {grouping}.", "formula"
    )


def _unfinished(outcome: Outcome) -> Outcome:
    """An outcome that is half chosen has no left side, and must survive edits to the right."""
    return Outcome() if outcome.chosen else outcome


def _outcome(left: Expression, columns: Collection[str], previous: Outcome) -> Outcome:
    match unwrapped(left):
        case Call("cbind", (successes, Operation(("-",), (trials, again)))) if again == successes:
            form, parts = "trials", [successes, unwrapped(trials)]
        case Call("cbind", (successes, failures)):
            form, parts = "failures", [successes, failures]
        case Call("cbind"):
            raise Refusal("cbind() takes two counts: the successes, then the failures.", "formula")
        case response:
            form, parts = "binary", [unwrapped(response, "factor")]
    check_arithmetic(parts[0], columns)
    if len(parts) > 1 and not isinstance(parts[1], Number):  # as in cbind(dead, 10 - dead)
        check_arithmetic(parts[1], columns)
    texts = [str(unwrapped(part)) for part in parts]
    # A proportion's trials, and the event, are chosen outside the formula.
    if form == "binary" and previous.form == "proportion":
        if columns_in(parts[0]) == previous.response_columns and not is_comparison(parts[0]):
            return previous.replace(response=texts[0])
    elif (form, texts[0]) == (previous.form, previous.response) and form == "binary":
        return previous
    return Outcome().replace(form=form, response=texts[0], partner="".join(texts[1:]))


def write_formula(spec: Spec) -> str:
    parts = [_right_side(spec.terms, spec.intercept), *map(write_group, spec.groups)]
    return f"{_left_side(spec.outcome)} ~ {' + '.join(parts)}".lstrip()


def write_group(group: GroupTerm) -> str:
    factors = ":".join(str(Name(factor)) for factor in group.factors)
    bar = "|" if group.correlated else "||"
    return f"({_right_side(group.terms, group.intercept)} {bar} {factors})"


def _right_side(terms: tuple[Term, ...], intercept: bool) -> str:
    written = [":".join(term) for term in terms]
    return " + ".join(written if intercept else ["0", *written]) or "1"


def _left_side(outcome: Outcome) -> str:
    if not outcome.chosen:
        return ""
    if outcome.form in ("binary", "proportion"):
        return outcome.response
    if outcome.form == "failures":
        return f"cbind({outcome.response}, {outcome.partner})"
    successes, trials = _operand(outcome.response), _operand(outcome.partner)
    return f"cbind({successes}, {trials} - {successes})"


def _operand(text: str) -> str:
    return f"({text})" if isinstance(parse_expression(text), Operation) else text
