"""Tests of whether the observed counts agree with the fitted probabilities."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import deviance_terms, pearson_terms

TESTS = ("deviance", "pearson")
RISK_GROUPS = 10


def fit_statistics(fit: Fit, successes: Floats, eta: Floats) -> Floats:
    """The statistics of `TESTS` for outcomes and linear predictors by unit, along the last axis."""
    chances, trials = fit.link.chances(eta), fit.design.units.trials
    sums = [terms(successes, trials, chances).sum(-1) for terms in (deviance_terms, pearson_terms)]
    return np.maximum(np.stack(sums, axis=-1), 0)


def observed_statistics(fit: Fit) -> Floats:
    units = fit.design.units
    return fit_statistics(fit, units.successes, fit.eta[units.pattern])


def le_cessie_z(fit: Fit) -> float | None:
    """The sum of squared errors over trials, less its expectation, in standard deviations.

    Hosmer, Hosmer, le Cessie & Lemeshow (1997). None where the model leaves it no room to vary.
    """
    likelihood, eta = fit.surface.likelihood, fit.eta[fit.finite]
    success, failure = fit.link.chances(eta)
    deviation = np.sqrt(likelihood.trials * success * failure)
    weighted = likelihood.matrix * np.sqrt(likelihood.trials * fit.link.information(eta))[:, None]
    lever = (failure - success) * deviation
    # Only the part of (1 - 2p) that the coefficients cannot absorb moves the statistic.
    free = lever - weighted @ (fit.covariance / fit.scale @ (lever @ weighted))
    spread = np.linalg.norm(free)
    if spread < 1e-7 * np.linalg.norm(deviation):
        return None
    return float(
        free @ ((fit.surface.successes - likelihood.trials * success) / deviation) / spread
    )


def tied_eta(fit: Fit) -> Floats:
    """Patterns whose fitted values differ only by rounding error are made equal."""
    return np.round(fit.link.bounded(fit.predictive_eta), 10)


@dataclass(frozen=True)
class RiskGroups:
    """Trials in about ten equal groups by fitted probability, with ties kept together."""

    lowest: Floats
    highest: Floats
    trials: Floats
    successes: Floats
    expected: Floats  # (2, groups): successes, then failures

    @property
    def hosmer_lemeshow(self) -> float:
        return float(((self.successes - self.expected[0]) ** 2 / self.expected).sum())


def risk_groups(fit: Fit) -> RiskGroups:
    counts, chances = fit.design.by_pattern, np.array(fit.link.chances(fit.predictive_eta))
    return binned_risks(tied_eta(fit), chances, counts.successes, counts.trials)


def binned_risks(tied: Floats, chances: Floats, successes: Floats, trials: Floats) -> RiskGroups:
    order = np.argsort(tied)
    eta, trials, chances = tied[order], trials[order], chances[:, order]
    # R's default deciles of the trials. Any value between two neighbours cuts in the same place.
    ranks = (trials.sum() - 1) * np.arange(RISK_GROUPS) / RISK_GROUPS
    below, above = (
        eta[np.searchsorted(trials.cumsum(), r, "right")] for r in (np.floor(ranks), np.ceil(ranks))
    )
    breaks = np.unique((below + above) / 2)[1:]
    starts = np.unique(np.searchsorted(eta, np.r_[-np.inf, breaks[breaks < eta[-1]]], "right"))
    return RiskGroups(
        lowest=chances[0, starts],
        highest=np.maximum.reduceat(chances[0], starts),
        trials=np.add.reduceat(trials, starts),
        successes=np.add.reduceat(successes[order], starts),
        expected=np.add.reduceat(trials * chances, starts, axis=1),
    )
