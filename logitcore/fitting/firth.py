"""Firth's (1993) penalised likelihood, whose estimates stay finite under separation."""

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.fitting.basis import Basis
from logitcore.fitting.fit import Fit, converged_position
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.newton import RIDGE
from logitcore.model.design import Design


class PenalisedLikelihood(Likelihood):
    """The logit likelihood times the square root of the determinant of its information."""

    def deviance(self, positions: Floats, successes: Floats) -> Floats:
        penalty = np.linalg.slogdet(self.information(positions)).logabsdet
        return super().deviance(positions, successes) - penalty

    def slopes(self, positions: Floats, successes: Floats) -> tuple[Floats, Floats]:
        success, failure = self.link.chances(self.eta(positions))
        spread = success * failure
        information = self.gram(self.trials * spread) + RIDGE * np.eye(self.matrix.shape[1])
        leverage = self.trials * spread * self.variances(np.linalg.inv(information))
        # The penalty acts as half the leverage added to both the successes and the failures.
        trials = self.trials + leverage
        residuals = successes + leverage / 2 - trials * success
        return residuals @ self.matrix, self.gram(trials * spread)

    def information(self, positions: Floats) -> Floats:
        success, failure = self.link.chances(self.eta(positions))
        return self.gram(self.trials * success * failure)

    def surely_gains(self, steps: Floats) -> Flags:
        return np.zeros(len(steps), bool)


def fit_firth(design: Design, basis: Basis, ordinary: Likelihood, separated: Flags) -> Fit:
    likelihood = PenalisedLikelihood(ordinary.matrix, ordinary.trials, ordinary.link)
    position = converged_position(likelihood, np.zeros(basis.rank), design.pooled_successes)
    covariance = np.linalg.inv(likelihood.information(position[None])[0])
    method = "Firth's penalised likelihood"
    return Fit(design, basis, likelihood, position, covariance, method, separated, penalised=True)
