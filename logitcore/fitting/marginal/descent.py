"""A batched quasi-Newton optimiser. A singular starting metric confines a search."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.fitting.marginal.objective import Evaluation, Objective

MAX_STEPS = 400
MAX_STRIDE = 1.5
DIFFERENCE_STEP = 1e-5
FLATTEST = 1e-3  # the least curvature that a metric assumes
MAX_ROUNDS = 6
NO_FREEDOM = 1e-13  # of a metric's largest eigenvalue: anything less is a rounded zero


@dataclass(frozen=True)
class Descent:
    parameters: Floats
    deviance: Floats
    gradient: Floats
    modes: Floats
    converged: Flags


def descend(
    objective: Objective,
    starts: Floats,
    successes: Floats,
    metrics: Floats,
    modes: Floats | None,
    tolerance: float,
) -> Descent:
    """BFGS from each start. `metrics` guess at the inverse Hessian; any argument may be shared."""
    batch = max(len(starts), len(successes))

    def each(values: Floats, axes: int = 1) -> Floats:
        return np.broadcast_to(values, (batch, *values.shape[-axes:]))

    # Over many steps, BFGS would grow the metric's rounding error into a way out of its confines.
    sizes, vectors = np.linalg.eigh(metrics)
    confines = each(vectors * (sizes > NO_FREEDOM * sizes[..., -1:])[..., None, :] @ vectors.mT, 2)
    parameters, successes, metrics = each(starts).copy(), each(successes), each(metrics, 2).copy()
    found = objective.evaluate(parameters, successes, None if modes is None else each(modes))
    deviance, gradient, modes = found
    converged, lengths, active = np.zeros(batch, bool), np.ones(batch), np.arange(batch)
    for _ in range(MAX_STEPS):
        own = confines[active]
        steps = -(own @ (metrics[active] @ (own @ gradient[active, :, None])))[..., 0]
        gains = -np.einsum("bi,bi->b", steps, gradient[active])
        stalled = ~(lengths[active] > 1e-7)
        converged[active] = gains < np.where(stalled, 1e-4, tolerance)
        going = ~(converged[active] | stalled) & np.isfinite(gains)
        if not going.any():
            break
        active, steps, gains = active[going], steps[going], gains[going]
        strides = (np.abs(steps) / (1 + np.abs(parameters[active]) / 2)).max(axis=1)
        shares = lengths[active] / np.maximum(strides / MAX_STRIDE, 1)
        steps *= shares[:, None]
        trial = objective.evaluate(parameters[active] + steps, successes[active], modes[active])
        allowed = deviance[active] - 1e-4 * shares * gains + 1e-13 * np.abs(deviance[active])
        better = trial.deviance <= allowed
        lengths[active] = np.where(better, 1, lengths[active] * 0.3)
        moved, steps = active[better], steps[better]
        changes = np.einsum("bij,bj->bi", confines[moved], trial.gradient[better] - gradient[moved])
        metrics[moved] = _updated(metrics[moved], steps, changes)
        parameters[moved] += steps
        deviance[moved], gradient[moved], modes[moved] = (values[better] for values in trial)
    return Descent(parameters, deviance, gradient, modes, converged)


def _updated(metrics: Floats, steps: Floats, changes: Floats) -> Floats:
    curvature = np.einsum("bi,bi->b", steps, changes)
    bends_up = curvature > 0
    scaled = steps * (bends_up / np.where(bends_up, curvature, 1))[:, None]
    pushed = np.einsum("bij,bj->bi", metrics, changes)
    along = (steps + scaled * np.einsum("bi,bi->b", changes, pushed)[:, None]) / 2 - pushed
    half = scaled[:, :, None] * along[:, None, :]
    # Where the surface bends down there is nothing to learn but that longer steps are safe.
    return metrics * np.where(bends_up, 1, 2)[:, None, None] + half + half.transpose(0, 2, 1)


def hessian_at(
    objective: Objective,
    parameters: Floats,
    successes: Floats,
    centre: Evaluation,
    directions: Floats,
) -> Floats:
    """Along `directions` (parameters, any), by differences of the exact gradient."""
    count = directions.shape[1]
    moved = parameters + DIFFERENCE_STEP * directions.T
    shared = (
        np.broadcast_to(values, (count, values.shape[-1])) for values in (successes, centre.modes)
    )
    hessian = (objective.evaluate(moved, *shared).gradient - centre.gradient) @ directions
    return (hessian + hessian.T) / (2 * DIFFERENCE_STEP)


def metric_from(hessian: Floats) -> Floats:
    sizes, vectors = np.linalg.eigh(hessian)
    return vectors / np.maximum(np.abs(sizes), FLATTEST) @ vectors.T


@dataclass(frozen=True)
class Minimum:
    parameters: Floats
    deviance: float
    modes: Floats
    hessian: Floats  # along `directions`
    directions: Floats

    @property
    def metric(self) -> Floats:
        return self.directions @ metric_from(self.hessian) @ self.directions.T


def minimise(
    objective: Objective, start: Floats, successes: Floats, directions: Floats | None = None
) -> Minimum | None:
    """A minimum that a fresh Hessian confirms, moving only along `directions`; None on failure."""
    directions = np.eye(len(start)) if directions is None else directions
    parameters, at = start, objective.evaluate(start[None], successes[None], None)
    for attempt in range(MAX_ROUNDS):
        hessian = hessian_at(objective, parameters, successes, at, directions)
        if not np.isfinite(hessian).all():
            return None
        found = Minimum(parameters, float(at.deviance[0]), at.modes, hessian, directions)
        metric, (sizes, vectors) = found.metric, np.linalg.eigh(hessian)
        if at.gradient[0] @ metric @ at.gradient[0] < (1e-8 if attempt < 3 else 1e-5):
            if not len(sizes) or sizes[0] > -FLATTEST - 1e-5 * sizes[-1]:
                return found
            # A spread of zero is always level, even where a larger one is better.
            parameters = parameters + 0.2 * directions @ vectors[:, 0]
        descent = descend(objective, parameters[None], successes[None], metric, at.modes, 1e-10)
        parameters = descent.parameters[0]
        at = Evaluation(descent.deviance, descent.gradient, descent.modes)
    return None
