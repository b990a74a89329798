"""Where each mark goes and how it looks, for the screen and for print alike. Categories are drawn
at numbered positions, so that series can stand side by side and levels such as 1, 2 and 10 stay
categories."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from analyses.render.figures.style import Style, style_of
from logitcore.document import Axis, Figure, Mark

SMALLEST_POINT, USUAL_POINT, LARGEST_POINT = 4, 7, 22  # pixels
DODGE_WIDTH = 0.5
CROWDED = 60  # intervals in one series
GOLDEN = 0.618  # multiples of it spread evenly, which jitters points without randomness
UNDERNEATH = {"band": -3, "strands": -2, "points": -1}  # drawn first, and left out of the legend


@dataclass(frozen=True)
class Placed:
    mark: Mark
    style: Style
    x: list[Any]
    y: list[Any]
    diameters: list[float] | float
    opacity: float
    listed: bool  # stands for its series in the legend

    @property
    def crowded(self) -> bool:
        return len(self.x) > CROWDED


def placed_marks(figure: Figure, grey: bool) -> Iterator[Placed]:
    """All but the rules, from the bottom up."""
    drawn = [mark for mark in figure.marks if mark.kind != "rule"]
    series = list(dict.fromkeys(mark.series for mark in drawn))
    sizes = [size for mark in drawn for size in mark.size]
    above = {mark.series for mark in drawn if mark.kind not in UNDERNEATH}
    in_legend = {""}
    for mark in sorted(drawn, key=lambda mark: UNDERNEATH.get(mark.kind, 0)):
        shift = ((series.index(mark.series) + 0.5) / len(series) - 0.5) * DODGE_WIDTH
        stands_alone = mark.kind == "points" and mark.series not in above
        listed = mark.series not in in_legend and (mark.kind not in UNDERNEATH or stands_alone)
        if listed:
            in_legend.add(mark.series)
        yield Placed(
            mark,
            style_of(mark, figure, grey),
            _positions(mark, mark.x, figure.x, shift),
            _positions(mark, mark.y, figure.y, shift),
            _diameters(mark.size, sizes),
            _opacity(mark, len(series)),
            listed,
        )


def _positions(mark: Mark, values: list[Any], axis: Axis, shift: float) -> list[Any]:
    if not axis.categories:
        return values
    place = {level: position for position, level in enumerate(axis.categories)}
    if mark.kind == "points":
        return [place[v] + (i * GOLDEN % 1 - 0.5) * DODGE_WIDTH for i, v in enumerate(values)]
    return [place[value] + shift for value in values]


def _diameters(sizes: list[float], among: list[float]) -> list[float] | float:
    """Area follows size. The more points there are, the smaller they all are."""
    if not sizes or min(among) == max(among):
        return USUAL_POINT if sizes else 1.5 * USUAL_POINT
    largest = max(among)
    growth = math.sqrt(largest / min(among)) if min(among) else math.inf
    widest = min(LARGEST_POINT, USUAL_POINT * growth, 10 + 60 / math.sqrt(len(among)))
    return [max(round(widest * math.sqrt(size / largest), 1), SMALLEST_POINT) for size in sizes]


def _opacity(mark: Mark, series: int) -> float:
    return {
        "band": 0.18 if series < 4 else min(0.09, 0.6 / series),
        "strands": 0.45,
        "bars": 0.4,
        "points": 0.55 if mark.size else 1,
    }.get(mark.kind, 1)


def caption_side(rule: Mark, figure: Figure) -> str:
    """How to align the words above a rule so that they stay over the plot."""
    xs = [x for mark in figure.marks for x in mark.x if x is not None]
    place = (rule.x[0] - min(xs)) / (max(xs) - min(xs) or 1)
    return "left" if place < 0.2 else "right" if place > 0.8 else "center"
