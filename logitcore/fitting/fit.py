"""What every estimator hands on: estimates, their covariance, and the ability to refit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from logitcore.arrays import Flags, Floats
from logitcore.errors import Refusal
from logitcore.fitting.basis import Basis
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.links import Link
from logitcore.fitting.newton import maximise
from logitcore.model.design import Design


@dataclass(frozen=True, eq=False)
class Fit:
    design: Design
    basis: Basis
    likelihood: Likelihood
    position: Floats  # the estimates, in the basis
    covariance: Floats  # of `position`
    method: str  # completes "fitted by ..."
    separated: Flags  # by pattern
    penalised: bool = False

    @property
    def link(self) -> Link:
        return self.likelihood.link

    @cached_property
    def eta(self) -> Floats:
        """The linear predictor of each pattern."""
        return self.likelihood.eta(self.position)

    @property
    def coefficients(self) -> Floats:
        return self.basis.to_coefficients @ self.position

    @property
    def df_residual(self) -> int:
        return len(self.design.rows) - self.basis.rank

    def refit(self, successes: Floats) -> Floats:
        """Linear predictors after refitting to each row of `successes`; NaN where that failed.

        Outcomes and results are (batch, patterns), or both (batch, rows as supplied).
        """
        by_row = successes.shape[1] > len(self.eta)
        pooled = np.ascontiguousarray(successes @ self._pooling) if by_row else successes
        solution = maximise(self.likelihood, self.position[None], pooled)
        eta = self.likelihood.eta(solution.positions)
        eta[~solution.converged] = np.nan
        return eta[:, self.design.patterns.group] if by_row else eta

    @cached_property
    def _pooling(self) -> sparse.csr_array:
        group = self.design.patterns.group
        return sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)))


def converged_position(likelihood: Likelihood, start: Floats, successes: Floats) -> Floats:
    solution = maximise(likelihood, start[None], successes[None], tolerance=1e-13)
    if not solution.converged[0]:
        raise not_converged()
    return solution.positions[0]


def not_converged() -> Refusal:
    return Refusal(
        "The fit did not converge, so there are no estimates to show. Try fewer predictors, "
        "and look for extreme values among them.",
        "predictors",
    )
