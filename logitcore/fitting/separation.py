"""Finds the patterns that a model can predict perfectly, whose estimates run off to infinity."""

from dataclasses import dataclass, replace

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.errors import Refusal
from logitcore.fitting.fit import SUMMIT_TOLERANCE, Surface, surface_of
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.links import LOGIT, Link
from logitcore.fitting.newton import maximise
from logitcore.model.design import Design

# At the solver's tolerance, a pattern whose residual is still this large is not on its way to zero.
SETTLED_RESIDUAL = 1e-4
NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Survey:
    """What every estimator starts from."""

    design: Design
    surface: Surface
    separated: Flags
    start: Floats  # on the surface: as near as it comes to the logit fit
    at_summit: bool  # which is the fit itself


def survey_design(design: Design, link: Link) -> Survey:
    surface = surface_of(design, link)
    if not surface.basis.rank:
        raise Refusal("Every predictor is zero in every row. Add an intercept.", "formula")
    # Separation depends on neither the link nor the offset, and the logit is the best behaved.
    plain = link is LOGIT and design.offset is None
    logit = surface.likelihood if plain else replace(surface.likelihood, link=LOGIT, offset=None)
    start = logit.flat_start(surface.successes)
    solution = maximise(logit, start[None], surface.successes[None], tolerance=SUMMIT_TOLERANCE)
    position, converged = solution.positions[0], bool(solution.converged[0])
    separated = _separated_patterns(logit, surface.successes, position, converged)
    if not plain:
        position = surface.likelihood.nearest(
            LOGIT.probability(logit.eta(position)).clip(0.02, 0.98)
        )
    return Survey(design, surface, separated, position, plain and converged and not separated.any())


def _separated_patterns(
    likelihood: Likelihood, successes: Floats, position: Floats, converged: bool
) -> Flags:
    """`position` is where the logit fit stopped. If it converged, that narrows the search.

    A pattern is separated if some direction raises its likelihood and lowers that of no other
    (Albert & Anderson 1984). Such a direction leaves every settled pattern where it is.
    """
    success, failure = likelihood.link.chances(likelihood.eta(position))
    signs = (successes == likelihood.trials).astype(float) - (successes == 0)
    settled = (signs == 0) | (
        (np.where(signs > 0, failure, success) > SETTLED_RESIDUAL) & converged
    )
    separated = np.zeros(len(successes), bool)
    if settled.all():
        return separated
    directions = _null_space(likelihood.matrix[settled])
    if not directions.size:
        return separated

    rows = likelihood.matrix[~settled]
    margins = signs[~settled, None] * (rows @ directions)
    lengths = np.linalg.norm(margins, axis=1)
    movable = lengths > 1e-7 * np.linalg.norm(rows, axis=1)
    margins = margins[movable] / lengths[movable, None]
    # Most often the fit has itself run along a direction that separates all that can move.
    travelled = directions.T @ position
    proven = (margins @ travelled > NEGLIGIBLE * np.linalg.norm(travelled)).all()
    separated[np.flatnonzero(~settled)[movable]] = True if proven else _linear_program(margins)
    return separated


def _null_space(matrix: Floats) -> Floats:
    rank = matrix.shape[1]
    triangle = np.linalg.qr(np.vstack([matrix, np.zeros((rank, rank))]), mode="r")
    _, sizes, directions = np.linalg.svd(triangle)
    return directions[sizes <= NEGLIGIBLE * sizes[0]].T


def _linear_program(margins: Floats) -> Flags:
    """Give as many rows as possible a margin of one, and none a negative margin."""
    from scipy import optimize, sparse

    rows, free = margins.shape
    result = optimize.linprog(
        np.r_[np.zeros(free), -np.ones(rows)],
        A_ub=sparse.hstack([sparse.csr_array(-margins), sparse.eye_array(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * free + [(0, 1)] * rows,
    )
    if not result.success:
        raise Refusal(
            "The predictors come so close to predicting the outcome perfectly that no estimate "
            "can be trusted. Use fewer predictors.",
            "predictors",
        )
    return result.x[free:] > 0.5
