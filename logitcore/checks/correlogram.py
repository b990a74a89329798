"""The figure of how alike residuals are, by how far apart they lie."""

import numpy as np
from scipy import sparse

from logitcore.arrays import Ints
from logitcore.checks.finding import Picture
from logitcore.checks.moran import likeness
from logitcore.checks.pictures import guide
from logitcore.checks.pooling import Pooled
from logitcore.document import Axis, Mark

MAX_DRAWN_PLACES = 1_000
CLASS_SHARES = np.array([0.01, 0.025, 0.05, 0.1, 0.17, 0.25, 0.35, 0.47, 0.6])  # of all pairs
MIN_PAIRS, MIN_DRAWN_PAIRS = 20, 5

Pairs = tuple[float, Ints, Ints]  # how far apart they are, and the two ends of each


def distance_classes(places: Pooled, seed: int) -> list[Pairs]:
    from scipy.spatial.distance import pdist

    chosen = np.random.default_rng(seed).permutation(len(places.values))[:MAX_DRAWN_PLACES]
    distances = pdist(places.points[chosen])
    first, second = (chosen[ends] for ends in np.triu_indices(len(chosen), 1))
    shares = CLASS_SHARES[np.diff(CLASS_SHARES, prepend=0) * len(distances) >= MIN_PAIRS]
    classes = np.searchsorted(
        np.quantile(distances, shares if len(shares) else [0.3, 0.6]), distances
    )
    members = (np.flatnonzero(classes == code) for code in range(classes.max()))
    return [(distances[own].mean(), first[own], second[own]) for own in members if len(own)]


def correlogram(title: str, label: str, residuals: Pooled, classes: list[Pairs]) -> Picture:
    values, rows = residuals.values, []
    for apart, first, second in classes:
        if len(first) >= MIN_DRAWN_PAIRS:
            weights = sparse.csr_array((np.ones(len(first)), (first, second)), (len(values),) * 2)
            rows.append(
                (apart, *likeness(values, residuals.series, weights), 2 / len(first) ** 0.5)
            )
    x, y, expected, reach = np.reshape(rows, (-1, 4)).T
    name = "Likeness of residuals (Moran's I)"
    marks = [
        guide(y=[0]),
        Mark(
            kind="band", name="Chance", x=x, low=expected - reach, high=expected + reach, guide=True
        ),
        Mark(kind="line", name=name, x=x, y=y),
        Mark(kind="points", name=name, x=x, y=y),
    ]
    reading = "A line that starts above the band of chance, and falls, is autocorrelation."
    return Picture(title, Axis(label=label), Axis(label=name), marks, reading)
