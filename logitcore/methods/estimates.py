"""Estimates, errors and intervals of linear combinations. Every effect and probability is one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc, ndtri

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.methods.profile import profile_limits, rise_at_zero


@dataclass(frozen=True)
class Estimates:
    """On the link scale, and NaN throughout for a combination that is not estimable."""

    value: Floats
    se: Floats
    low: Floats
    high: Floats


def estimate(
    fit: Fit, weights: Floats, intervals: Literal["profile", "wald"], confidence: float = 0.95
) -> Estimates:
    """`weights` is (combinations, model columns)."""
    in_basis = _in_basis(fit, weights)
    value = in_basis @ fit.position
    se = np.sqrt(np.einsum("ij,ij->i", in_basis @ fit.covariance, in_basis))
    cutoff = ndtri((1 + confidence) / 2)
    low, high = value - cutoff * se, value + cutoff * se
    if intervals == "profile" and (uncertain := se > 0).any():
        low[uncertain], high[uncertain] = profile_limits(fit, in_basis[uncertain], cutoff)
    return Estimates(value, se, low, high)


def p_values(fit: Fit, weights: Floats) -> Floats:
    """Wald tests as in R; for a penalised fit, likelihood-ratio tests, as in logistf."""
    wald = estimate(fit, weights, "wald")
    uncertain = wald.se > 0
    statistics = np.full(len(weights), np.nan)
    statistics[uncertain] = (wald.value[uncertain] / wald.se[uncertain]) ** 2
    if fit.penalised and uncertain.any():
        statistics[uncertain] = rise_at_zero(fit, _in_basis(fit, weights[uncertain]))
    return chdtrc(1, statistics)


def coefficient_weights(fit: Fit) -> Floats:
    """Each coefficient as R reports it: that of the model without its redundant columns."""
    basis = fit.basis
    weights = np.eye(len(basis.redundant))
    weights[:, basis.redundant] -= basis.null
    weights[basis.redundant] = np.nan
    return weights


@np.errstate(invalid="ignore")
def _in_basis(fit: Fit, weights: Floats) -> Floats:
    estimable = fit.basis.estimable(weights)
    return np.where(estimable[:, None], weights @ fit.basis.to_coefficients, np.nan)
