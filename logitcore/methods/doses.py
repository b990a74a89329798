"""Where along a predictor the probability reaches a level, as in an LD50.

Fieller's interval is the stretch over which the Wald band holds that level. Finding it that way,
on the predictor's own scale, serves logs, curves and interactions alike.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.fitting.fit import Fit
from logitcore.methods.estimates import in_basis, standard_errors
from logitcore.model.cells import LARGEST
from logitcore.model.predictors import Point, Predictor, PredictorSpace
from logitcore.model.recipe import Values

GRID_POINTS = 101
DOUBLINGS = 2.0 ** np.arange(-6, 40)  # of the observed range, to search beyond it
HALVINGS = 2.0 ** -np.arange(1, 60)  # of the distance to where the predictor is undefined
REFINEMENTS = 16  # of that place, each a hundred times finer
SLOPE_STEP = 1e-4  # of the distance between two points of the grid


class Dose(NamedTuple):
    """A limit is NaN where the band never leaves the level."""

    place: int
    probability: float
    estimate: float
    se: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class DoseResponse:
    """A curve along `axis` for each of `places`, which set all the other predictors."""

    fit: Fit
    space: PredictorSpace
    axis: Predictor
    places: list[Point]

    @cached_property
    def straight(self) -> bool:
        """Whether the predictor, or one function of it, has a single slope in each place."""
        first, *others = (self.fit.design.recipe.variables[text] for text in self.axis.variables)
        return not others and first.unit is not None

    @cached_property
    def _settings(self) -> dict[str, Floats]:
        return self.space.settings(self.places)

    def _values(self, x: Floats, places: Ints) -> Values:
        settings = {name: values[places] for name, values in self._settings.items()}
        return self.space.values_at(settings | {self.axis.name: x})

    def at(self, x: Floats, places: Ints) -> tuple[Floats, Floats]:
        """The linear predictor and its standard error."""
        matrix = self.fit.design.recipe.matrix(self._values(x, places), len(x))
        rows, shift = in_basis(self.fit, matrix)
        return rows @ self.fit.position + shift, standard_errors(self.fit, rows)

    @cached_property
    def grid(self) -> Floats:
        """Only a straight line says anything about what lies beyond the observed range."""
        values = self.axis.values
        low, high = values.min(), values.max()
        parts = [
            np.linspace(low, high, GRID_POINTS),
            np.quantile(values, np.linspace(0, 1, GRID_POINTS)),
        ]
        if self.straight:
            parts += [self._beyond(low, low - high), self._beyond(high, high - low)]
        return np.unique(np.concatenate(parts))

    def _beyond(self, end: float, reach: float) -> Floats:
        """Outwards from an end for as long as the term goes on its way: a log stops at zero."""
        [way] = np.sign(np.diff(self._term(np.array([end - SLOPE_STEP**2 * reach, end]))))

        def lasting(x: Floats) -> int:
            term = self._term(x)
            going = (way * np.diff(term) >= 0) & (abs(term[1:]) < LARGEST)
            return int(np.argmin([True, *going, False]))

        points = finer = np.r_[end, end + reach * DOUBLINGS]
        for _ in range(REFINEMENTS):
            if (count := lasting(finer)) < len(finer):
                finer = np.linspace(finer[count - 1], finer[count], GRID_POINTS)
        last = finer[lasting(finer) - 1]
        return np.r_[points[: lasting(points)], last + (end - last) * HALVINGS]

    def _term(self, x: Floats) -> Floats:
        return self._values(x, np.zeros(len(x), np.intp))[self.axis.variables[0]]

    def crossings(self, levels: Floats, cutoffs: Floats) -> tuple[Ints, Floats, Floats]:
        """Every x at which the curve plus some standard errors has a level: which of (places,
        levels, cutoffs) it is for, as (3, crossings), x, and the width of the grid there."""
        from scipy.optimize.elementwise import find_root

        def excess(x: Floats, place: Ints, level: Floats, cutoff: Floats) -> Floats:
            eta, se = self.at(x, place.astype(np.intp))
            return eta + cutoff * se - level

        grid, count = self.grid, len(self.places)
        found = self.at(np.tile(grid, count), np.repeat(np.arange(count), len(grid)))
        eta, se = (values.reshape(count, 1, 1, -1) for values in found)
        excesses = eta + cutoffs[:, None] * se - levels[:, None, None]
        changes = (excesses[..., 1:] > 0) != (excesses[..., :-1] > 0)
        place, level, side, step = np.nonzero(changes & np.isfinite(np.diff(excesses)))
        ends = grid[step], grid[step + 1]
        roots = find_root(
            excess, ends, args=(place, levels[level], cutoffs[side]), tolerances={"xrtol": 1e-12}
        )
        # A sign also changes where a term such as 1/x jumps.
        return (
            np.array([place, level, side]),
            np.where(abs(roots.f_x) < 1e-6, roots.x, np.nan),
            ends[1] - ends[0],
        )


@np.errstate(all="ignore")
def effective_doses(curves: DoseResponse, probabilities: list[float], cutoff: float) -> list[Dose]:
    """A curve that bends may reach a level twice, and one that never does has no Dose."""
    levels = curves.fit.link.quantile(np.array(probabilities))
    (place, level, side), x, widths = curves.crossings(levels, np.array([0, -cutoff, cutoff]))
    step = SLOPE_STEP * widths
    slopes = (curves.at(x + step, place)[0] - curves.at(x - step, place)[0]) / (2 * step)
    errors = curves.at(x, place)[1] / abs(slopes)
    observed = x.clip(curves.axis.values.min(), curves.axis.values.max())
    doses = []
    for root in np.flatnonzero((side == 0) & np.isfinite(x)):
        alike = (place == place[root]) & (level == level[root]) & np.isfinite(x)
        # Beyond the data, a square has a mirror image that means nothing.
        if abs(x - observed)[root] > abs(x - observed)[alike & (side == 0)].min():
            continue
        edges = x[alike & (side > 0)]
        below, above = edges[edges < x[root]], edges[edges > x[root]]
        low, high = (below.max() if len(below) else np.nan), (above.min() if len(above) else np.nan)
        # Where the slope may be zero, Fieller's set is all but a gap, and so no interval.
        if curves.straight and len(edges) > 1 and np.isnan(low + high):
            low = high = np.nan
        doses.append(
            Dose(place[root], probabilities[level[root]], x[root], errors[root], low, high)
        )
    return doses
