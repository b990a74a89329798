"""The deviances of several submodels of one fit."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.landscape import PlainLandscape

MAX_CHORD_STEPS = 25
CHORD_TOLERANCE = 1e-10  # the deviance that a further step promises
CONTRACTION = 0.25  # of that promise from step to step, where the kept Hessian is near the truth


def submodel_deviances(fit: Fit, spans: list[Floats]) -> Floats:
    """At the best position along each set of directions; NaN where it is not found."""
    deviances, landscape = np.full(len(spans), np.nan), fit.landscape
    has_one_peak = fit.link.concave and not (fit.penalised or fit.separated.any())
    if isinstance(landscape, PlainLandscape) and has_one_peak:
        deviances = _by_chords(landscape, spans)
    for hard in np.flatnonzero(np.isnan(deviances)):
        deviances[hard] = fit.submodel_deviance(spans[hard])
    return deviances


def _by_chords(landscape: PlainLandscape, spans: list[Floats]) -> Floats:
    """Steps that keep the Hessian from the estimate, so that all share a pass over the table."""
    likelihood, successes = landscape.likelihood, landscape.successes[None]
    information = np.linalg.inv(landscape.covariance / landscape.scale)
    inverses = np.array([s @ np.linalg.solve(s.T @ information @ s, s.T) for s in spans])
    positions = inverses @ (information @ landscape.position)
    settled, previous = np.zeros(len(spans), bool), np.full(len(spans), np.inf)
    active = np.arange(len(spans))
    for _ in range(MAX_CHORD_STEPS):
        scores = likelihood.score(positions[active], successes)
        steps = (inverses[active] @ scores[..., None])[..., 0]
        gains = np.einsum("ij,ij->i", scores, steps)
        positions[active] += steps
        settled[active] = gains < CHORD_TOLERANCE
        going = ~settled[active] & (gains < CONTRACTION * previous)
        if not going.any():
            break
        active, previous = active[going], gains[going]
    deviances = np.full(len(spans), np.nan)
    deviances[settled] = likelihood.deviance(positions[settled], successes)
    return deviances
