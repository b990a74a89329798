"""Type II likelihood-ratio tests: each term against the model without it and what contains it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.landscape import SHARED_PASS
from logitcore.fitting.newton import chunks
from logitcore.methods.submodels import submodel_deviances
from logitcore.model.spec import Term


@dataclass(frozen=True)
class Test:
    df: int
    statistic: float  # chi-squared, or F where dispersion is estimated
    p: float


def deviance_test(fit: Fit, rise: float, df: int) -> Test:
    """Of a submodel whose deviance is `rise` above that of a model with this fit's dispersion."""
    rise = max(rise, 0)
    if df < 1:
        return Test(0, np.nan, np.nan)
    if fit.dispersion is None:
        return Test(df, rise, chdtrc(df, rise))
    ratio = rise / df / fit.dispersion
    return Test(df, ratio, fdtrc(df, fit.df_tests, ratio))


def term_tests(fit: Fit) -> tuple[dict[Term, Test], Test]:
    """The test of each term, and that of all terms together."""
    terms = fit.design.recipe.terms
    pairs = [compared_terms(terms, term) for term in terms] + [((), terms)]
    models = list(dict.fromkeys(kept for pair in pairs for kept in pair))
    deviances, sizes = dict[tuple[Term, ...], float](), dict[tuple[Term, ...], int]()
    for some in chunks(fit.whole.likelihood, len(models), at_least=SHARED_PASS):
        spans = [submodel_directions(fit, kept) for kept in models[some]]
        deviances.update(zip(models[some], submodel_deviances(fit, spans), strict=True))
        sizes.update(zip(models[some], (span.shape[1] for span in spans), strict=True))
    *each, together = (
        deviance_test(fit, deviances[smaller] - deviances[larger], sizes[larger] - sizes[smaller])
        for smaller, larger in pairs
    )
    return dict(zip(terms, each, strict=True)), together


def submodel_directions(fit: Fit, kept: tuple[Term, ...]) -> Floats:
    recipe, likelihood = fit.design.recipe, fit.whole.likelihood
    columns = [0] * recipe.intercept + [c for term in kept for c in recipe.term_columns[term]]
    # With no intercept, a remaining category takes over the constant, whatever its reference.
    stands_in = recipe.implies_constant(kept) and not recipe.intercept
    return fit.whole.basis.span(
        columns, likelihood.trials @ likelihood.matrix if stands_in else None
    )


def compared_terms(
    terms: tuple[Term, ...], term: Term
) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The smaller and the larger model of a term's test."""
    larger = tuple(other for other in terms if not set(term) < set(other))
    return tuple(other for other in larger if other != term), larger
