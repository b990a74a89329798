"""One standardised residual for each distinct place or time, so that revisits count once."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.checks.working import Working
from logitcore.model.design import group_rows

MIN_POINTS = 12


@dataclass(frozen=True)
class Pooled:
    points: Floats  # (points, axes)
    values: Floats
    series: Ints  # only points of one series are compared

    @property
    def usable(self) -> bool:
        return len(self.values) >= MIN_POINTS and self.values.std() > 1e-6


def pooled(working: Working, *axes: Floats, series: Floats | None = None) -> Pooled:
    known = np.flatnonzero(np.isfinite(axes).all(axis=0))
    if not len(known):
        return Pooled(np.empty((0, len(axes))), np.empty(0), known)
    codes = np.zeros(len(known)) if series is None else series[known]
    same = group_rows((codes, *(axis[known] for axis in axes)), len(known))
    scores, weights = same.total(working.scores[known]), same.total(working.weights[known])
    points = np.column_stack(axes)[known[same.first]]
    return Pooled(points, scores / np.sqrt(weights + 1e-300), codes[same.first].astype(np.intp))
