"""The parametric bootstrap: simulate from the fit, refit, and compare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.newton import CHUNK_CELLS
from logitcore.methods.goodness import fit_statistics, observed_statistics

CHUNK_SECONDS = 0.4  # so that progress shows, and Cancel is heard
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
    """Chunks of simulated successes and their refitted linear predictors, both (batch, units)."""
    for random, count in seeded_chunks(fit, replicates, seed, progress):
        successes = fit.simulate(random, count)
        yield successes, fit.refit(successes)


def seeded_chunks(
    fit: Fit, replicates: int, seed: int, progress: Progress
) -> Iterator[tuple[np.random.Generator, int]]:
    """Each chunk has its own stream of the seed, so the answer is the same in any order."""
    size = max(
        min(CHUNK_CELLS // len(fit.design.units.trials), int(CHUNK_SECONDS / fit.refit_seconds)), 1
    )
    for chunk, start in enumerate(range(0, replicates, size)):
        progress(start, replicates)
        stream = np.random.SeedSequence(seed, spawn_key=(chunk,))
        yield np.random.default_rng(stream), min(size, replicates - start)


def bootstrap_fit_tests(
    fit: Fit, replicates: int, seed: int, progress: Progress
) -> NullDistribution:
    refits = simulated_refits(fit, replicates, seed, progress)
    null = np.concatenate([fit_statistics(fit, *refit) for refit in refits])
    return NullDistribution(observed_statistics(fit), null[np.isfinite(null).all(axis=1)])


def expected_seconds(fit: Fit, replicates: int) -> float:
    return replicates * (50e-9 * len(fit.design.units.trials) + fit.refit_seconds)
