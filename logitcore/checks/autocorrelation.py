"""Residuals that are alike at nearby places, or at nearby times."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcore.arrays import Floats, Ints
from logitcore.checks.correlogram import correlogram, distance_classes
from logitcore.checks.finding import Finding, Picture, among, judge, not_applicable
from logitcore.checks.moran import Moran, moran
from logitcore.checks.pooling import MIN_POINTS, Pooled, pooled
from logitcore.checks.subject import Subject
from logitcore.model.spec import EACH_ROW
from logitcore.wording import decimal

NEIGHBOURS = 8
MATERIAL_I = 0.04
MAX_LAGS = 10
COMPACT_SHARE = 0.25  # of the variance of the positions, that lies within groups
NARROW = (
    "The rows then hold less information than the model assumes, so its intervals are too narrow."
)


@dataclass(frozen=True)
class _Test:
    where: str
    residuals: Pooled
    moran: Moran


def spatial(subject: Subject) -> Finding:
    from scipy.spatial import KDTree

    named = subject.spec.checkup
    if not (named.x and named.y):
        return not_applicable("Name the two columns of coordinates to check this.")
    axes = [_positions(subject, name) for name in (named.x, named.y)]
    east, north = map(subject.names.column, (named.x, named.y))
    layouts = {"nearby places": pooled(subject.working, *axes)}
    for groups, centres in _group_centres(subject, axes):
        layouts[f"nearby groups of {groups}"] = pooled(subject.working, *centres)
    tests = []
    for where, places in layouts.items():
        if places.usable:
            count = min(NEIGHBOURS, len(places.values) // 4)
            nearest = KDTree(places.points).query(places.points, range(2, count + 2))[1]
            pairs = np.arange(len(nearest)).repeat(count), nearest.ravel()
            tests.append(_test(f"{where} ({len(nearest):,} in all)", places, *pairs))
    if not tests:
        return _untested(layouts["nearby places"], "place", f"numbers in {east} and {north}")
    best = min(tests, key=lambda test: test.moran.p)
    classes = distance_classes(best.residuals, subject.spec.bootstrap.seed)
    return _finding(
        best,
        len(tests),
        "Add a predictor that follows the pattern, or a group for blocks of neighbouring sites. If "
        "it remains, use a spatial model, such as those of spaMM or glmmTMB in R.",
        correlogram(
            "Correlogram in space", f"Distance, in the units of {east}", best.residuals, classes
        ),
    )


def temporal(subject: Subject) -> Finding:
    """Along the whole study, and along the own series of each group or level of a category."""
    working, column = subject.working, subject.spec.checkup.time
    if not column:
        return not_applicable("Name the column of times to check this.")
    times, name = _positions(subject, column), subject.names.column(column)
    whole = f"successive values of {name}"
    layouts = {whole: pooled(working, times)}
    for owner, codes in (_groupings(subject) | _categories(subject)).items():
        layouts[f"{whole} within {owner}"] = pooled(working, times, series=codes)
    for groups, [centres] in _group_centres(subject, [times]):
        layouts[f"successive groups of {groups}"] = pooled(working, centres)
    tests = []
    for where, steps in layouts.items():
        # In a series of two, no pair is nearer than another.
        if steps.usable and len(_lagged(steps, 2)[0]) >= MIN_POINTS - 2:
            pairs = _lagged(steps, 1)
            tests.append(_test(where, steps, np.r_[pairs], np.r_[pairs[::-1]]))
    if not tests:
        return _untested(layouts[whole], "time", f"numbers or dates such as 2024-05-31 in {name}")
    best = min(tests, key=lambda test: test.moran.p)
    lags = [(float(lag), *_lagged(best.residuals, lag)) for lag in range(1, MAX_LAGS + 1)]
    return _finding(
        best,
        len(tests),
        f"Add {name} as a smooth curve, or a group for each period. If it remains, use a model "
        "with autocorrelated errors, such as ar1() of glmmTMB in R.",
        correlogram("Correlogram in time", f"Steps of {name} apart", best.residuals, lags),
    )


def _groupings(subject: Subject) -> dict[str, Floats]:
    design = subject.fit.design
    return {
        subject.names.groups(groups): design.values[groups.key][subject.working.rows]
        for groups in design.groups
        if groups.name != EACH_ROW
    }


def _categories(subject: Subject) -> dict[str, Floats]:
    design = subject.fit.design
    return {
        subject.names.expression(text): design.values[text][subject.working.rows]
        for text, variable in design.recipe.variables.items()
        if variable.levels
    }


def _group_centres(subject: Subject, axes: list[Floats]) -> Iterator[tuple[str, list[Floats]]]:
    """Where a group's rows lie close together, their nearest neighbours are each other, and the
    group's effect has taken up what they share. So the groups are compared as well."""
    positions = pd.DataFrame(np.column_stack(axes)).dropna()
    for name, codes in _groupings(subject).items():
        grouped = positions.groupby(codes[positions.index])
        centres = grouped.transform("mean")
        scattered = (grouped.nunique() > 1).any(axis=None)
        if scattered and (positions - centres).var().sum() < COMPACT_SHARE * positions.var().sum():
            yield name, list(centres.reindex(range(len(codes))).to_numpy().T)


def _test(where: str, residuals: Pooled, first: Ints, second: Ints) -> _Test:
    return _Test(where, residuals, moran(residuals.values, residuals.series, first, second))


def _untested(residuals: Pooled, noun: str, needed: str) -> Finding:
    if len(residuals.values) >= MIN_POINTS:
        return not_applicable(f"The model fits each {noun} exactly, which leaves none to compare.")
    return not_applicable(
        f"This needs {MIN_POINTS} or more {noun}s, with {needed}. There are "
        f"{len(residuals.values)}."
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
    order = np.lexsort((steps.points[:, 0], steps.series))
    earlier, later = order[:-lag], order[lag:]
    same = steps.series[earlier] == steps.series[later]
    return earlier[same], later[same]


def _finding(test: _Test, tried: int, advice: str, picture: Picture) -> Finding:
    found, where, p = test.moran, test.where, among(test.moran.p, tried)
    verdict = judge(p, found.observed - found.expected, MATERIAL_I)
    extent = f"Moran's I {decimal(found.observed, 2)}, {decimal(found.expected, 2)} expected"
    sentence = f"There is no clear sign that residuals at {where} are alike."
    if verdict != "ok":
        sentence = f"Residuals at {where} are alike ({extent}). {NARROW} {advice}"
    return Finding(
        verdict,
        sentence,
        brief=f"residuals at {where} are alike",
        size=found.observed,
        extent=extent,
        p=p,
        evidence=found.z**2 - 2,
        picture=picture,
    )
