"""Seeded mixed designs that are hard to fit: unbalanced, rare, near-singular and badly scaled."""

import numpy as np
import pandas as pd
from scipy.special import expit

from logitcore.methods.likelihoods import likelihoods
from tests.helpers import context_of

RANDOM_PARTS = (
    "(1 | site)",
    "(1 | site / plot)",
    "(1 | site) + (1 | year)",
    "(x | site)",
    "(x || site)",
    "(treated | site) + (1 | year)",
    "(x + z | site)",
)


def mixed_design(seed):
    random = np.random.default_rng(seed)
    sites, rows = random.choice([6, 12, 30, 60]), random.choice([120, 300, 700])
    site = random.choice(sites, rows, p=random.dirichlet(np.full(sites, random.choice([0.7, 5]))))
    plot, year, treated = (random.integers(0, most, rows) for most in (3, 8, 2))
    x, z = random.normal(size=(2, rows))
    sds = random.choice([0, 0.05, 0.5, 1.5], 4)
    level = random.normal(size=sites)
    slope = random.choice([0, 0.95]) * level + random.choice([0.05, 1]) * random.normal(size=sites)
    eta = random.choice([0, -1, -3]) + 0.6 * x + 0.4 * treated + sds[0] * level[site]
    eta += sds[1] * slope[site] * x / 2 + sds[2] * random.normal(size=(sites, 3))[site, plot] / 2
    eta += sds[3] * random.normal(size=8)[year] / 2
    trials = random.integers(1, random.choice([1, 4, 30]) + 1, rows)
    scale, centre = [(1, 0), (1, 0), (500, 0), (0.01, 0), (5, 2010)][random.integers(5)]
    table = pd.DataFrame(
        {"site": site, "plot": plot, "year": year, "treated": treated, "n": trials}
    )
    table = table.assign(x=(centre + scale * x).round(5), z=z.round(3))
    formula = f"cbind(y, n - y) ~ x + z + treated + {RANDOM_PARTS[seed % len(RANDOM_PARTS)]}"
    return table.assign(y=random.binomial(trials, expit(eta))), formula


def laplace_log_likelihood(seed):
    return likelihoods(context_of(*mixed_design(seed), quadrature=1).fit).log_likelihood
