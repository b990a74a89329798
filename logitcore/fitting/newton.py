"""One Newton solver for the fit, and for the thousands of refits behind bootstraps and profiles."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.fitting.likelihood import CHUNK_CELLS, Likelihood

MAX_STEPS = 300
PATIENT_STEPS = 100  # then the tolerance eases, for separated data that creep towards their limit
MAX_SHRINKS = 30
ROUNDING = 1e-14
MAX_HESSIAN_CELLS = 2_000_000
RIDGE = 1e-14  # keeps separated replicates solvable; the information is of order one


@dataclass(frozen=True)
class Solution:
    positions: Floats  # (batch, rank)
    converged: Flags
    # Under a constraint: the slope of the profile log-likelihood, and how the maximum moves.
    slopes: Floats
    tangents: Floats


def chunks(likelihood: Likelihood, batch: int, at_least: int = 1) -> list[slice]:
    patterns, rank = likelihood.matrix.shape
    size = max(min(CHUNK_CELLS // patterns, MAX_HESSIAN_CELLS // rank**2), at_least)
    return [slice(start, min(start + size, batch)) for start in range(0, batch, size)]


def maximise(
    likelihood: Likelihood,
    starts: Floats,
    successes: Floats,
    fixed: Floats | None = None,
    tolerance: float = 1e-7,
    within: Floats | None = None,
) -> Solution:
    """Maximise from each start, for each row of successes; either may be one shared row.

    With `fixed` (batch, rank), `fixed @ position` keeps its starting value. With `within`
    (batch or 1, rank, any), positions move only along those directions, of which some may be zero.
    A fit ends with the step that promises less deviance than `tolerance`, so separated data end
    with their deviance at its limit.
    """
    batch, rank = max(len(starts), len(successes)), starts.shape[1]
    solution = Solution(
        np.broadcast_to(starts, (batch, rank)).copy(),
        np.zeros(batch, bool),
        np.zeros(batch),
        np.zeros((batch, rank)),
    )
    for part in chunks(likelihood, batch):
        active = np.arange(part.start, part.stop)
        positions, outcomes = _take(starts, part), _take(successes, part)
        for step in range(MAX_STEPS):
            score, information = likelihood.slopes(positions, outcomes)
            diagonals = np.einsum("bii->bi", information)
            diagonals += RIDGE * (1 + diagonals)
            steps: Floats
            if within is not None:
                own = _take(within, active)
                steps = (own @ _solve(_confined(information, own), own.mT @ score[..., None]))[
                    ..., 0
                ]
            elif fixed is None:
                steps = _solve(information, score[:, :, None])[:, :, 0]
            else:
                steps = _constrained(score, information, fixed[active], solution, active)
            gains = np.einsum("ij,ij->i", score, steps)
            done = gains < (tolerance if step < PATIENT_STEPS else max(1000 * tolerance, 1e-7))
            _shorten(likelihood, positions, outcomes, steps)
            positions = positions + steps
            solution.positions[active], solution.converged[active] = positions, done
            going = ~done & steps.any(axis=1)
            if not going.any():
                break
            if not going.all():
                active, positions, outcomes = (
                    active[going],
                    positions[going],
                    _take(outcomes, going),
                )
    return solution


def _take(rows: Floats, which: slice | Ints | Flags) -> Floats:
    return rows if len(rows) == 1 else rows[which]


def _confined(information: Floats, directions: Floats) -> Floats:
    """Along the directions. One that is zero gets a curvature of 1, to keep it solvable."""
    unused = np.eye(directions.shape[2]) * ~directions.any(axis=1, keepdims=True)
    return directions.mT @ information @ directions + unused


def confined_inverse(information: Floats, directions: Floats) -> Floats:
    """The covariance of positions that can move only along the directions."""
    confined = _confined(information, directions) + RIDGE * np.eye(directions.shape[2])
    return directions @ np.linalg.solve(confined, directions.mT)


def _constrained(
    score: Floats, information: Floats, fixed: Floats, solution: Solution, active: Ints
) -> Floats:
    free, across = _solve(information, np.stack([score, fixed], axis=2)).transpose(2, 0, 1)
    tangents = across / np.einsum("ij,ij->i", fixed, across)[:, None]
    solution.slopes[active] = np.einsum("ij,ij->i", score, tangents)
    solution.tangents[active] = tangents
    return free - tangents * np.einsum("ij,ij->i", fixed, free)[:, None]


def _solve(matrices: Floats, sides: Floats) -> Floats:
    """Solve positive definite systems; `sides` is (batch, rank, any)."""
    batch, rank, _ = sides.shape
    if len(matrices) == 1:
        return np.tensordot(sides, np.linalg.inv(matrices[0]), (1, 1)).transpose(0, 2, 1)
    if batch < 25 * rank:
        return np.linalg.solve(matrices, sides)
    # LAPACK's cost per call dominates small systems, so eliminate across the whole batch at once.
    system = np.concatenate([matrices, sides], axis=2).transpose(1, 2, 0).copy()
    for k in range(rank):
        system[k, k + 1 :] /= np.maximum(system[k, k], RIDGE)
        system[k + 1 :, k + 1 :] -= system[k + 1 :, k, None] * system[k, k + 1 :]
    for k in range(rank - 1, 0, -1):
        system[:k, rank:] -= system[:k, k, None] * system[k, rank:]
    return system[:, rank:].transpose(2, 0, 1)


def _shorten(likelihood: Likelihood, positions: Floats, successes: Floats, steps: Floats) -> None:
    """Shrink, in place, the steps that overshoot."""
    doubtful = np.flatnonzero(~likelihood.surely_gains(steps))
    if not len(doubtful):
        return
    before = likelihood.deviance(_take(positions, doubtful), _take(successes, doubtful))
    allowed = before + ROUNDING * (np.abs(before) + likelihood.trials.sum())
    for attempt in range(MAX_SHRINKS):
        moved = _take(positions, doubtful) + steps[doubtful]
        worse = ~(likelihood.deviance(moved, _take(successes, doubtful)) <= allowed)
        if not worse.any():
            return
        doubtful, allowed = doubtful[worse], allowed[worse]
        steps[doubtful] /= 2 if attempt < 3 else 5
    steps[doubtful] = 0
