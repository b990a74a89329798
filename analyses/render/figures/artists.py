"""Marks drawn by matplotlib. Lengths are in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from analyses.render.figures.placing import Placed, caption_side, placed_marks
from analyses.render.figures.style import DASHES, SYMBOLS, Style, style_of
from analyses.render.lettering import one_line
from logitcore.arrays import Floats
from logitcore.document import Figure, Mark

POINTS_A_PIXEL = 0.5
MARKERS = dict(zip(SYMBOLS, "osD^vPX*", strict=True))
PATTERNS = ((), (4, 2), (1, 1.5), (4, 1.5, 1, 1.5), (8, 2), (8, 1.5, 1, 1.5))
LINES: dict[str, Any] = {
    name: (0, on) if on else "solid" for name, on in zip(DASHES, PATTERNS, strict=True)
}


def draw_marks(axes: Axes, figure: Figure, grey: bool) -> list[tuple[str, Line2D]]:
    """Gives the legend's entries."""
    marks = list(placed_marks(figure, grey))
    for order, placed in enumerate(marks):
        layer = {"color": placed.style.colour, "alpha": placed.opacity, "zorder": 2 + order / 1000}
        _draw(axes, placed, bool(figure.y.categories), layer)
    for mark in figure.marks:
        if mark.kind == "rule":
            _rule(axes, mark, figure, style_of(mark, figure, grey))
    return [(placed.mark.series, _key(placed, figure)) for placed in marks if placed.listed]


def _numbers(values: list[Any]) -> Floats:
    return np.array(values, dtype=float)  # None becomes NaN, which leaves a gap


def _draw(axes: Axes, placed: Placed, sideways: bool, layer: dict[str, Any]) -> None:
    mark, marker, dash = placed.mark, MARKERS[placed.style.symbol], LINES[placed.style.dash]
    x, y, low, high = map(_numbers, (placed.x, placed.y, mark.low, mark.high))
    match mark.kind:
        case "band":
            axes.fill_between(x, low, high, linewidth=0, **layer)
        case "line" | "strands":
            width = 0.4 if mark.kind == "strands" else 0.7 if mark.guide else 1.2
            axes.plot(x, y, linestyle=dash, linewidth=width, **layer)
        case "points":
            areas = (POINTS_A_PIXEL * np.array(placed.diameters)) ** 2
            axes.scatter(x, y, areas, marker=marker, linewidths=0, clip_on=False, **layer)
        case "bars":
            axes.bar(x, y, 0.95 * np.diff(x).min() if len(x) > 1 else 1, linewidth=0, **layer)
        case _:
            width, size = (0.4, 2) if placed.crowded else (0.9, 4.5)
            # Where a limit is unknown, the other is still drawn.
            low, high = (np.where(np.isnan(end), x if sideways else y, end) for end in (low, high))
            lines = axes.hlines if sideways else axes.vlines
            lines(y if sideways else x, low, high, linewidth=width, **layer)
            joint = dash if mark.joined else "none"
            axes.plot(x, y, marker=marker, ms=size, mew=0, linestyle=joint, lw=0.6, **layer)


def _rule(axes: Axes, mark: Mark, figure: Figure, style: Style) -> None:
    line: dict[str, Any] = {"color": style.colour, "linestyle": LINES[style.dash], "zorder": 1.9}
    line["linewidth"] = 0.7 if mark.guide else 1.1
    for at in mark.x:
        axes.axvline(at, **line)
    for at in mark.y:
        axes.axhline(at, **line)
    if mark.series:
        above, side = axes.get_xaxis_transform(), caption_side(mark, figure)
        axes.text(mark.x[0], 1.02, one_line(mark.series), transform=above, ha=side, va="bottom")


def _key(placed: Placed, figure: Figure) -> Line2D:
    """A series' line and symbol together, since in grey either may be all that tells it apart."""
    marks = [mark for mark in figure.marks if mark.series == placed.mark.series]
    has_line = any(mark.kind == "line" or mark.joined for mark in marks)
    has_symbol = any(mark.kind != "line" and mark.kind != "band" for mark in marks)
    return Line2D(
        [],
        [],
        color=placed.style.colour,
        linestyle=LINES[placed.style.dash] if has_line else "none",
        linewidth=1.1,
        marker=MARKERS[placed.style.symbol] if has_symbol else "none",
        markersize=4.5,
        markeredgewidth=0,
    )
