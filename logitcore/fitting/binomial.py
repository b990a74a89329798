"""The ordinary binomial model. statsmodels makes the fit of record, from our solver's summit."""

import warnings
from functools import partial
from types import SimpleNamespace

import numpy as np
from scipy.special import ndtr, ndtri
from statsmodels.genmod.families import Binomial, links
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.fitting.fit import Fit, Surface, find_summit, not_converged, surface_of
from logitcore.fitting.links import LOGIT, PROBIT
from logitcore.fitting.separation import Survey

ROUNDED_CHANCE = 1e-12
AGREEMENT = 0.01  # standard errors, between the two solvers
# The same functions as scipy.stats.norm has, without its checks, which take half of a small fit.
_NORMAL = SimpleNamespace(ppf=ndtri, cdf=ndtr, pdf=PROBIT.density)
STATSMODELS_LINKS = {
    "logit": links.Logit,
    "probit": partial(links.Probit, _NORMAL),
    "cloglog": links.CLogLog,
    "cauchit": links.Cauchy,
}


class _LeanModel(GLM):  # type: ignore[misc]
    """A GLM that spares a long table the work whose answer we know."""

    def __init__(self, surface: Surface) -> None:
        self._likelihood = likelihood = surface.likelihood
        self._hessians: dict[tuple[bytes, bool], Floats] = {}
        outcomes = np.column_stack([surface.successes, likelihood.trials - surface.successes])
        family = Binomial(STATSMODELS_LINKS[likelihood.link.name]())
        # Only the null model depends on `hasconst`, and True would search every column.
        super().__init__(outcomes, likelihood.matrix, family, likelihood.offset, hasconst=False)

    def initialize(self) -> None:
        """As GLM's, without a decomposition to find the rank."""
        self.wnobs, rank = self.exog.shape
        self.df_model, self.df_resid = rank - 1, self.wnobs - rank

    def hessian(self, params: Floats, observed: bool = True) -> Floats:
        """As GLM's, but once for each point, and without a copy of the model matrix."""
        observed = observed and self._likelihood.link is not LOGIT  # under which the two are one
        if (key := (params.tobytes(), observed)) not in self._hessians:
            weights = self.hessian_factor(params, observed=observed)
            self._hessians[key] = self._likelihood.gram(weights[None])[0]
        return -self._hessians[key]


def finite_surface(survey: Survey) -> tuple[Surface, Floats]:
    """The surface without the separated patterns, and its summit."""
    surface, separated = survey.surface, survey.separated
    if separated.any() and not separated.all():
        surface = surface_of(survey.design, surface.likelihood.link, ~separated)
    if separated.all() or not surface.basis.rank:
        raise Refusal(
            "Complete separation: the predictors give the outcome without error, so no estimate "
            "is finite. Use fewer predictors, or a plain logit model with Firth's method.",
            "model",
        )
    if survey.at_summit:
        return surface, survey.start
    start = None if separated.any() else survey.start
    return surface, find_summit(surface.likelihood, surface.successes, start)


def fit_binomial(survey: Survey) -> Fit:
    surface, summit = finite_surface(survey)
    position, covariance = _fit_of_record(surface, summit)
    return Fit(survey.design, survey.surface, surface, position, covariance, survey.separated)


def _fit_of_record(surface: Surface, summit: Floats) -> tuple[Floats, Floats]:
    likelihood = surface.likelihood
    # statsmodels rounds a chance this near 0 or 1, and then misplaces outliers or returns NaN.
    if np.minimum(*likelihood.link.chances(likelihood.eta(summit))).min() < ROUNDED_CHANCE:
        return summit, np.linalg.inv(likelihood.information(summit[None])[0])

    # The basis is scaled to the trials, and statsmodels' tolerance and ridge are absolute.
    newton = {"method": "newton", "tol": 1e-8 * surface.unit, "ridge_factor": 0}
    with warnings.catch_warnings(action="ignore", category=ModelWarning), np.errstate(all="ignore"):
        result = _LeanModel(surface).fit(summit, cov_type="eim", skip_hessian=True, **newton)
    if not (np.abs(result.params - summit) < AGREEMENT * result.bse).all():
        raise not_converged()
    return result.params, result.cov_params()
