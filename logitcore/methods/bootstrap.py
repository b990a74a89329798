"""The parametric bootstrap: simulate from the fit, refit, and compare."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import CHUNK_CELLS
from logitcore.methods.goodness import fit_statistics, observed_statistics
from logitcore.runner import Runner

CHUNK_SECONDS = 0.4  # so that progress shows, and Cancel is heard
TIE = 1e-6  # statistics of counts tie exactly, and the solver's rounding must not break the tie


@dataclass(frozen=True)
class NullDistribution:
    observed: Floats  # (tests,)
    replicates: Floats  # (replicates that converged, tests)

    @property
    def p_values(self) -> Floats:
        as_large = self.replicates >= self.observed - TIE * (1 + self.observed)
        return (1 + as_large.sum(axis=0)) / (1 + len(self.replicates))


def simulate_in_chunks(
    fit: Fit,
    replicates: int,
    seed: int,
    runner: Runner,
    work: Callable[[np.random.Generator, int], Floats],
) -> Floats:
    """`work` gives a row for each of a number of replicates. Rows that are not finite are lost.

    Each chunk has its own stream of the seed, so the answer is the same in any order.
    """
    size = max(
        min(CHUNK_CELLS // len(fit.design.units.trials), int(CHUNK_SECONDS / fit.refit_seconds)), 1
    )
    sizes = [min(size, replicates - start) for start in range(0, replicates, size)]

    def seeded(chunk: int) -> Floats:
        stream = np.random.SeedSequence(seed, spawn_key=(chunk,))
        return work(np.random.default_rng(stream), sizes[chunk])

    rows = np.concatenate(runner.map(seeded, sizes))
    return rows[np.isfinite(rows).all(axis=1)]


def bootstrap_fit_tests(fit: Fit, replicates: int, seed: int, runner: Runner) -> NullDistribution:
    def statistics(random: np.random.Generator, count: int) -> Floats:
        successes = fit.simulate(random, count)
        return fit_statistics(fit, successes, fit.refit(successes))

    null = simulate_in_chunks(fit, replicates, seed, runner, statistics)
    return NullDistribution(observed_statistics(fit), null)


def expected_seconds(fit: Fit, replicates: int) -> float:
    return replicates * (50e-9 * len(fit.design.units.trials) + fit.refit_seconds)
