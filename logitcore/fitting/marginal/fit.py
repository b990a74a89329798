"""A Fit whose likelihood has parameters of spread beside the fixed effects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.fitting.fit import Fit, Surface, not_converged
from logitcore.fitting.marginal.descent import Descent, Minimum, descend, metric_from, minimise
from logitcore.fitting.marginal.objective import Objective
from logitcore.fitting.newton import Solution

SINGULAR = 1e-3  # a spread below this, on the link scale, is zero
HUGE_SPREAD = 10
NUDGE = 0.1
STEPS_A_REFIT = 12


def nudged(parameters: Floats, rank: int) -> Floats:
    """With spreads moved off zero, where the gradient vanishes and a search would stay."""
    spreads = parameters[..., rank:]
    return np.concatenate(
        [parameters[..., :rank], np.where(abs(spreads) < NUDGE, NUDGE, spreads)], -1
    )


def best_minimum(objective: Objective, starts: list[Floats], successes: Floats) -> Minimum:
    """Later starts are tried if the first fails or ends at an extreme, where false minima lie."""
    best = None
    for start in starts:
        with np.errstate(all="ignore"):
            found = minimise(objective, start, successes)
        if found:
            best = min(best or found, found, key=lambda minimum: minimum.deviance)
            spreads = abs(found.parameters[objective.rank :])
            if len(spreads) == 1 or NUDGE < spreads.min() <= spreads.max() < HUGE_SPREAD:
                break
    if best is None:
        raise not_converged()
    return best


def fixed_part(minimum: Minimum, surface: Surface) -> dict[str, Any]:
    """The position and its covariance, from the full Hessian, which allows for the spreads."""
    rank, hessian, scale = surface.basis.rank, minimum.hessian, surface.unit
    across = hessian[:rank, rank:]
    information = hessian[:rank, :rank] - across @ metric_from(hessian[rank:, rank:]) @ across.T
    if np.linalg.eigvalsh(information)[0] <= 0:
        raise not_converged()
    covariance = 2 * scale**2 * np.linalg.inv(information)
    return {"position": minimum.parameters[:rank] * scale, "covariance": covariance}


@dataclass(frozen=True, eq=False)
class MarginalLandscape:
    objective: Objective
    successes: Floats
    minimum: Minimum
    scales: Floats  # from parameters to positions

    @property
    def position(self) -> Floats:
        return self.minimum.parameters * self.scales

    @cached_property
    def covariance(self) -> Floats:
        return 2 * self.minimum.metric * np.outer(self.scales, self.scales)

    @np.errstate(all="ignore")
    def rises(self, positions: Floats) -> Floats:
        shared = (np.tile(v, (len(positions), 1)) for v in (self.successes, self.minimum.modes))
        return (
            self.objective.evaluate(positions / self.scales, *shared).deviance
            - self.minimum.deviance
        )

    @np.errstate(all="ignore")
    def climb(self, starts: Floats, fixed: Floats) -> Solution:
        metric, fixed, starts = self.minimum.metric, fixed * self.scales, starts / self.scales
        leaning = fixed @ metric
        tangents = leaning / np.einsum("bi,bi->b", leaning, fixed)[:, None]
        nudges = nudged(starts, self.objective.rank) - starts
        starts = starts + nudges - tangents * np.einsum("bi,bi->b", nudges, fixed)[:, None]
        metrics = metric - tangents[:, :, None] * leaning[:, None, :]
        found = descend(
            self.objective, starts, self.successes[None], metrics, self.minimum.modes, 1e-9
        )
        slopes = -np.einsum("bi,bi->b", found.gradient, tangents) / 2
        return Solution(
            found.parameters * self.scales, found.converged, slopes, tangents * self.scales
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class MarginalFit(Fit):
    """An objective counts patterns or rows, as `on_objective` decides; `objective` has those on
    the surface, and `whole_objective` all of them."""

    objective: Objective
    whole_objective: Objective
    minimum: Minimum

    def on_objective(self, successes: Floats) -> Floats:
        """From (batch, units) to the counts of `whole_objective`."""
        raise NotImplementedError

    @property
    def finite_counts(self) -> Flags | slice:
        raise NotImplementedError

    def simulate_at(self, parameters: Floats, random: np.random.Generator, count: int) -> Floats:
        """Successes by unit, from parameters of `whole_objective`."""
        raise NotImplementedError

    @property
    def independent_trials(self) -> bool:
        return False

    @property
    def spreads(self) -> Floats:
        return self.minimum.parameters[self.objective.rank :]

    @property
    def parameter_count(self) -> int:
        return self.rank + len(self.spreads)

    @property
    def trial_log_likelihood(self) -> float:
        return -self.minimum.deviance / 2

    @property
    def refit_seconds(self) -> float:
        return STEPS_A_REFIT * self.objective.cost

    @cached_property
    def whole_successes(self) -> Floats:
        return self.on_objective(self.design.units.successes[None])[0]

    @cached_property
    def landscape(self) -> MarginalLandscape:
        scales = np.r_[np.full(self.objective.rank, self.surface.unit), np.ones(len(self.spreads))]
        successes = self.whole_successes[self.finite_counts]
        return MarginalLandscape(self.objective, successes, self.minimum, scales)

    @np.errstate(all="ignore")
    def redescend(self, objective: Objective, start: Minimum, successes: Floats) -> Descent:
        """Refit to each row of `successes`, in the same directions and from the same place."""
        directions, parameters = start.directions, start.parameters
        nudge = (nudged(parameters, objective.rank) - parameters) @ directions @ directions.T
        # The curvature at a spread near zero says little about that of a simulated table.
        metric = directions @ metric_from(start.hessian + np.eye(len(start.hessian))) @ directions.T
        return descend(objective, (parameters + nudge)[None], successes, metric, None, 1e-7)

    def _refit_units(self, successes: Floats) -> Descent:
        return self.redescend(
            self.objective, self.minimum, self.on_objective(successes)[:, self.finite_counts]
        )

    def restricted(self, fixed: Floats, spreads: Floats | None = None) -> Minimum | None:
        """The fit of a submodel, given orthonormal directions for its two kinds of parameter."""
        from scipy.linalg import block_diag

        directions = block_diag(fixed, np.eye(len(self.spreads)) if spreads is None else spreads)
        own = self.position
        if self.has_infinite_estimates:
            own = self.whole.flat_start
        start = nudged(np.r_[own / self.whole.unit, self.spreads], self.rank)
        with np.errstate(all="ignore"):
            return minimise(
                self.whole_objective,
                start @ directions @ directions.T,
                self.whole_successes,
                directions,
            )

    def submodel_deviance(self, directions: Floats) -> float:
        if directions.shape[1] == self.rank:
            return self.minimum.deviance
        found = self.restricted(directions)
        return found.deviance if found else np.nan
