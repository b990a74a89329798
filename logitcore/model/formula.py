"""Between a Spec and its formula in R's notation."""

from collections.abc import Collection

from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic
from logitcore.model.spec import Outcome, Spec
from logitcore.model.syntax import (
    Call,
    Expression,
    Operation,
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
    outcome = _outcome(left, columns, base.outcome) if left else Outcome()
    expansion = Expansion(columns, outcome.columns)
    terms = expansion.terms(right)
    return base.replace(outcome=outcome, terms=terms, intercept=expansion.intercept)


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
    for part in parts:
        check_arithmetic(part, columns)
    texts = [str(unwrapped(part)) for part in parts]
    if form == "binary" and texts[0] == previous.response and previous.form != "failures":
        # The event, or a proportion's trials, are chosen outside the formula.
        return previous if previous.form != "trials" else Outcome(response=texts[0])
    return Outcome().replace(form=form, response=texts[0], partner="".join(texts[1:]))


def write_formula(spec: Spec) -> str:
    terms = [":".join(term) for term in spec.terms]
    right = " + ".join(terms if spec.intercept else ["0", *terms]) or "1"
    return f"{_left_side(spec.outcome)} ~ {right}".lstrip()


def _left_side(outcome: Outcome) -> str:
    if outcome.form in ("binary", "proportion") or not outcome.chosen:
        return outcome.response
    if outcome.form == "failures":
        return f"cbind({outcome.response}, {outcome.partner})"
    successes, trials = _operand(outcome.response), _operand(outcome.partner)
    return f"cbind({successes}, {trials} - {successes})"


def _operand(text: str) -> str:
    return f"({text})" if isinstance(parse_expression(text), Operation) else text
