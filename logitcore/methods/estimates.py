"""Estimates, errors and intervals of linear combinations. Every effect and probability is one.

`weights` are (combinations, model columns). Any further columns are offsets, as in a Recipe.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.methods.profile import profile_limits, rise_at
from logitcore.model.spec import Intervals


@dataclass(frozen=True)
class Estimates:
    """NaN throughout for a combination that is not estimable, or not finite."""

    value: Floats
    se: Floats
    low: Floats
    high: Floats


def cutoff(fit: Fit, confidence: float | Floats) -> Floats:
    return stdtrit(fit.df_tests, (1 + confidence) / 2)


def estimate(fit: Fit, weights: Floats, intervals: Intervals, cutoffs: float | Floats) -> Estimates:
    """On the link scale. A limit lies its cutoff of standard errors away, or profiles to it."""
    rows, shift = in_basis(fit, weights)
    value, se = rows @ fit.position, standard_errors(fit, rows)
    value[np.abs(value) < 1e-11 * se] = 0  # in balanced data, all that is left is rounding error
    cutoffs = np.broadcast_to(cutoffs, len(rows))
    low, high = value - cutoffs * se, value + cutoffs * se
    if intervals == "profile" and (open_ := se > 0).any():
        low[open_], high[open_] = profile_limits(fit, rows[open_], cutoffs[open_])
    return Estimates(value + shift, se, low + shift, high + shift)


def statistics(fit: Fit, weights: Floats, intervals: Intervals) -> Floats:
    """z or t against zero: Wald's as in R, or beside penalised profile intervals the signed root
    of the likelihood ratio, as in logistf."""
    rows, shift = in_basis(fit, weights)
    se = standard_errors(fit, rows)
    open_ = se > 0
    found = (rows @ fit.position + shift) / np.where(open_, se, np.nan)
    if fit.penalised and intervals == "profile" and open_.any():
        found[open_] = np.sign(found[open_]) * np.sqrt(
            rise_at(fit.landscape, rows[open_], -shift[open_])
        )
    return found


def p_values(fit: Fit, statistics: Floats) -> Floats:
    return 2 * stdtr(fit.df_tests, -np.abs(statistics))


def probability_changes(
    fit: Fit, starts: Floats, ends: Floats, cutoff: float
) -> tuple[Floats, Floats, Estimates]:
    """The probability at each start and end, and their difference by the delta method."""
    probabilities, gradients = [], []
    for weights in (starts, ends):
        rows, shift = in_basis(fit, weights)
        eta = rows @ fit.position + shift
        probabilities.append(fit.link.probability(eta))
        gradients.append(fit.link.slope(eta)[:, None] * rows)
    value, se = (
        probabilities[1] - probabilities[0],
        standard_errors(fit, gradients[1] - gradients[0]),
    )
    low, high = np.clip([value - cutoff * se, value + cutoff * se], -1, 1)
    return probabilities[0], probabilities[1], Estimates(value, se, low, high)


def coefficient_weights(fit: Fit) -> Floats:
    """Each coefficient as R reports it: that of the model without its redundant columns."""
    basis = fit.whole.basis
    weights = np.eye(len(basis.redundant))
    weights[:, basis.redundant] -= basis.null
    weights[basis.redundant] = np.nan
    return weights


def coefficient_covariance(fit: Fit) -> Floats:
    rows, _ = in_basis(fit, coefficient_weights(fit))
    return rows @ fit.covariance @ rows.T


@np.errstate(invalid="ignore")
def in_basis(fit: Fit, weights: Floats) -> tuple[Floats, Floats]:
    """Combinations of the position, and the constant that offsets add to each."""
    basis = fit.surface.basis
    own, offsets = np.hsplit(weights, [len(basis.redundant)])
    shift = np.where(basis.estimable(own), offsets.sum(axis=1), np.nan)
    return np.where(np.isfinite(shift)[:, None], own @ basis.to_coefficients, np.nan), shift


def standard_errors(fit: Fit, rows: Floats) -> Floats:
    return np.sqrt(np.maximum(np.einsum("ij,ij->i", rows @ fit.covariance, rows), 0))
