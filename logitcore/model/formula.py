"""Between a Spec and its formula in R's notation."""

from collections.abc import Collection

from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic, is_comparison
from logitcore.model.spec import Outcome, Spec
from logitcore.model.syntax import (
    Call,
    Expression,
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
    terms = expansion.terms(right)
    return base.replace(outcome=outcome, terms=terms, intercept=expansion.intercept)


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
    for part in parts:
        check_arithmetic(part, columns)
    texts = [str(unwrapped(part)) for part in parts]
    # A proportion's trials, and the event, are chosen outside the formula.
    if form == "binary" and previous.form == "proportion":
        if columns_in(parts[0]) == previous.replace(partner="").columns and not is_comparison(
            parts[0]
        ):
            return previous.replace(response=texts[0])
    elif (form, texts[0]) == (previous.form, previous.response) and form == "binary":
        return previous
    return Outcome().replace(form=form, response=texts[0], partner="".join(texts[1:]))


def write_formula(spec: Spec) -> str:
    terms = [":".join(term) for term in spec.terms]
    right = " + ".join(terms if spec.intercept else ["0", *terms]) or "1"
    return f"{_left_side(spec.outcome)} ~ {right}".lstrip()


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
