"""The beta-binomial: each row has its own chance, drawn from a beta around the fitted one.

Its one spread is s, where 1 / s² is the sum of the beta's two shapes (glmmTMB's dispersion).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import digamma, gammaln

from logitcore.arrays import Flags, Floats, Ints
from logitcore.errors import Refusal
from logitcore.fitting.binomial import finite_surface
from logitcore.fitting.fit import Surface
from logitcore.fitting.marginal.fit import MarginalFit, best_minimum, fixed_part
from logitcore.fitting.marginal.objective import Evaluation, Objective
from logitcore.fitting.separation import Survey

SMALLEST_SPREAD = 1e-6
STIRLING_FROM = 1000


def _rising(shape: Floats, count: Floats) -> tuple[Floats, Floats]:
    """The log of (1 + 0/x)(1 + 1/x)… over `count` factors, and x times its derivative.

    A difference of log-gammas loses everything for a large x, which is the binomial limit.
    """
    end = shape + count
    log_ratio = np.log1p(count / shape)
    large = np.maximum(shape, STIRLING_FROM), np.maximum(end, STIRLING_FROM)
    value = (end - 0.5) * log_ratio - count + (1 / large[1] - 1 / large[0]) / 12
    slope = (
        log_ratio + count / (2 * large[0] * large[1]) + (large[0] ** -2.0 - large[1] ** -2.0) / 12
    )
    small = shape < STIRLING_FROM
    value = np.where(small, gammaln(end) - gammaln(shape) - count * np.log(shape), value)
    return value, shape * np.where(small, digamma(end) - digamma(shape), slope) - count


@dataclass(frozen=True, eq=False)
class BetaBinomial(Objective):
    @property
    def cost(self) -> float:
        return len(self.trials) * (400 + self.rank) * 1e-9 + 4e-6

    def conditional_eta(self, parameters: Floats, modes: Floats) -> Floats:
        return self.fixed_eta(parameters)

    def evaluate(self, parameters: Floats, successes: Floats, modes: Floats | None) -> Evaluation:
        eta, signed = self.fixed_eta(parameters), parameters[:, -1:]
        spread = np.copysign(np.maximum(abs(signed), SMALLEST_SPREAD), signed)
        success, failure = self.link.chances(eta)
        failures, total = self.trials - successes, spread**-2.0
        (up, by_up), (down, by_down), (both, by_both) = (
            _rising(total * chance, count)
            for chance, count in ((success, successes), (failure, failures), (1.0, self.trials))
        )
        kernel = successes * np.log(success) + failures * np.log(failure) + up + down - both
        density = self.link.slope(eta)
        by_eta = (successes + by_up) * (density / success) - (failures + by_down) * (
            density / failure
        )
        by_spread = -2 / spread * (by_up + by_down - by_both).sum(axis=1, keepdims=True)
        gradient = np.concatenate([by_eta @ self.matrix, by_spread], axis=1)
        return Evaluation(-2 * kernel.sum(axis=1), -2 * gradient, np.empty((len(parameters), 0)))


def correlation(spread: float) -> float:
    """Between two trials of one row."""
    return spread**2 / (1 + spread**2)


@dataclass(frozen=True, eq=False, kw_only=True)
class BetaBinomialFit(MarginalFit):
    @cached_property
    def finite_counts(self) -> Flags | slice:
        return ~self.separated[self.design.units.pattern]

    def on_objective(self, successes: Floats) -> Floats:
        return successes

    @cached_property
    def unit_scale(self) -> Floats:
        return 1 + (self.design.units.trials - 1) * correlation(self.spreads[0])

    def simulate(self, random: np.random.Generator, count: int) -> Floats:
        return self._draw(self.eta[self.design.units.pattern], self.spreads, random, count)

    def simulate_at(self, parameters: Floats, random: np.random.Generator, count: int) -> Floats:
        return self._draw(
            self.whole_objective.fixed_eta(parameters), parameters[-1:], random, count
        )

    def _draw(self, eta: Floats, spread: Floats, random: np.random.Generator, count: int) -> Floats:
        success, failure = self.link.chances(eta) / np.maximum(abs(spread), SMALLEST_SPREAD) ** 2
        chances = random.beta(success, failure, (count, len(eta)))
        return random.binomial(self.design.units.trials.astype(int), chances) * 1.0

    def refit(self, successes: Floats) -> Floats:
        found = self._refit_units(successes)
        eta = self.with_infinite(
            self.surface.likelihood.eta(found.parameters[:, :-1] * self.surface.unit)
        )
        eta[~found.converged] = np.nan
        return eta[:, self.design.units.pattern]

    def eta_variances(self) -> tuple[Floats, Floats]:
        likelihood, units = self.surface.likelihood, self.design.units
        effective = np.bincount(units.pattern, units.trials / self.unit_scale)[self.finite]
        information = likelihood.gram(
            (effective * self.link.information(self.eta[self.finite]))[None]
        )
        variances = likelihood.variances(np.linalg.inv(information))[0]
        return variances, variances


def _objective(surface: Surface, pattern: Ints, trials: Floats) -> BetaBinomial:
    likelihood = surface.likelihood
    return BetaBinomial(
        likelihood.matrix[pattern] * surface.unit, surface.offset[pattern], trials, likelihood.link
    )


def fit_betabinomial(survey: Survey) -> BetaBinomialFit:
    design, units = survey.design, survey.design.units
    if design.one_trial_rows:
        raise Refusal(
            "A beta-binomial describes variation between rows of several trials, and every row "
            "here has one. Use the binomial model, with a group if some rows are alike.",
            "model",
        )
    if ((units.successes == 0) | (units.successes == units.trials)).all():
        raise Refusal(
            "Every row is all successes or all failures, so its trials act as one. Use the "
            "binomial model, with one two-valued outcome for each row.",
            "model",
        )
    surface, start = finite_surface(survey)
    finite = ~survey.separated[units.pattern]
    renumbered = np.cumsum(~survey.separated) - 1
    objective = _objective(surface, renumbered[units.pattern[finite]], units.trials[finite])
    starts = [np.r_[start / surface.unit, spread] for spread in (0.3, 1.0, 0.05)]
    minimum = best_minimum(objective, starts, units.successes[finite])
    return BetaBinomialFit(
        design=design,
        whole=survey.surface,
        surface=surface,
        separated=survey.separated,
        **fixed_part(minimum, surface),
        family="Beta-binomial",
        objective=objective,
        whole_objective=_objective(survey.surface, units.pattern, units.trials),
        minimum=minimum,
    )
