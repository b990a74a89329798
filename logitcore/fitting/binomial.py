"""The ordinary binomial model. statsmodels makes the fit of record, from our solver's summit."""

import warnings

import numpy as np
from statsmodels.genmod.families import Binomial, links
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.fitting.fit import Fit, Surface, find_summit, surface_of
from logitcore.fitting.separation import Survey

STATSMODELS_LINKS = {
    "logit": links.Logit,
    "probit": links.Probit,
    "cloglog": links.CLogLog,
    "cauchit": links.Cauchy,
}


def fit_binomial(survey: Survey) -> Fit:
    design, whole, separated = survey.design, survey.surface, survey.separated
    surface, start = whole, survey.summit
    if separated.all():
        raise Refusal(
            "Complete separation: the predictors give the outcome of every row without error, so "
            "no estimate is finite. Choose the logit link and Firth's method, or fewer predictors.",
            "model",
        )
    if separated.any():
        surface, start = surface_of(design, whole.likelihood.link, ~separated), None
    if start is None:
        start = find_summit(surface.likelihood, surface.successes)
    position, covariance = _fit_of_record(surface, start)
    return Fit(design, whole, surface, position, covariance, separated)


def _fit_of_record(surface: Surface, summit: Floats) -> tuple[Floats, Floats]:
    likelihood, successes = surface.likelihood, surface.successes
    # statsmodels rounds a chance to 0 or 1 within 2e-16, which would misplace an extreme outlier.
    success, failure = likelihood.link.chances(likelihood.eta(summit))
    failures = likelihood.trials - successes
    if not len(summit) or (successes[success < 1e-9].any() or failures[failure < 1e-9].any()):
        return summit, np.linalg.inv(likelihood.information(summit[None])[0])

    # The basis is scaled to the trials; undoing that suits statsmodels' absolute tolerances.
    scale = np.sqrt(likelihood.trials.sum())
    family = Binomial(STATSMODELS_LINKS[likelihood.link.name]())
    outcomes = np.column_stack([successes, failures])
    with warnings.catch_warnings(action="ignore", category=ModelWarning), np.errstate(all="ignore"):
        model = GLM(outcomes, likelihood.matrix * scale, family, likelihood.offset, hasconst=True)
        result = model.fit(summit / scale, method="newton", cov_type="eim", skip_hessian=True)
    return result.params * scale, result.cov_params() * scale**2
