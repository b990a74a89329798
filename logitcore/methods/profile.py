"""Profile-likelihood limits and tests for any linear combination of the coefficients."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.newton import chunks, maximise

MAX_CHORD_STEPS = 25
CHORD_TOLERANCE = 1e-8  # a squared step in standard errors, which is about the error left
MAX_ROUNDS = 60
CLOSE_ENOUGH = 1e-5  # in the root of the deviance; the last Newton step squares this error


def profile_limits(fit: Fit, weights: Floats, cutoffs: Floats) -> tuple[Floats, Floats]:
    """Where the deviance has risen by its cutoff squared, for combinations of the position."""
    signed, cutoffs = np.vstack([-weights, weights]), np.tile(cutoffs, 2)
    lowest = _deviances(fit, fit.position[None])[0]
    distances = np.full(len(signed), np.nan)
    if not fit.penalised:  # a penalty's slope needs the Hessian, which is what chords avoid
        for part in chunks(fit.surface.likelihood, len(signed), at_least=4):
            distances[part] = _by_chords(fit, signed[part], cutoffs[part], lowest)
    if (hard := np.isnan(distances)).any():
        distances[hard] = _by_bracketing(fit, signed[hard], cutoffs[hard], lowest)
    estimates = weights @ fit.position
    return estimates - distances[: len(weights)], estimates + distances[len(weights) :]


def _wald_start(fit: Fit, signed: Floats, cutoffs: Floats) -> tuple[Floats, Floats, Floats]:
    """Positions at the Wald limits, how they move for one more of each, and the variances."""
    leaning = signed @ fit.covariance
    variances = np.einsum("ij,ij->i", leaning, signed)
    tangents = leaning / variances[:, None]
    return fit.position + tangents * (cutoffs * np.sqrt(variances))[:, None], tangents, variances


def _by_chords(fit: Fit, signed: Floats, cutoffs: Floats, lowest: float) -> Floats:
    """Venzon & Moolgavkar's (1988) steps, with the Hessian kept from the estimate.

    That makes a step cheap, and suits a likelihood that is near quadratic. NaN where it is not.
    """
    likelihood, successes = fit.surface.likelihood, fit.surface.successes[None]
    positions, tangents, variances = _wald_start(fit, signed, cutoffs)
    distances, previous = np.full(len(signed), np.nan), np.ones(len(signed))
    active = np.arange(len(signed))
    for _ in range(MAX_CHORD_STEPS):
        score = likelihood.score(positions, successes) / fit.scale
        uphill = score @ fit.covariance
        gain = np.einsum("ij,ij->i", score, uphill)
        slack = (
            cutoffs[active] ** 2
            - (likelihood.deviance(positions, successes) - lowest) / fit.scale
            + gain
        )
        outwards = np.sqrt(np.maximum(slack, 0) * variances[active])
        positions = positions + uphill + tangents[active] * outwards[:, None]
        sizes = gain + slack + 2 * outwards * np.einsum("ij,ij->i", score, tangents[active])
        done = (sizes < CHORD_TOLERANCE) & (slack > 0)
        distances[active[done]] = np.einsum("ij,ij->i", signed[active], positions - fit.position)[
            done
        ]
        going = ~done & (slack > 0) & (sizes < 0.6 * previous)
        if not going.any():
            break
        active, positions, previous = active[going], positions[going], sizes[going]
    return distances


def _by_bracketing(fit: Fit, signed: Floats, cutoffs: Floats, lowest: float) -> Floats:
    """Refit at each trial limit, and move it by Newton's method, kept inside a bracket."""
    likelihood, successes = fit.surface.likelihood, fit.surface.successes[None]
    positions, _, variances = _wald_start(fit, signed, cutoffs)
    distances = cutoffs * np.sqrt(variances)
    inside, outside = np.zeros(len(signed)), np.full(len(signed), np.inf)
    limits = np.full(len(signed), np.nan)
    active = np.arange(len(signed))
    for _ in range(MAX_ROUNDS):
        solution = maximise(likelihood, positions, successes, signed[active], tolerance=1e-8)
        # The root of the rise in deviance is nearly linear in the distance.
        roots = np.sqrt(np.maximum(_deviances(fit, solution.positions) - lowest, 0) / fit.scale)
        misses = roots - cutoffs[active]
        inside, outside = np.where(misses < 0, [distances, outside], [inside, distances])
        with np.errstate(all="ignore"):
            proposed = distances + misses * roots * fit.scale / solution.slopes
        done = (np.abs(misses) < CLOSE_ENOUGH) & solution.converged
        limits[active[done]] = proposed[done]
        # Where the likelihood has two peaks, the profile can jump across the cutoff.
        jumped = ~done & (outside - inside < CLOSE_ENOUGH * inside)
        limits[active[jumped]] = outside[jumped]
        going = ~(done | jumped)
        if not going.any():
            break
        bracketed = (proposed > inside) & (proposed < np.minimum(outside, 3 * distances))
        proposed = np.where(bracketed, proposed, np.minimum((inside + outside) / 2, 3 * distances))
        positions = solution.positions + solution.tangents * (proposed - distances)[:, None]
        active, positions, distances = active[going], positions[going], proposed[going]
        inside, outside = inside[going], outside[going]
    return limits


def rise_at(fit: Fit, weights: Floats, values: Floats) -> Floats:
    """The likelihood-ratio statistic for each combination having its given value."""
    starts = weights * (values / np.einsum("ij,ij->i", weights, weights))[:, None]
    solution = maximise(fit.surface.likelihood, starts, fit.surface.successes[None], weights, 1e-11)
    rise = _deviances(fit, solution.positions) - _deviances(fit, fit.position[None])
    return np.where(solution.converged, np.maximum(rise, 0) / fit.scale, np.nan)


def _deviances(fit: Fit, positions: Floats) -> Floats:
    likelihood, successes = fit.surface.likelihood, fit.surface.successes[None]
    parts = chunks(likelihood, len(positions))
    return np.concatenate([likelihood.deviance(positions[part], successes) for part in parts])
