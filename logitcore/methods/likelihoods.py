"""Deviances and AIC, as R gives them for the rows as supplied."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit, find_summit
from logitcore.fitting.likelihood import Likelihood, deviance_terms


@dataclass(frozen=True)
class Likelihoods:
    deviance: float
    null_deviance: float
    df_null: int
    log_likelihood: float | None
    aic: float | None


def likelihoods(fit: Fit) -> Likelihoods:
    units = fit.design.observations
    successes, trials = units.successes, units.trials
    log_likelihood = fit.trial_log_likelihood
    if trials.max() > 1:
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)
        log_likelihood += ways.sum()

    def deviance(eta: Floats) -> float:
        total = deviance_terms(successes, trials, fit.link.chances(eta[units.pattern])).sum()
        return float(total) if total > 1e-11 else 0.0  # a perfect fit, but for rounding

    intercept = fit.design.recipe.intercept
    return Likelihoods(
        deviance=deviance(fit.eta),
        null_deviance=deviance(null_eta(fit, intercept)),
        df_null=len(trials) - intercept,
        log_likelihood=log_likelihood if fit.has_likelihood else None,
        aic=2 * (fit.parameter_count - log_likelihood) if fit.has_likelihood else None,
    )


def null_eta(fit: Fit, intercept: bool) -> Floats:
    """By pattern, for the model with only the offset and, if asked, an intercept."""
    counts, offset = fit.design.by_pattern, fit.design.offset
    total = counts.trials.sum()
    if offset is None:
        return np.full(len(fit.eta), intercept * fit.link.quantile(counts.successes.sum() / total))
    if not intercept:
        return offset
    null = Likelihood(np.full((len(offset), 1), total**-0.5), counts.trials, fit.link, offset)
    return null.eta(find_summit(null, counts.successes))
