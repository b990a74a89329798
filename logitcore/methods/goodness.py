"""The deviance and Pearson tests of fit, and the units that they are valid on."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import deviance_terms, pearson_terms

TESTS = ("deviance", "pearson")


@dataclass(frozen=True)
class Units:
    """Grouped rows as supplied, or one-trial rows pooled into covariate patterns."""

    successes: Floats
    trials: Floats
    eta: Floats
    pooled: bool
    df: int

    @property
    def too_sparse(self) -> bool:
        """With about one trial a unit, the statistics hold no information about fit."""
        return self.pooled and len(self.trials) > self.trials.sum() / 2


def fit_units(fit: Fit) -> Units:
    design = fit.design
    if design.one_trial_rows:
        df = len(fit.eta) - fit.basis.rank
        return Units(design.pooled_successes, design.pooled_trials, fit.eta, True, df)
    eta = fit.eta[design.patterns.group]
    return Units(design.counts.successes, design.counts.trials, eta, False, fit.df_residual)


def fit_statistics(fit: Fit, successes: Floats, trials: Floats, eta: Floats) -> Floats:
    """The statistics of `TESTS`, along the last axis."""
    chances = fit.link.chances(eta)
    sums = [terms(successes, trials, chances).sum(-1) for terms in (deviance_terms, pearson_terms)]
    return np.maximum(np.stack(sums, axis=-1), 0)
