"""The ordinary binomial model. statsmodels makes the fit of record, from our solver's start."""

import warnings

import numpy as np
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.fitting.basis import orthonormalise
from logitcore.fitting.firth import fit_firth
from logitcore.fitting.fit import Fit, converged_position, not_converged
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.links import LOGIT
from logitcore.fitting.separation import separated_patterns
from logitcore.model.design import Design


def fit_binomial(design: Design) -> Fit:
    """By maximum likelihood or, where separation leaves no finite maximum, by Firth's method."""
    successes, trials = design.pooled_successes, design.pooled_trials
    basis = orthonormalise(design.matrix, trials)
    if not basis.rank:
        raise Refusal("Every predictor is zero in every row. Add an intercept.", "formula")
    likelihood = Likelihood(basis.matrix, trials, LOGIT)
    overall = LOGIT.quantile(successes.sum() / trials.sum())
    start = converged_position(likelihood, overall * trials @ basis.matrix, successes)
    separated = separated_patterns(likelihood, successes, start)
    if separated.any():
        return fit_firth(design, basis, likelihood, separated)
    position, covariance = _fit_of_record(likelihood, successes, start)
    return Fit(design, basis, likelihood, position, covariance, "maximum likelihood", separated)


def _fit_of_record(
    likelihood: Likelihood, successes: Floats, start: Floats
) -> tuple[Floats, Floats]:
    # The basis is scaled to the trials; undoing that suits statsmodels' absolute tolerances.
    scale = np.sqrt(likelihood.trials.sum())
    outcomes = np.column_stack([successes, likelihood.trials - successes])
    with warnings.catch_warnings(action="ignore", category=ModelWarning), np.errstate(all="ignore"):
        model = GLM(outcomes, likelihood.matrix * scale, Binomial(), hasconst=True)
        result = model.fit(start / scale, method="newton", cov_type="eim", skip_hessian=True)
    if not result.mle_retvals["converged"]:
        raise not_converged()
    return result.params * scale, result.cov_params() * scale**2
