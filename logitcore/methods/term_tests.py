"""Type II likelihood-ratio tests: each term against the model without it and what contains it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import chdtrc, fdtrc

from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import deviance_terms
from logitcore.fitting.newton import maximise
from logitcore.model.spec import Term


@dataclass(frozen=True)
class Test:
    df: int
    statistic: float  # chi-squared, or F where dispersion is estimated
    p: float


def term_tests(fit: Fit) -> tuple[dict[Term, Test], Test]:
    """The test of each term, and that of all terms together."""
    terms = fit.design.recipe.terms

    @cache
    def submodel(kept: tuple[Term, ...]) -> tuple[float, int]:
        return _submodel(fit, kept)

    def compare(smaller: tuple[Term, ...], larger: tuple[Term, ...]) -> Test:
        rise, lost = np.subtract(submodel(smaller), submodel(larger))
        df, rise = -int(lost), max(rise, 0)
        if df < 1:
            return Test(0, np.nan, np.nan)
        if fit.dispersion is None:
            return Test(df, rise, chdtrc(df, rise))
        ratio = rise / df / fit.dispersion
        return Test(df, ratio, fdtrc(df, fit.df_residual, ratio))

    tests = {}
    for term in terms:
        larger = tuple(other for other in terms if not set(term) < set(other))
        tests[term] = compare(tuple(other for other in larger if other != term), larger)
    return tests, compare((), terms)


def _submodel(fit: Fit, kept: tuple[Term, ...]) -> tuple[float, int]:
    """Its deviance and rank. A penalised fit keeps the full model's penalty, as in logistf."""
    recipe, whole = fit.design.recipe, fit.whole
    likelihood, successes = whole.likelihood, whole.successes[None]
    if kept == recipe.terms and fit.has_infinite_estimates:
        chances = fit.link.chances(fit.eta)
        return deviance_terms(whole.successes, likelihood.trials, chances).sum(), fit.rank
    columns = [0] * recipe.intercept + [c for term in kept for c in recipe.term_columns[term]]
    # With no intercept, a remaining category takes over the constant, whatever its reference.
    categorical = any(all(recipe.variables[text].levels for text in term) for term in kept)
    constant = (
        likelihood.trials @ likelihood.matrix if categorical and not recipe.intercept else None
    )
    directions = whole.basis.span(columns, constant)
    start = likelihood.flat_start(whole.successes)
    if not fit.separated.any() and kept:
        # The maximum of the quadratic approximation, which is usually one step from the answer.
        information = directions.T @ np.linalg.inv(fit.covariance)
        near = directions @ np.linalg.solve(information @ directions, information @ fit.position)
        candidates = np.array([near, directions @ (start @ directions)])
        start = candidates[np.nanargmin(likelihood.deviance(candidates, successes))]
    solution = maximise(
        likelihood, (start @ directions @ directions.T)[None], successes, None, 1e-9, directions
    )
    deviance = likelihood.deviance(solution.positions, successes)[0]
    return deviance if solution.converged[0] else np.nan, directions.shape[1]
