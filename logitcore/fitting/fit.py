"""What every estimator hands on: estimates, their covariance, and the ability to refit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from logitcore.arrays import Flags, Floats
from logitcore.errors import Refusal
from logitcore.fitting.basis import Basis, orthonormalise
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.links import Link
from logitcore.fitting.newton import maximise
from logitcore.model.design import Design

SUMMIT_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class Surface:
    """A likelihood with its data, and the basis that gives its positions a meaning."""

    basis: Basis
    likelihood: Likelihood
    successes: Floats


def find_summit(likelihood: Likelihood, successes: Floats, start: Floats | None = None) -> Floats:
    start = likelihood.flat_start(successes) if start is None else start
    solution = maximise(likelihood, start[None], successes[None], tolerance=SUMMIT_TOLERANCE)
    if not solution.converged[0]:
        raise not_converged()
    return solution.positions[0]


def not_converged() -> Refusal:
    return Refusal(
        "The fit did not converge, so there are no estimates to show. Try fewer predictors, "
        "and look for extreme values among them.",
        "predictors",
    )


def surface_of(design: Design, link: Link, patterns: Flags | slice = slice(None)) -> Surface:
    counts = design.by_pattern
    trials = counts.trials[patterns]
    basis = orthonormalise(design.matrix[patterns], trials, design.recipe.intercept)
    offset = None if design.offset is None else design.offset[patterns]
    return Surface(
        basis, Likelihood(basis.matrix, trials, link, offset), counts.successes[patterns]
    )


@dataclass(frozen=True, eq=False)
class Fit:
    """Estimates live on `surface`. That is `whole`, unless some of them are infinite: then it
    leaves out the separated patterns, and what depends on those is not estimable on it."""

    design: Design
    whole: Surface
    surface: Surface
    position: Floats  # the estimates, in the surface's basis
    covariance: Floats  # of `position`
    separated: Flags  # by pattern
    family: str = "Binomial"
    method: str = "maximum likelihood"
    penalised: bool = False
    dispersion: float | None = None  # where it is estimated

    @property
    def link(self) -> Link:
        return self.surface.likelihood.link

    @property
    def has_infinite_estimates(self) -> bool:
        return self.surface is not self.whole

    @property
    def can_simulate(self) -> bool:
        return self.dispersion is None

    @property
    def has_likelihood(self) -> bool:
        """One that may be compared with other models'."""
        return self.can_simulate and not self.penalised

    @property
    def scale(self) -> float:
        return self.dispersion or 1.0

    @property
    def rank(self) -> int:
        return self.whole.basis.rank

    @property
    def df_residual(self) -> int:
        return len(self.design.observations.trials) - self.rank

    @property
    def df_tests(self) -> float:
        """Of t and F; infinite where they are z and chi-squared."""
        return np.inf if self.dispersion is None else self.df_residual

    @cached_property
    def finite(self) -> Flags | slice:
        """The patterns on `surface`."""
        return ~self.separated if self.has_infinite_estimates else slice(None)

    @cached_property
    def eta(self) -> Floats:
        """The linear predictor of each pattern."""
        return self._eta(self.position[None])[0]

    def _eta(self, positions: Floats) -> Floats:
        eta = self.surface.likelihood.eta(positions)
        if not self.has_infinite_estimates:
            return eta
        limits = np.tile(np.where(self.whole.successes > 0, np.inf, -np.inf), (len(eta), 1))
        limits[:, self.finite] = eta
        return limits

    def refit(self, successes: Floats) -> Floats:
        """Linear predictors after refitting to each row of `successes`; NaN where that failed.

        Outcomes and results are (batch, patterns), or both (batch, rows as supplied).
        """
        by_row = successes.shape[1] > len(self.eta)
        pooled = np.ascontiguousarray(successes @ self._pooling) if by_row else successes
        solution = maximise(self.surface.likelihood, self.position[None], pooled[:, self.finite])
        eta = self._eta(solution.positions)
        eta[~solution.converged] = np.nan
        return eta[:, self.design.patterns.group] if by_row else eta

    @cached_property
    def _pooling(self) -> sparse.csr_array:
        group = self.design.patterns.group
        return sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)))
