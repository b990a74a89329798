"""Whole tables simulated from a fit, with new effects for its groups, as DHARMa makes them."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.working import batches
from logitcore.fitting.fit import Fit

MAX_UNITS = 5_000  # of more, a random sample gets quantile residuals


@dataclass(frozen=True)
class Tables:
    zeros: Floats  # (replicates,) units with no success
    # (1 + replicates, units), the real table first: each count's place among all the tables',
    # from 0 to 1, with ties broken at random. Under the model, each is uniform.
    quantiles: Floats


def simulate_tables(fit: Fit, seed: int) -> Tables:
    random, observed = np.random.default_rng([seed, 1]), fit.design.units.successes
    units = len(observed)
    chosen = np.sort(random.choice(units, min(units, MAX_UNITS), replace=False))
    zeros, counts = [], [observed[None, chosen]]
    for count in batches(units):
        successes = fit.simulate(random, count)
        zeros.append(np.count_nonzero(successes == 0, axis=1))
        counts.append(successes[:, chosen])
    every = np.concatenate(counts).T
    order = np.argsort(every + random.random(every.shape) / 2, axis=1)
    ranks = np.empty(every.shape)
    np.put_along_axis(ranks, order, np.arange(every.shape[1]), axis=1)
    quantiles = (ranks + random.random(every.shape)) / every.shape[1]
    return Tables(np.concatenate(zeros) * 1.0, quantiles.T)
