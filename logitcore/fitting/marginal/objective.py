"""What the optimiser needs from a marginal likelihood.

Parameters are (batch, rank + spreads): coordinates of the fixed effects, scaled so that 1 moves a
typical linear predictor by 1, then parameters of spread, whose signs do not matter.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.links import Link

MAX_MODE_STEPS = 200
SAFE_REACH = 1.5


class Evaluation(NamedTuple):
    deviance: Floats  # (batch,) -2 log-likelihood, without the binomial coefficients
    gradient: Floats  # (batch, parameters)
    modes: Floats  # (batch, any) the standardised group effects, to start the next search from


@dataclass(frozen=True, eq=False)
class Objective:
    matrix: Floats  # (counts, rank)
    offset: Floats
    trials: Floats
    link: Link

    @property
    def rank(self) -> int:
        return self.matrix.shape[1]

    def fixed_eta(self, parameters: Floats) -> Floats:
        return parameters[..., : self.rank] @ self.matrix.T + self.offset

    def evaluate(self, parameters: Floats, successes: Floats, modes: Floats | None) -> Evaluation:
        """`successes` and `modes` have a row for each of the batch."""
        raise NotImplementedError

    def conditional_eta(self, parameters: Floats, modes: Floats) -> Floats:
        raise NotImplementedError

    @property
    def cost(self) -> float:
        """Seconds for one evaluation in a batch, roughly."""
        raise NotImplementedError

    @property
    def mode_tolerance(self) -> float:
        """Newton's last step squares the error, unless its weights are only approximate."""
        return 2e-5 if self.link.concave else 1e-10


def damping(reach: Floats) -> Floats:
    """The share to take of a Newton step that would move a linear predictor by `reach`."""
    return np.where(reach > SAFE_REACH, np.log1p(reach) / np.maximum(reach, SAFE_REACH), 1)
