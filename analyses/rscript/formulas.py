"""The right side of a formula, in R's names for the variables."""

from analyses.rscript.variables import Variables
from logitcore.model.spec import Term


def right_side(terms: tuple[Term, ...], intercept: bool, variables: Variables) -> str:
    parts = [":".join(variables.terms[text] for text in term) for term in terms]
    return summed(parts if intercept else ["0", *parts]) or "1"


def summed(parts: list[str]) -> str:
    return (" + " if sum(map(len, parts)) < 70 else " +\n    ").join(parts)
