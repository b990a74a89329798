"""Figures that several checks draw."""

from collections.abc import Mapping, Sequence

import numpy as np

from logitcore.arrays import Flags, Floats, Ints, quantile_bins
from logitcore.checks.finding import Picture
from logitcore.checks.working import Working
from logitcore.document import Axis, Mark

MAX_BINS, MAX_BARS = 12, 15
EXCESS = Axis(label="Observed less fitted share")
BARS = "Bars are two standard errors either way."


def guide(x: Sequence[float] = (), y: Sequence[float] = ()) -> Mark:
    return Mark(kind="rule", name="Guide", x=x, y=y, guide=True)


def binned(values: Floats) -> Ints:
    """About equal bins, in order, with ties kept together."""
    count = int(np.clip(np.sqrt(len(values)), 4, MAX_BINS))
    distinct = np.unique(values)
    if len(distinct) > count:
        return quantile_bins(values, count)
    return np.searchsorted(distinct, values)


def excess_mark(
    working: Working, codes: Ints, places: Floats | list[str], rows: Flags | slice = slice(None)
) -> Mark:
    """The mean residual of each code's rows, at its place along x."""
    trials, excess, variances = (
        np.bincount(codes[rows], v[rows])
        for v in (working.trials, working.excess, working.variances)
    )
    seen = np.flatnonzero(trials)
    means, reach = excess[seen] / trials[seen], 2 * np.sqrt(variances[seen]) / trials[seen]
    return Mark(
        kind="interval",
        name=EXCESS.label,
        x=[places[code] for code in seen],
        y=means,
        low=means - reach,
        high=means + reach,
        joined=not isinstance(places, list),
    )


def spread_along(values: Floats, levels: Sequence[str] = ()) -> tuple[Ints, Floats | list[str]]:
    """Each row's code, and each code's place: a category's levels, or the bins of a number."""
    if levels:
        return values.astype(np.intp), list(levels)
    codes = binned(values)
    return codes, np.bincount(codes, values) / np.bincount(codes)


def residual_picture(
    working: Working, label: str, values: Floats, levels: Sequence[str], reading: str
) -> Picture:
    marks = [guide(y=[0]), excess_mark(working, *spread_along(values, levels))]
    axis = Axis(label=label, categories=list(levels))
    return Picture(f"Residuals by {label}", axis, EXCESS, marks, f"{reading} {BARS}")


def null_picture(label: str, null: Floats, observed: float, shown: str, whole: bool) -> Picture:
    """`whole` numbers get bars of whole widths, or some bars would hold more values than others."""
    # A long tail would squeeze the rest into one bar.
    kept = null[null <= max(float(np.quantile(null, 0.98)), observed)]
    edges = np.histogram_bin_edges(kept, MAX_BARS)
    if whole:
        step = np.ceil((np.ptp(kept) + 1) / MAX_BARS)
        edges = np.arange(kept.min() - 0.5, kept.max() + step, step)
    heights = np.histogram(kept, edges)[0]
    marks = [
        Mark(kind="bars", name="Simulated tables", x=edges[:-1] + np.diff(edges) / 2, y=heights),
        Mark(kind="rule", name="Observed", series=f"Observed {shown}", x=[observed]),
    ]
    reading = (
        f"The bars are {len(null)} tables simulated from the model. The dashed line is your table."
    )
    title = f"{label.partition(' (')[0]}, real and simulated"
    return Picture(title, Axis(label=label), Axis(label="Simulated tables"), marks, reading)


def bar_picture(
    label: str, sizes: Mapping[str, float], guides: Sequence[float], reading: str
) -> Picture:
    """Lines from zero to each size, one above another."""
    ends = list(sizes.values())
    mark = Mark(kind="interval", name=label, x=ends, y=list(sizes), low=[0] * len(ends), high=ends)
    return Picture(
        label,
        Axis(label=label),
        Axis(label="", categories=list(sizes)),
        [guide(x=guides), mark],
        reading,
    )
