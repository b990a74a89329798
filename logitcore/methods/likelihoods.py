"""Deviances and AIC, as R gives them for the rows as supplied."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit, find_summit, log_likelihood_at
from logitcore.fitting.likelihood import Likelihood, deviance_terms
from logitcore.fitting.newton import maximise
from logitcore.model.design import Units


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
    log_likelihood = fit.trial_log_likelihood + log_ways(units)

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


def log_ways(units: Units) -> float:
    """The binomial coefficients' part of the log-likelihood."""
    successes, trials = units.successes, units.trials
    if trials.max() == 1:
        return 0.0
    return (gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)).sum()


def row_log_likelihood(fit: Fit) -> float:
    """The highest that the model can reach, with no penalty or dispersion, for comparing models.

    It counts the rows as supplied, since each model would pool them in its own way.
    """
    if not fit.penalised:
        return fit.trial_log_likelihood + log_ways(fit.design.by_row)
    ordinary = fit.whole.likelihood.unpenalised
    found = maximise(ordinary, fit.position[None], fit.whole.successes[None], tolerance=1e-10)
    return log_likelihood_at(fit, ordinary.eta(found.positions[0])) + log_ways(fit.design.by_row)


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
