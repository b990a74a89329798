"""Firth's (1993) penalised likelihood, whose estimates stay finite under separation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit, find_summit
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.newton import RIDGE
from logitcore.fitting.separation import Survey


class PenalisedLikelihood(Likelihood):
    """The logit likelihood times the square root of the determinant of its information."""

    @property
    def unpenalised(self) -> Likelihood:
        return Likelihood(self.matrix, self.trials, self.link, self.offset)

    def deviance(self, positions: Floats, successes: Floats) -> Floats:
        penalty = np.linalg.slogdet(self.information(positions)).logabsdet
        return super().deviance(positions, successes) - penalty

    def _blocks(self, positions: Floats, successes: Floats) -> Iterator[tuple[Likelihood, Floats]]:
        yield self, successes  # a leverage depends on every row

    def _working(self, positions: Floats, successes: Floats) -> tuple[Floats, Floats]:
        success, failure = self.link.chances(self.eta(positions))
        spread = success * failure
        information = self.gram(self.trials * spread) + RIDGE * np.eye(self.matrix.shape[1])
        leverage = self.trials * spread * self.variances(np.linalg.inv(information))
        # The penalty acts as half the leverage added to both the successes and the failures.
        trials = self.trials + leverage
        residuals = successes + leverage / 2 - trials * success
        return residuals, trials * spread

    @property
    def safe_reach(self) -> float:
        return 0.5  # the curvature above is never less than the true one, so short steps gain


def fit_firth(survey: Survey) -> Fit:
    ordinary = survey.surface.likelihood
    likelihood = PenalisedLikelihood(
        ordinary.matrix, ordinary.trials, ordinary.link, ordinary.offset
    )
    surface = replace(survey.surface, likelihood=likelihood)
    position = find_summit(
        likelihood, surface.successes, None if survey.separated.any() else survey.start
    )
    covariance = np.linalg.inv(likelihood.information(position[None])[0])
    fit = Fit(survey.design, surface, surface, position, covariance, survey.separated)
    return replace(fit, method="Firth's penalised likelihood", penalised=True)
