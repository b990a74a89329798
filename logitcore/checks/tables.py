"""Whole tables simulated from a fit, with new effects for its groups, as DHARMa makes them."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.working import batches
from logitcore.fitting.fit import Fit

MAX_UNITS = 5_000  # of more, a random sample gets quantile residuals
NULL_TABLES = 39  # the highest and the lowest of them bound 95%


@dataclass(frozen=True)
class Tables:
    zeros: Floats  # (replicates,) units with no success
    # Each count's place among the simulated ones, from 0 to 1, with ties broken at random.
    quantiles: Floats  # (units,)
    null_quantiles: Floats  # (tables, units) the same, for some of the simulated tables


def simulate_tables(fit: Fit, seed: int) -> Tables:
    random, observed = np.random.default_rng([seed, 1]), fit.design.units.successes
    units = len(observed)
    chosen = np.sort(random.choice(units, min(units, MAX_UNITS), replace=False))
    zeros, counts = [], []
    for count in batches(units):
        successes = fit.simulate(random, count)
        zeros.append(np.count_nonzero(successes == 0, axis=1))
        counts.append(successes[:, chosen])
    real, simulated = observed[chosen], np.concatenate(counts)
    few = simulated[:NULL_TABLES]
    # Sorting with a jitter gives every table's place among the others at once.
    ranks = (few + random.random(few.shape) / 2).argsort(axis=0).argsort(axis=0)
    below, ties = (simulated < real).sum(axis=0), (simulated == real).sum(axis=0)
    # Evenly spread, or with small counts the luck of the tie-breaks would decide the plot.
    breaks = (random.permutation(len(chosen)) + 0.5) / len(chosen)
    return Tables(
        zeros=np.concatenate(zeros) * 1.0,
        quantiles=(below + breaks * (ties + 1)) / (len(simulated) + 1),
        null_quantiles=(ranks + random.random(few.shape)) / len(few),
    )
