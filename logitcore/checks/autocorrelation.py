"""Residuals that are alike at nearby places, or at nearby times."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcore.arrays import Floats, Ints
from logitcore.checks.finding import Finding, Picture, among, judge, not_applicable
from logitcore.checks.moran import Moran, moran
from logitcore.checks.pictures import guide
from logitcore.checks.subject import Subject
from logitcore.checks.working import Working
from logitcore.document import Axis, Mark
from logitcore.model.design import group_rows
from logitcore.model.spec import EACH_ROW
from logitcore.wording import number

NEIGHBOURS = 8
MIN_POINTS = 12
MATERIAL_I = 0.04
MAX_DRAWN_PLACES = 1_000
CLASS_SHARES = np.array([0.01, 0.025, 0.05, 0.1, 0.17, 0.25, 0.35, 0.47, 0.6])  # of all pairs
MIN_PAIRS, MAX_LAGS = 20, 10
NARROW = (
    "The rows then hold less information than the model assumes, so its intervals are too narrow."
)


@dataclass(frozen=True)
class Pooled:
    """One standardised residual for each distinct point, so that revisits count once."""

    points: Floats  # (points, axes)
    values: Floats

    @property
    def usable(self) -> bool:
        return len(self.values) >= MIN_POINTS and self.values.std() > 1e-6


def pooled(working: Working, *axes: Floats) -> Pooled:
    known = np.flatnonzero(np.isfinite(axes).all(axis=0))
    if not len(known):
        return Pooled(np.empty((0, len(axes))), np.empty(0))
    same = group_rows((axis[known] for axis in axes), len(known))
    scores, weights = same.total(working.scores[known]), same.total(working.weights[known])
    return Pooled(np.column_stack(axes)[known[same.first]], scores / np.sqrt(weights + 1e-300))


def spatial(subject: Subject) -> Finding:
    from scipy.spatial import KDTree

    named = subject.spec.checkup
    if not (named.x and named.y):
        return not_applicable("Name the two columns of coordinates to check this.")
    x, y = (_positions(subject, name) for name in (named.x, named.y))
    places = pooled(subject.working, x, y)
    if not places.usable:
        return not_applicable(
            f"This needs residuals at {MIN_POINTS} or more places, with numbers in {named.x} and "
            f"{named.y}."
        )
    count = min(NEIGHBOURS, len(places.values) // 4)
    nearest = KDTree(places.points).query(places.points, range(2, count + 2))[1]
    found = moran(places.values, np.arange(len(nearest)).repeat(count), nearest.ravel())
    return _finding(
        found,
        found.p,
        f"nearby places ({len(nearest):,} in all)",
        "Add a predictor that follows the pattern, or a group for blocks of neighbouring sites. If "
        "it remains, use a spatial model, such as those of spaMM or glmmTMB in R.",
        _correlogram(
            "Correlogram in space",
            f"Distance, in the units of {named.x}",
            _distance_classes(subject, places),
        ),
    )


def temporal(subject: Subject) -> Finding:
    """Along the whole study, and along each group's own series."""
    design, working, name = subject.fit.design, subject.working, subject.spec.checkup.time
    if not name:
        return not_applicable("Name the column of times to check this.")
    times = _positions(subject, name)
    series = {"": np.zeros(len(times))} | {
        f" within {groups.name}": design.values[groups.key][working.rows]
        for groups in design.groups
        if groups.name != EACH_ROW
    }
    tests = []
    for within, owners in series.items():
        steps = pooled(working, owners, times)
        if steps.usable and len((pairs := _lagged(steps, 1))[0]) >= MIN_POINTS - 1:
            tests.append((moran(steps.values, np.r_[pairs], np.r_[pairs[::-1]]), within, steps))
    if not tests:
        return not_applicable(
            f"This needs residuals at {MIN_POINTS} or more times, with numbers or dates such as "
            f"2024-05-31 in {name}."
        )
    found, within, steps = min(tests, key=lambda test: test[0].p)
    lags = [(lag, *_lagged(steps, lag)) for lag in range(1, MAX_LAGS + 1)]
    return _finding(
        found,
        among(found.p, len(tests)),
        f"successive values of {name}{within}",
        f"Add {name} as a smooth curve, or a group for each period. If it remains, use a model "
        "with autocorrelated errors, such as ar1() of glmmTMB in R.",
        _correlogram(
            "Correlogram in time",
            f"Steps of {name} apart",
            [_likeness(steps.values, *lag) for lag in lags],
        ),
    )


def _positions(subject: Subject, name: str) -> Floats:
    """By working row: numbers, or dates in days. NaN where there is neither."""
    design = subject.fit.design
    rows = np.flatnonzero(design.kept)[subject.working.rows]
    if (column := design.table.columns.get(name)) is None:
        return np.full(len(rows), np.nan)
    if column.numbers is not None:
        return np.where(abs(column.numbers[rows]) < 1e100, column.numbers[rows], np.nan)
    dates = pd.to_datetime(column.text.iloc[rows], format="ISO8601", errors="coerce", utc=True)
    return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)


def _lagged(steps: Pooled, lag: int) -> tuple[Ints, Ints]:
    """The pairs of one series that are `lag` of its steps apart."""
    order = np.lexsort(steps.points.T[::-1])
    earlier, later = order[:-lag], order[lag:]
    same = steps.points[earlier, 0] == steps.points[later, 0]
    return earlier[same], later[same]


def _likeness(values: Floats, x: float, first: Ints, second: Ints) -> tuple[float, float, int]:
    centred = values - values.mean()
    return x, centred[first] @ centred[second] / max(len(first), 1) / centred.var(), len(first)


def _distance_classes(subject: Subject, places: Pooled) -> list[tuple[float, float, int]]:
    from scipy.spatial.distance import pdist

    random = np.random.default_rng(subject.spec.bootstrap.seed)
    chosen = random.permutation(len(places.values))[:MAX_DRAWN_PLACES]
    distances = pdist(places.points[chosen])
    first, second = (chosen[ends] for ends in np.triu_indices(len(chosen), 1))
    shares = CLASS_SHARES[np.diff(CLASS_SHARES, prepend=0) * len(distances) >= MIN_PAIRS]
    classes = np.searchsorted(
        np.quantile(distances, shares if len(shares) else [0.3, 0.6]), distances
    )
    members = (np.flatnonzero(classes == code) for code in range(classes.max()))
    return [
        _likeness(places.values, distances[own].mean(), first[own], second[own])
        for own in members
        if len(own)
    ]


def _correlogram(title: str, label: str, classes: list[tuple[float, float, int]]) -> Picture:
    x, likeness, pairs = np.array([c for c in classes if c[2] >= 5]).reshape(-1, 3).T
    reach = 2 / np.sqrt(pairs)
    name = "Likeness of residuals (Moran's I)"
    marks = [
        guide(y=[0]),
        Mark(kind="band", name="Chance", x=x, low=-reach, high=reach, guide=True),
        Mark(kind="line", name=name, x=x, y=likeness),
        Mark(kind="points", name=name, x=x, y=likeness),
    ]
    reading = "A line that starts above the band of chance, and falls, is autocorrelation."
    return Picture(title, Axis(label=label), Axis(label=name), marks, reading)


def _finding(found: Moran, p: float, where: str, advice: str, picture: Picture) -> Finding:
    verdict, extent = judge(p, found.observed, MATERIAL_I), f"Moran's I {number(found.observed, 2)}"
    sentence = f"Residuals at {where} are no more alike than others."
    if verdict != "ok":
        sentence = f"Residuals at {where} are alike ({extent}). {NARROW} {advice}"
    return Finding(
        verdict,
        sentence,
        brief=f"residuals at {where.partition(' (')[0]} are alike",
        size=found.observed,
        extent=extent,
        p=p,
        evidence=found.z**2 - 2,
        picture=picture,
    )
