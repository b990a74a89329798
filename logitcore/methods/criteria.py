"""Information criteria and the weights that they give (Burnham & Anderson 2002)."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.model.spec import Criterion

NAMES: dict[Criterion, str] = {"aicc": "AICc", "aic": "AIC", "bic": "BIC", "qaicc": "QAICc"}


@dataclass(frozen=True)
class Ranking:
    """How a set of models is scored. `counts` are of each model's own parameters."""

    criterion: Criterion
    size: float
    dispersion: float | None = None  # shared by the set, for QAICc

    @property
    def name(self) -> str:
        return NAMES[self.criterion]

    def parameters(self, counts: Floats) -> Floats:
        """The dispersion counts as one."""
        return counts + (self.dispersion is not None)

    def criteria(self, log_likelihoods: Floats, counts: Floats) -> dict[Criterion, Floats]:
        """Those corrected for small samples are NaN unless the size is above K + 1."""
        k = self.parameters(counts)
        spare = np.where(self.size > k + 1, self.size - k - 1, np.nan)
        deviances = -2 * log_likelihoods / max(self.dispersion or 1, 1)
        corrected = deviances + 2 * k + 2 * k * (k + 1) / spare
        if self.dispersion is not None:
            return {"qaicc": corrected}
        return {
            "aic": deviances + 2 * k,
            "aicc": corrected,
            "bic": deviances + k * np.log(self.size),
        }

    def scores(self, log_likelihoods: Floats, counts: Floats) -> Floats:
        return self.criteria(log_likelihoods, counts)[self.criterion]


def differences(scores: Floats) -> Floats:
    """From the best. A model with no score has none."""
    return scores - np.nanmin(scores, initial=np.inf)


def weights(scores: Floats) -> Floats:
    evidence = np.exp(-differences(scores) / 2)
    return evidence / (np.nansum(evidence) or 1)
