"""Link functions, as records of what a solver needs from one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from logitcore.arrays import Floats


@dataclass(frozen=True)
class Link:
    name: str
    # The chances of success and of failure, each accurate in its own tail and never zero.
    chances: Callable[[Floats], tuple[Floats, Floats]]
    quantile: Callable[[Floats], Floats]

    def probability(self, eta: Floats) -> Floats:
        return self.chances(eta)[0]


def _logistic(eta: Floats) -> tuple[Floats, Floats]:
    odds_against = np.exp(-np.clip(eta, -600, 600))
    success = 1 / (1 + odds_against)
    return success, odds_against * success


LOGIT = Link("logit", _logistic, special.logit)
