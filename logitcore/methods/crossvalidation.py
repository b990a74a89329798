"""Each row's probability by a fit that never saw it, and how good those probabilities are."""

from contextlib import suppress

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.errors import Refusal
from logitcore.fitting.basis import orthonormalise
from logitcore.fitting.fit import find_summit
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.links import LOGIT
from logitcore.methods.accuracy import roc_of
from logitcore.methods.candidates import Candidate, fit_to_compare
from logitcore.methods.prediction import Prediction
from logitcore.model.outcome import Counts
from logitcore.runner import Runner

LEAST_CHANCE = 1e-15


def random_folds(counts: Counts, folds: int, seed: int) -> Ints:
    """Rows are dealt out in order of their outcome, so that every fold has its share of each."""
    rows = len(counts.trials)
    order = np.lexsort([np.random.default_rng(seed).random(rows), counts.successes / counts.trials])
    return np.argsort(order) % folds


def whole_folds(sites: Ints, folds: int, seed: int) -> Ints:
    """All the rows of a site are in one fold."""
    distinct, own = np.unique(sites, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(distinct))[own] % folds


def seconds_a_fold(candidate: Candidate) -> float:
    fit = candidate.fit
    return 0.01 + 6 * fit.refit_seconds + 1e-6 * len(fit.design.rows)


def held_out(candidates: list[Candidate], fold: Ints, runner: Runner) -> Floats:
    """Probabilities as (candidates, rows): NaN where the other folds cannot predict a row.

    A group that only the held-out rows have is averaged over.
    """
    folds = int(fold.max()) + 1

    def work(chunk: int) -> Floats:
        candidate, held = candidates[chunk // folds], fold == chunk % folds
        design = candidate.fit.design
        with suppress(Refusal):
            fit = fit_to_compare(design.without(held), candidate.spec)
            values = {text: column[held] for text, column in design.values.items()}
            found = Prediction(fit, values, int(held.sum()))
            return found.probability(found.eta, averaged=True)
        return np.full(held.sum(), np.nan)

    parts = runner.map(work, [1] * folds * len(candidates))
    by_fold = np.concatenate(parts).reshape(len(candidates), len(fold))
    return by_fold[:, np.argsort(np.argsort(fold, kind="stable"))]


def log_odds(probabilities: Floats) -> Floats:
    return LOGIT.quantile(probabilities.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))


def auc(probabilities: Floats, successes: Floats, trials: Floats) -> float:
    return roc_of(LOGIT, log_odds(probabilities).round(10), successes, trials).area(0.95)[0]


def aucs_within(fold: Ints, probabilities: Floats, successes: Floats, trials: Floats) -> Floats:
    """Of each fold that has both outcomes and several rows. There are none if no such fold's
    predictions vary, as when every predictor belongs to the site that is held out."""
    rows, hits, total = (np.bincount(fold, counts) for counts in (None, successes, trials))
    members = np.split(np.argsort(fold), rows.cumsum()[:-1])
    scored = [members[k] for k in np.flatnonzero((rows > 1) & (hits > 0) & (hits < total))]
    if not any(np.ptp(log_odds(probabilities[own]).round(10)) for own in scored):
        return np.empty(0)
    return np.array([auc(probabilities[own], successes[own], trials[own]) for own in scored])


def calibration_line(eta: Floats, successes: Floats, trials: Floats) -> tuple[float, float]:
    """Cox's (1958) calibration of predicted log odds: the shift that they need, and the slope
    of the outcome on them. The slope is NaN where they separate the outcomes, or never vary."""
    constant = np.ones((len(eta), 1))
    shift = _coefficients(constant, successes, trials, eta)[0]
    hits, misses = eta[successes > 0], eta[successes < trials]
    if hits.min() >= misses.max() or hits.max() <= misses.min():
        return shift, np.nan
    return shift, _coefficients(np.c_[constant, eta], successes, trials, None)[1]


def _coefficients(
    matrix: Floats, successes: Floats, trials: Floats, offset: Floats | None
) -> Floats:
    basis = orthonormalise(matrix, trials, intercept=True)
    with suppress(Refusal):
        summit = find_summit(Likelihood(basis.matrix, trials, LOGIT, offset), successes)
        return basis.to_coefficients @ summit
    return np.full(matrix.shape[1], np.nan)
