"""Profile-likelihood limits and tests for any linear combination of a fit's parameters."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.landscape import SHARED_PASS, Landscape, PlainLandscape
from logitcore.fitting.newton import chunks

MAX_CHORD_STEPS = 25
CHORD_TOLERANCE = 1e-8  # a squared step in standard errors, which is about the error left
MAX_ROUNDS = 40
CLOSE_ENOUGH = 1e-5  # in the root of the deviance; the last Newton step squares this error


def profile_limits(fit: Fit, weights: Floats, cutoffs: Floats) -> tuple[Floats, Floats]:
    """Where the deviance has risen by its cutoff squared, for combinations of the position.

    Sentences, figures and tables ask about the same directions, in steps of different sizes.
    """
    lengths = np.linalg.norm(weights, axis=1)
    directions = np.vstack([-weights, weights]) / np.tile(lengths, 2)[:, None]
    questions = np.column_stack([directions, np.tile(cutoffs, 2)])
    keys = [row.tobytes() for row in questions.round(12) + 0.0]
    if new := {
        key: row for key, row in zip(keys, questions, strict=True) if key not in fit.profiled
    }:
        asked = np.array(list(new.values()))
        fit.profiled.update(zip(new, _distances(fit, asked[:, :-1], asked[:, -1]), strict=True))
    below, above = np.reshape([fit.profiled[key] for key in keys], (2, -1)) * lengths
    estimates = weights @ fit.position
    return estimates - below, estimates + above


def _distances(fit: Fit, directions: Floats, cutoffs: Floats) -> Floats:
    landscape = fit.landscape
    signed = np.pad(directions, [(0, 0), (0, len(landscape.position) - len(fit.position))])
    distances = np.full(len(signed), np.nan)
    # A penalty's slope needs the Hessian, which is what chords avoid.
    if isinstance(landscape, PlainLandscape) and not fit.penalised:
        for part in chunks(landscape.likelihood, len(signed), at_least=SHARED_PASS):
            distances[part] = _by_chords(landscape, signed[part], cutoffs[part])
    if (hard := np.isnan(distances)).any():
        distances[hard] = distances_to(landscape, signed[hard], cutoffs[hard])
    return distances


def _tangents(landscape: Landscape, signed: Floats) -> tuple[Floats, Floats]:
    """How the best position moves for one more of each combination, and their variances."""
    leaning = signed @ landscape.covariance
    variances = np.einsum("ij,ij->i", leaning, signed)
    return leaning / variances[:, None], variances


def _by_chords(landscape: PlainLandscape, signed: Floats, cutoffs: Floats) -> Floats:
    """Venzon & Moolgavkar's (1988) steps, with the Hessian kept from the estimate.

    That makes a step cheap, and suits a likelihood that is near quadratic. NaN where it is not.
    """
    tangents, variances = _tangents(landscape, signed)
    positions = landscape.position + tangents * (cutoffs * np.sqrt(variances))[:, None]
    distances, previous = np.full(len(signed), np.nan), np.ones(len(signed))
    active = np.arange(len(signed))
    for _ in range(MAX_CHORD_STEPS):
        score = landscape.scores(positions)
        uphill = score @ landscape.covariance
        gain = np.einsum("ij,ij->i", score, uphill)
        slack = cutoffs[active] ** 2 - landscape.rises(positions) + gain
        outwards = np.sqrt(np.maximum(slack, 0) * variances[active])
        positions = positions + uphill + tangents[active] * outwards[:, None]
        sizes = gain + slack + 2 * outwards * np.einsum("ij,ij->i", score, tangents[active])
        done = (sizes < CHORD_TOLERANCE) & (slack > 0)
        distances[active[done]] = np.einsum(
            "ij,ij->i", signed[active], positions - landscape.position
        )[done]
        going = ~done & (slack > 0) & (sizes < 0.6 * previous)
        if not going.any():
            break
        active, positions, previous = active[going], positions[going], sizes[going]
    return distances


def distances_to(
    landscape: Landscape,
    signed: Floats,
    cutoffs: Floats,
    first: float = np.inf,
    most: float = np.inf,
) -> Floats:
    """How far each combination can rise before the deviance has risen by its cutoff squared.

    Refits at each trial distance, starting no further than `first`, and moves it by Newton's
    method, kept inside a bracket that ends at `most`.
    """
    tangents, variances = _tangents(landscape, signed)
    distances = np.minimum(cutoffs * np.sqrt(variances), first)
    positions = landscape.position + tangents * distances[:, None]
    inside, outside = np.zeros(len(signed)), np.full(len(signed), most)
    limits = np.full(len(signed), np.nan)
    active = np.arange(len(signed))
    for _ in range(MAX_ROUNDS):
        solution = landscape.climb(positions, signed[active])
        # The root of the rise in deviance is nearly linear in the distance.
        roots = np.sqrt(np.maximum(landscape.rises(solution.positions), 0))
        misses = roots - cutoffs[active]
        inside, outside = np.where(misses < 0, [distances, outside], [inside, distances])
        with np.errstate(all="ignore"):
            proposed = distances + misses * roots / solution.slopes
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


def rise_at(landscape: Landscape, weights: Floats, values: Floats) -> Floats:
    """The likelihood-ratio statistic for each combination having its given value."""
    starts = weights * (values / np.einsum("ij,ij->i", weights, weights))[:, None]
    solution = landscape.climb(starts, weights)
    return np.where(solution.converged, np.maximum(landscape.rises(solution.positions), 0), np.nan)
