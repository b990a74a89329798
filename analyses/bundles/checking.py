"""A Spec that came in a file, held to the rules of one that was typed."""

from collections import Counter
from collections.abc import Collection

from logitcore.errors import Refusal
from logitcore.model.arithmetic import check_arithmetic
from logitcore.model.formula import read_formula, write_formula
from logitcore.model.spec import Spec, Term
from logitcore.model.syntax import Number, parse_expression


def check_spec(spec: Spec, columns: Collection[str]) -> None:
    _check_model(spec, columns)
    if spec.before and spec.before.before:
        raise Refusal("It has more than one earlier model.", "formula")
    owners = [spec, *filter(None, [spec.before])]
    rivals = [owner.replace(**dict(rival)) for owner in owners for rival in owner.compare.rivals]
    # These may name a column that has since gone, which the comparison itself reports.
    for model in owners[1:] + rivals:
        _check_model(model, model.columns)


def _check_model(spec: Spec, columns: Collection[str]) -> None:
    """Its formula must be one that could be typed, and must mean just what the Spec does."""
    outcome = spec.outcome
    check_arithmetic(parse_expression(outcome.response), columns)
    if outcome.partner and not isinstance(trials := parse_expression(outcome.partner), Number):
        check_arithmetic(trials, columns)
    if _meaning(read_formula(write_formula(spec), columns)) != _meaning(spec):
        raise Refusal("Its terms are not those that its formula would give.", "formula")


def _meaning(spec: Spec) -> object:
    """Without the order of terms, which clicks and typing can give differently."""
    groups = Counter((g.factors, g.intercept, _unordered(g.terms)) for g in spec.groups)
    return spec.intercept, _unordered(spec.terms), groups


def _unordered(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(sorted(tuple(sorted(term)) for term in terms))
