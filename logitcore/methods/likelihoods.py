"""Deviances and AIC, as R gives them for the rows as supplied."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import deviance_terms


@dataclass(frozen=True)
class Likelihoods:
    deviance: float
    null_deviance: float
    df_null: int
    # None for a penalised fit, whose likelihood is not at its maximum and must not be compared.
    log_likelihood: float | None
    aic: float | None


def likelihoods(fit: Fit) -> Likelihoods:
    design = fit.design
    successes, trials = design.counts.successes, design.counts.trials
    failures = trials - successes
    chances = fit.link.chances(fit.eta[design.patterns.group])
    intercept = design.recipe.intercept
    null_eta = fit.link.quantile(np.array([successes.sum() / trials.sum()])) * intercept
    log_likelihood = float(successes @ np.log(chances[0]) + failures @ np.log(chances[1]))
    if not design.one_trial_rows:
        log_likelihood += (
            gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        ).sum()
    return Likelihoods(
        deviance=total(deviance_terms(successes, trials, chances)),
        null_deviance=total(deviance_terms(successes, trials, fit.link.chances(null_eta))),
        df_null=len(trials) - intercept,
        log_likelihood=None if fit.penalised else log_likelihood,
        aic=None if fit.penalised else 2 * (fit.basis.rank - log_likelihood),
    )


def total(terms: Floats) -> float:
    """A perfect fit has a deviance of zero, not of rounding error."""
    value = float(terms.sum())
    return value if value > 1e-11 else 0.0
