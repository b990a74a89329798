"""What every estimator hands on: estimates, their covariance, and the ability to refit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from logitcore.arrays import Flags, Floats
from logitcore.errors import Refusal
from logitcore.fitting.basis import Basis, orthonormalise
from logitcore.fitting.landscape import Landscape, PlainLandscape
from logitcore.fitting.likelihood import Likelihood, deviance_terms
from logitcore.fitting.links import LOGIT, Link
from logitcore.fitting.newton import maximise
from logitcore.fitting.pointwise import log_kernel
from logitcore.fitting.sampling import BinomialSampler
from logitcore.model.design import Design, Units

SUMMIT_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class Surface:
    """A likelihood with its data, and the basis that gives its positions a meaning."""

    basis: Basis
    likelihood: Likelihood
    successes: Floats

    @property
    def unit(self) -> float:
        """The length of a position that moves a typical linear predictor by 1."""
        return float(np.sqrt(self.likelihood.trials.sum()))

    @property
    def offset(self) -> Floats:
        """By pattern, and zero where the model has none."""
        return self.likelihood.eta(np.zeros(self.basis.rank))

    @cached_property
    def flat_start(self) -> Floats:
        return self.likelihood.flat_start(self.successes)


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
    def independent_trials(self) -> bool:
        return self.dispersion is None

    @property
    def unit_scale(self) -> Floats | float:
        """The variance of each unit's count over the binomial's."""
        return self.scale

    @property
    def parameter_count(self) -> int:
        return self.rank

    @property
    def df_residual(self) -> int:
        return len(self.design.observations.trials) - self.parameter_count

    def df_of(self, units: Units) -> int:
        """Residual df without the units that infinite estimates fit exactly, which say nothing
        about dispersion or fit."""
        counted = np.isfinite(self.eta[units.pattern]).sum()
        return int(counted) - self.parameter_count + self.rank - self.surface.basis.rank

    @property
    def df_tests(self) -> float:
        """Of t and F; infinite where they are z and chi-squared."""
        return np.inf if self.dispersion is None else self.df_of(self.design.observations)

    @cached_property
    def finite(self) -> Flags | slice:
        """The patterns on `surface`."""
        return ~self.separated if self.has_infinite_estimates else slice(None)

    @cached_property
    def eta(self) -> Floats:
        """The linear predictor of each pattern."""
        return self.with_infinite(self.surface.likelihood.eta(self.position[None]))[0]

    @property
    def predictive_eta(self) -> Floats:
        """Without whatever only echoes each row's own outcome, for judging predictions."""
        return self.eta

    def with_infinite(self, eta: Floats) -> Floats:
        """From (batch, patterns on the surface) to every pattern."""
        if not self.has_infinite_estimates:
            return eta
        limits = np.tile(np.where(self.whole.successes > 0, np.inf, -np.inf), (len(eta), 1))
        limits[:, self.finite] = eta
        return limits

    @property
    def trial_log_likelihood(self) -> float:
        """Of the trials one by one, so without binomial coefficients."""
        return log_likelihood_at(self, self.eta)

    @cached_property
    def landscape(self) -> Landscape:
        surface = self.surface
        return PlainLandscape(
            surface.likelihood, surface.successes, self.position, self.covariance, self.scale
        )

    @cached_property
    def profiled(self) -> dict[bytes, float]:
        """The distances that profiles have found so far, by direction and cutoff."""
        return {}

    def eta_variances(self) -> tuple[Floats, Floats]:
        """By pattern on the surface, unscaled: that of the fitted value, and of its fixed part."""
        variances = self.surface.likelihood.variances(self.covariance[None] / self.scale)[0]
        return variances, variances

    def submodel_deviance(self, directions: Floats) -> float:
        """At the best position along `directions` of the whole basis; NaN if it is not found.

        A penalised fit keeps the full model's penalty, as in logistf.
        """
        likelihood, successes = self.whole.likelihood, self.whole.successes[None]
        if self.has_infinite_estimates and directions.shape[1] == self.rank:
            return deviance_terms(successes, likelihood.trials, self.link.chances(self.eta)).sum()
        start = self.whole.flat_start @ directions @ directions.T
        if not self.separated.any():
            # The maximum of the quadratic approximation is usually one step from the answer.
            information = directions.T @ np.linalg.inv(self.covariance)
            near = directions @ np.linalg.solve(
                information @ directions, information @ self.position
            )
            start = [near, start][
                np.nanargmin(likelihood.deviance(np.array([near, start]), successes))
            ]
        solution = maximise(likelihood, start[None], successes, None, 1e-9, directions[None])
        return (
            likelihood.deviance(solution.positions, successes)[0]
            if solution.converged[0]
            else np.nan
        )

    def simulate(self, random: np.random.Generator, count: int) -> Floats:
        """Successes, as (count, units)."""
        return self._sampler.draw(random, count)

    def refit(self, successes: Floats) -> Floats:
        """Linear predictors by unit after refitting to each row of `successes`; NaN on failure."""
        solution = maximise(
            self.surface.likelihood, self.position[None], self.pooled(successes)[:, self.finite]
        )
        eta = self.with_infinite(self.surface.likelihood.eta(solution.positions))
        eta[~solution.converged] = np.nan
        return eta if eta.shape == successes.shape else eta[:, self.design.units.pattern]

    @property
    def refit_seconds(self) -> float:
        """From the size of the problem, not a clock, so that every machine decides alike."""
        patterns, rank = self.surface.likelihood.matrix.shape
        step = patterns * (15 + 0.08 * rank**2) + 12 * rank**2 + 0.05 * rank**3
        steps = 3 if self.surface.likelihood.trials.sum() > 200 * rank else 7
        return (10 if self.penalised else 1 if self.link is LOGIT else 8) * steps * step * 1e-9

    def pooled(self, successes: Floats) -> Floats:
        """From (batch, units) to (batch, patterns)."""
        if successes.shape[1] == len(self.separated):
            return successes
        return np.ascontiguousarray(successes @ self._pooling)

    @cached_property
    def _pooling(self) -> sparse.csr_array:
        group = self.design.patterns.group
        return sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)))

    @cached_property
    def _sampler(self) -> BinomialSampler:
        units = self.design.units
        return BinomialSampler(units.trials, self.link.chances(self.eta[units.pattern]))


def log_likelihood_at(fit: Fit, eta: Floats) -> float:
    counts = fit.design.by_pattern
    return float(log_kernel(fit.link, fit.link.bounded(eta), counts.successes, counts.trials).sum())
