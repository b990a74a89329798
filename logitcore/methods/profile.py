"""Profile-likelihood limits and tests for any linear combination of the coefficients."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.newton import deviances, maximise

MAX_ROUNDS = 60
CLOSE_ENOUGH = 1e-5  # in the root of the deviance; the last Newton step squares this error


def profile_limits(fit: Fit, weights: Floats, cutoffs: Floats) -> tuple[Floats, Floats]:
    """Where the deviance has risen by its cutoff squared, for combinations of the position.

    All limits are sought together, by Newton's method on the root of the rise in deviance. That
    is nearly linear in the distance from the estimate, so two or three rounds are usual.
    """
    signed = np.vstack([-weights, weights])
    cutoff = np.tile(cutoffs, 2)
    tangents = signed @ fit.covariance
    variances = np.einsum("ij,ij->i", tangents, signed)
    tangents /= variances[:, None]
    distances = cutoff * np.sqrt(variances)
    positions = fit.position + tangents * distances[:, None]
    inside, outside = np.zeros(len(signed)), np.full(len(signed), np.inf)
    limits = np.full(len(signed), np.nan)
    active = np.arange(len(signed))
    successes = fit.surface.successes[None]
    for _ in range(MAX_ROUNDS):
        solution = maximise(
            fit.surface.likelihood, positions, successes, signed[active], tolerance=1e-8
        )
        roots = np.sqrt(_rise(fit, solution.positions))
        short = roots < cutoff
        inside, outside = np.where(short, distances, inside), np.where(short, outside, distances)
        with np.errstate(all="ignore"):
            proposed = distances + (roots - cutoff) * roots * fit.scale / solution.slopes
        done = (np.abs(roots - cutoff) < CLOSE_ENOUGH) & solution.converged
        limits[active[done]] = proposed[done]
        if done.all():
            break
        bracketed = (proposed > inside) & (proposed < np.minimum(outside, 3 * distances))
        proposed = np.where(bracketed, proposed, np.minimum((inside + outside) / 2, 3 * distances))
        positions = solution.positions + solution.tangents * (proposed - distances)[:, None]
        active, positions, distances = active[~done], positions[~done], proposed[~done]
        inside, outside, cutoff = inside[~done], outside[~done], cutoff[~done]
    estimates = weights @ fit.position
    return estimates - limits[: len(weights)], estimates + limits[len(weights) :]


def rise_at(fit: Fit, weights: Floats, values: Floats) -> Floats:
    """The likelihood-ratio statistic for each combination having its given value."""
    successes = fit.surface.successes[None]
    starts = weights * (values / np.einsum("ij,ij->i", weights, weights))[:, None]
    solution = maximise(fit.surface.likelihood, starts, successes, weights, 1e-11)
    return np.where(solution.converged, _rise(fit, solution.positions), np.nan)


def _rise(fit: Fit, positions: Floats) -> Floats:
    successes = fit.surface.successes[None]
    values = deviances(fit.surface.likelihood, np.vstack([fit.position, positions]), successes)
    return np.maximum(values[1:] - values[0], 0) / fit.scale
