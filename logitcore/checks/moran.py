"""Moran's I over a sparse list of neighbours, with its moments under random placement."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, ndtr

from logitcore.arrays import Floats, Ints


@dataclass(frozen=True)
class Moran:
    observed: float
    expected: float
    sd: float
    skew: float

    @property
    def z(self) -> float:
        return (self.observed - self.expected) / self.sd

    @property
    def p(self) -> float:
        """Of neighbours this alike. The null has a longer right tail than the normal's."""
        if self.skew < 1e-3:
            return float(ndtr(-self.z))
        df = 8 / self.skew**2
        return float(chdtrc(df, max(df + self.z * np.sqrt(2 * df), 0)))


def likeness(values: Floats, series: Ints, weights: sparse.csr_array) -> tuple[float, float]:
    """Moran's I, and its mean when values are shuffled within each series.

    A model that gives a short series its own level leaves its residuals unlike each other, so
    that mean can be far below zero.
    """
    standard = (values - values.mean()) / values.std()
    sizes, sums, squares = (np.bincount(series, standard**power) for power in range(3))
    products = (sums**2 - squares) / np.maximum(sizes * (sizes - 1), 1)
    observed, expected = standard @ (weights @ standard), weights.sum(axis=1) @ products[series]
    return float(observed / weights.sum()), float(expected / weights.sum())


def moran(values: Floats, series: Ints, first: Ints, second: Ints) -> Moran:
    """`second` is a neighbour of `first`. A place's neighbours share a weight of 1, as in ape."""
    n, centred = len(values), values - values.mean()
    weights = sparse.csr_array((1 / np.bincount(first)[first], (first, second)), (n, n))
    both = (weights + weights.T) / 2
    total, pairs = weights.sum(), 2 * (both * both).sum()
    margins = 4 * (both.sum(axis=1) ** 2).sum()
    standard = centred / centred.std()
    kurtosis = np.mean(standard**4)
    square = n * ((n * n - 3 * n + 3.0) * pairs - n * margins + 3 * total**2)
    square -= kurtosis * (n * (n - 1.0) * pairs - 2 * n * margins + 6 * total**2)
    square /= (n - 1.0) * (n - 2) * (n - 3) * total**2
    sd = np.sqrt(max(square - (n - 1.0) ** -2, 1e-18))
    # The third moment comes from triangles of neighbours, and from skewed values.
    triangles = ((both @ both) * both).sum()
    third = 8 * triangles + 4 * np.mean(standard**3) ** 2 * (both * both * both).sum()
    return Moran(*likeness(values, series, weights), float(sd), float(third / pairs**1.5))
