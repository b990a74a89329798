"""Link functions, as records of what a solver needs from one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from logitcore.arrays import Floats

Curve = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Link:
    name: str
    scale: str  # what the linear predictor is called
    definition: str
    limits: tuple[float, float]  # beyond these a chance would underflow to zero
    tails: Callable[[Floats], tuple[Floats, Floats]]
    density: Curve
    quantile: Curve
    bend: Curve  # the density's slope over the density
    variance: float  # of the latent error that the link implies
    concave: bool = True  # whether the log-likelihood is

    def bounded(self, eta: Floats) -> Floats:
        return np.minimum(np.maximum(eta, self.limits[0]), self.limits[1])

    def chances(self, eta: Floats) -> tuple[Floats, Floats]:
        """Of success and of failure, each accurate in its own tail and never zero."""
        return self.tails(self.bounded(eta))

    def probability(self, eta: Floats) -> Floats:
        return self.chances(eta)[0]

    def slope(self, eta: Floats) -> Floats:
        return self.density(self.bounded(eta))

    def information(self, eta: Floats) -> Floats:
        """Fisher's information about the linear predictor in one trial."""
        success, failure = self.chances(eta)
        slope = self.slope(eta)
        return slope / (success * failure) * slope


def _logistic(eta: Floats) -> tuple[Floats, Floats]:
    odds_against = np.exp(-eta)
    success = 1 / (1 + odds_against)
    return success, odds_against * success


LOGIT = Link(
    name="logit",
    scale="log odds",
    definition="log(p / (1 − p))",
    limits=(-600, 600),
    tails=_logistic,
    density=lambda eta: np.multiply(*_logistic(eta)),
    quantile=special.logit,
    bend=lambda eta: -np.tanh(eta / 2),
    variance=np.pi**2 / 3,
)
PROBIT = Link(
    name="probit",
    scale="probit",
    definition="the standard normal quantile of p",
    limits=(-34, 34),
    tails=lambda eta: (special.ndtr(eta), special.ndtr(-eta)),
    density=lambda eta: np.exp(-eta * eta / 2) / np.sqrt(2 * np.pi),
    quantile=special.ndtri,
    bend=np.negative,
    variance=1,
)
CLOGLOG = Link(
    name="cloglog",
    scale="cloglog",
    definition="log(−log(1 − p))",
    limits=(-600, 6.4),
    tails=lambda eta: (-np.expm1(-np.exp(eta)), np.exp(-np.exp(eta))),
    density=lambda eta: np.exp(eta - np.exp(eta)),
    quantile=lambda p: np.log(-np.log1p(-p)),
    bend=lambda eta: -np.expm1(eta),
    variance=np.pi**2 / 6,
)
CAUCHIT = Link(
    name="cauchit",
    scale="cauchit",
    definition="tan(π (p − ½))",
    limits=(-1e50, 1e50),
    tails=lambda eta: (np.arctan2(1, -eta) / np.pi, np.arctan2(1, eta) / np.pi),
    density=lambda eta: 1 / (np.pi * (1 + eta * eta)),
    quantile=lambda p: np.tan(np.pi * (p - 0.5)),
    bend=lambda eta: -2 * eta / (1 + eta * eta),
    variance=np.nan,
    concave=False,
)
LINKS = {link.name: link for link in (LOGIT, PROBIT, CLOGLOG, CAUCHIT)}
