"""Simulated quantile residuals (Dunn & Smyth 1996), which are uniform if the model is right."""

import numpy as np

from logitcore.checks.finding import (
    NO_SIMULATION,
    Finding,
    Picture,
    judge,
    not_applicable,
    simulated_p,
)
from logitcore.checks.subject import Subject
from logitcore.document import Axis, Mark
from logitcore.wording import number

MAX_POINTS = 200
MATERIAL_GAP = 0.05


def residuals(subject: Subject) -> Finding:
    """Never more than a caution: whatever bends this plot has a check of its own to name it."""
    fit = subject.fit
    if not fit.can_simulate:
        return not_applicable(NO_SIMULATION)
    tables = subject.tables
    ordered = np.sort([tables.quantiles, *tables.null_quantiles], axis=1)
    count = ordered.shape[1]
    expected = (np.arange(count) + 0.5) / count
    # Kolmogorov's distance. Its own tables would not hold for rows that share a group.
    gaps = abs(ordered - expected).max(axis=1) + 0.5 / count
    gap, p = float(gaps[0]), simulated_p(gaps[0], gaps[1:])
    drawn = np.unique(np.linspace(0, count - 1, MAX_POINTS).astype(np.intp))
    x, low, high = expected[drawn], ordered[1:, drawn].min(axis=0), ordered[1:, drawn].max(axis=0)
    picture = Picture(
        "QQ plot of quantile residuals",
        Axis(label="Expected quantile"),
        Axis(label="Quantile residual", scale="probability"),
        [
            Mark(kind="band", name="Simulated range", x=x, low=low, high=high, guide=True),
            Mark(kind="line", name="Ideal", x=[0, 1], y=[0, 1], guide=True),
            Mark(kind="points", name="Residuals", x=x, y=ordered[0, drawn], size=np.ones(len(x))),
        ],
        f"Each residual is a count's place among {len(tables.zeros)} simulated from the model. "
        "The band is the range of simulated tables. An S means the wrong dispersion."
        + " With single trials this plot is nearly always straight."
        * bool(fit.design.units.too_sparse),
        size_label="",
    )
    flagged = judge(p, gap, MATERIAL_GAP) != "ok"
    return Finding(
        "caution" if flagged else "ok",
        "The counts are not spread in the way that the model implies."
        if flagged
        else "The counts show no clear departure from the spread that the model implies.",
        brief="the counts are not spread in the way that the model implies",
        size=gap,
        extent=f"largest gap {number(gap, 2)}",
        p=p,
        picture=picture,
    )
