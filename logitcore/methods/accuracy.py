"""How well the fitted probabilities tell successes from failures. Everything counts trials, so
grouping the rows changes nothing."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit, log_likelihood_at
from logitcore.fitting.links import Link
from logitcore.methods.goodness import tied_eta
from logitcore.methods.likelihoods import null_eta


@dataclass(frozen=True)
class Roc:
    """Successes and failures at each distinct fitted value, from the highest down."""

    probabilities: Floats
    successes: Floats
    failures: Floats

    @property
    def curve(self) -> tuple[Floats, Floats]:
        """False and true positive rates."""
        false, true = (np.r_[0, c.cumsum() / c.sum()] for c in (self.failures, self.successes))
        return false, true

    def area(self, confidence: float) -> tuple[float, float, float]:
        """The AUC, with the limits of DeLong, DeLong & Clarke-Pearson (1988)."""
        false, true = self.curve
        outranks, outranked_by = 1 - (false[1:] + false[:-1]) / 2, (true[1:] + true[:-1]) / 2
        area = float(np.average(outranks, weights=self.successes))
        pairs = (self.successes, outranks), (self.failures, outranked_by)
        if min(counts.sum() for counts, _ in pairs) < 2:
            return area, np.nan, np.nan
        variance = sum(c @ (place - area) ** 2 / (c.sum() * (c.sum() - 1)) for c, place in pairs)
        reach = ndtri((1 + confidence) / 2) * np.sqrt(variance)
        return area, max(area - reach, 0), min(area + reach, 1)

    def classified(self, threshold: float) -> Floats:
        """[[true positives, false negatives], [false positives, true negatives]]"""
        called = self.probabilities >= threshold
        return np.array(
            [[c[called].sum(), c[~called].sum()] for c in (self.successes, self.failures)]
        )


def roc(fit: Fit) -> Roc:
    counts = fit.design.by_pattern
    return roc_of(fit.link, tied_eta(fit), counts.successes, counts.trials)


def roc_of(link: Link, eta: Floats, successes: Floats, trials: Floats) -> Roc:
    negated, group = np.unique(-eta, return_inverse=True)
    successes, trials = (np.bincount(group, c) * 1.0 for c in (successes, trials))
    return Roc(link.probability(-negated), successes, trials - successes)


def brier_score(chances: tuple[Floats, Floats], successes: Floats, trials: Floats) -> float:
    success, failure = chances
    return float(successes @ failure**2 + (trials - successes) @ success**2) / trials.sum()


def scores(fit: Fit) -> dict[str, float]:
    """The Brier score and three R². Those from likelihoods are NaN but for a plain fit."""
    counts = fit.design.by_pattern
    successes, failures = counts.successes, counts.trials - counts.successes
    success, failure = fit.link.chances(fit.predictive_eta)
    total = counts.trials.sum()
    null = log_likelihood_at(fit, null_eta(fit, intercept=True))
    fitted = np.nan if fit.penalised or fit.parameter_count > fit.rank else fit.trial_log_likelihood
    return {
        "brier": brier_score((success, failure), successes, counts.trials),
        "tjur": np.average(success, weights=successes) - np.average(success, weights=failures),
        "mcfadden": 1 - fitted / null,
        "nagelkerke": np.expm1(2 * (null - fitted) / total) / np.expm1(2 * null / total),
    }
