"""On a screen, categories whose names would collide go down the side instead of along the foot."""

import textwrap

from analyses.render.figures.layout import CHARACTER_WIDTH, COLUMN_LABEL, image_width
from logitcore.document import Figure

MAX_ROWS = 60  # more would make too tall a figure


def turned_if_crowded(figure: Figure) -> Figure:
    levels = figure.x.categories
    lines = [line for level in levels for line in textwrap.wrap(level, COLUMN_LABEL)]
    needed = len(levels) * CHARACTER_WIDTH * max(map(len, lines), default=0)
    can_turn = all(mark.kind in ("interval", "points") or mark.guide for mark in figure.marks)
    if needed <= image_width(figure) or len(levels) > MAX_ROWS or not can_turn:
        return figure
    marks = [mark.model_copy(update={"x": mark.y, "y": mark.x}) for mark in figure.marks]
    return figure.model_copy(update={"x": figure.y, "y": figure.x, "marks": marks})
