"""The parametric bootstrap: simulate from the fit, refit, and compare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.links import LOGIT
from logitcore.fitting.newton import CHUNK_CELLS
from logitcore.fitting.sampling import BinomialSampler
from logitcore.methods.goodness import fit_statistics, observed_statistics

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


def simulated_refits(
    fit: Fit, replicates: int, seed: int, progress: Progress
) -> Iterator[tuple[Floats, Floats]]:
    """Chunks of simulated successes and their refitted linear predictors, both (batch, units).

    Each chunk has its own stream of the seed, so the answer is the same in any order.
    """
    units = fit.design.units
    sampler = BinomialSampler(units.trials, fit.link.chances(fit.eta[units.pattern]))
    size = max(CHUNK_CELLS // len(units.trials), 1)
    for chunk, start in enumerate(range(0, replicates, size)):
        progress(start, replicates)
        random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(chunk,)))
        successes = sampler.draw(random, min(size, replicates - start))
        yield successes, fit.refit(successes)


def bootstrap_fit_tests(
    fit: Fit, replicates: int, seed: int, progress: Progress
) -> NullDistribution:
    refits = simulated_refits(fit, replicates, seed, progress)
    null = np.concatenate([fit_statistics(fit, *refit) for refit in refits])
    return NullDistribution(observed_statistics(fit), null[np.isfinite(null).all(axis=1)])


def expected_seconds(fit: Fit, replicates: int) -> float:
    """From the size of the problem, not a clock, so that every machine decides alike."""
    trials = fit.design.units.trials
    patterns, rank = fit.surface.likelihood.matrix.shape
    step = patterns * (15 + 0.08 * rank**2) + 12 * rank**2 + 0.05 * rank**3
    steps = 3 if trials.sum() > 200 * rank else 7
    effort = 10 if fit.penalised else 1 if fit.link is LOGIT else 8
    return replicates * (50 * len(trials) + effort * steps * step) * 1e-9
