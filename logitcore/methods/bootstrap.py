"""The parametric bootstrap of the fit tests: simulate from the fit, refit, and compare."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.newton import CHUNK_CELLS
from logitcore.fitting.sampling import BinomialSampler
from logitcore.methods.goodness import Units, fit_statistics

TIE = 1e-6  # statistics of counts tie exactly, and the solver's rounding must not break the tie

Progress = Callable[[int, int], None]  # replicates done, of how many; may raise to cancel


@dataclass(frozen=True)
class NullDistribution:
    observed: Floats  # (tests,)
    replicates: Floats  # (replicates that converged, tests)

    @property
    def p_values(self) -> Floats:
        as_large = self.replicates >= self.observed - TIE * (1 + self.observed)
        return (1 + as_large.sum(axis=0)) / (1 + len(self.replicates))


def bootstrap_fit_tests(
    fit: Fit, units: Units, replicates: int, seed: int, progress: Progress
) -> NullDistribution:
    """Each chunk has its own stream of the seed, so the answer is the same in any order."""
    sampler = BinomialSampler(units.trials, fit.link.chances(units.eta))
    size = max(CHUNK_CELLS // len(units.trials), 1)
    statistics = []
    for chunk, start in enumerate(range(0, replicates, size)):
        progress(start, replicates)
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        successes = sampler.draw(random, min(size, replicates - start))
        statistics.append(fit_statistics(fit, successes, units.trials, fit.refit(successes)))
    null = np.concatenate(statistics)
    observed = fit_statistics(fit, units.successes, units.trials, units.eta)
    return NullDistribution(observed, null[np.isfinite(null).all(axis=1)])


def expected_seconds(fit: Fit, units: Units, replicates: int) -> float:
    """From the size of the problem, not a clock, so that every machine decides alike."""
    patterns, rank = fit.likelihood.matrix.shape
    step = patterns * (20 + 0.12 * rank**2) + 15 * rank**2 + 0.05 * rank**3
    steps = 60 if fit.penalised else 4 if units.trials.sum() > 200 * rank else 8
    return replicates * (60 * len(units.trials) + steps * step) * 1e-9
