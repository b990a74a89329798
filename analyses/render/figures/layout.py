"""A Figure's axes, margins, legend and rules."""

import html
import math
from collections.abc import Iterator
from typing import Any

from analyses.render.figures.style import COLOURS, GRID, GUIDE, INK, LEGEND_WIDTH, Json, plain
from logitcore.document import Axis, Figure, Mark

WIDTH, HEIGHT = 760, 420  # on a page the width is that of the card
COMPACT_WIDTH, COMPACT_HEIGHT = 440, 340
CHARACTER_WIDTH, LINE_HEIGHT = 6.8, 20  # pixels
MAX_TICK_LABELS = 40


def layout(figure: Figure) -> Json:
    sideways = bool(figure.y.categories)
    xs = [v for m in figure.marks for v in m.x + (m.low + m.high) * sideways]
    ys = [v for m in figure.marks for v in m.y + m.high * (not sideways)]
    x, y = _axis(figure.x, xs, 22), _axis(figure.y, ys, 44)
    series = list({plain(mark.series, LEGEND_WIDTH) for mark in figure.marks} - {""})
    legend = plain(figure.legend, LEGEND_WIDTH)
    margin = _margins(figure, x, y, series, legend)
    height = COMPACT_HEIGHT if figure.compact else HEIGHT
    if sideways:
        y |= {"range": y["range"][::-1], "showline": False, "ticks": "", "showgrid": True}
        y |= {"ticklabelstandoff": 8}
        height = 100 + (
            _height(y["ticktext"]) + (12 if len(figure.y.categories) < 12 else 1)
        ) * len(figure.y.categories)
    elif legend:  # a legend that had to scroll would be cut off in a saved image
        entries = sum(_height([text]) + 3 for text in [legend, *series])
        height = max(height, entries + margin["t"] + margin["b"] + 10)
    rules = [mark for mark in figure.marks if mark.kind == "rule"]
    y["autorangeoptions"] = {"include": [1.1 * level for mark in rules for level in mark.y]}
    return {
        "meta": {"imageWidth": COMPACT_WIDTH if figure.compact else WIDTH},
        "height": height,
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 14, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": margin,
        "xaxis": x,
        "yaxis": y,
        "bargap": 0.05,
        "hovermode": "closest",
        "showlegend": bool(legend),
        "legend": {"title": {"text": legend, "side": "top"}, "tracegroupgap": 0, "itemwidth": 40},
        "shapes": [shape for mark in rules for shape in _rules(mark)],
        "annotations": [_caption(mark, xs) for mark in rules if mark.series],
    }


def _width(texts: list[str]) -> int:
    lines = (html.unescape(line) for text in texts for line in text.split("<br>"))
    return round(CHARACTER_WIDTH * max(map(len, lines), default=0))


def _height(texts: list[str]) -> int:
    return LINE_HEIGHT * (max(text.count("<br>") for text in texts) + 1)


def _margins(figure: Figure, x: Json, y: Json, series: list[str], legend: str) -> Json:
    """Roomy enough that Plotly need not widen them, which makes it draw everything again."""
    left = 25 + _width(y["ticktext"]) if figure.y.categories else 55 + _height([y["title"]["text"]])
    return {
        "l": left,
        "r": max(_width(series) + 85, 1.2 * _width([legend]) + 35) if legend else 20,
        "t": 28,
        "b": 30 + _height(x.get("ticktext", [""])) + _height([x["title"]["text"]]),
    }


def _axis(axis: Axis, values: list[Any], label_width: int) -> Json:
    drawn: Json = {
        "title": {"text": plain(axis.label, 42), "standoff": 10, "font": {"size": 15}},
        "type": "log" if axis.scale == "log" else "linear",
        "automargin": True,
        "showline": True,
        "linecolor": INK,
        "ticks": "outside",
        "showgrid": False,
        "gridcolor": GRID,
        "zeroline": False,
        "exponentformat": "power",
        "minexponent": 7,
    }
    if axis.scale == "log":
        drawn |= _log_ticks([value for value in values if value])
    if axis.scale == "probability":
        # The whole scale, unless the event is so rare that most of it would be empty.
        highest = max(filter(None, values), default=1)
        top = 1 if highest > 0.65 else 1.05 * highest
        drawn |= {"range": [-0.04 * top, 1.04 * top], "showgrid": True}
    if count := len(axis.categories):
        labelled = range(0, count, 1 if not axis.label else math.ceil(count / MAX_TICK_LABELS))
        drawn |= {
            "tickvals": list(labelled),
            "ticktext": [plain(axis.categories[i], label_width) for i in labelled],
            "range": [-0.6, count - 0.4],
        }
    return drawn


def _log_ticks(values: list[float]) -> Json:
    """Plotly's own labels on a log axis leave out the power of ten, so 20 reads as 2."""
    decades = math.log10(max(values)) - math.log10(min(values))
    if decades < 0.8:
        return {}
    first, last = (math.floor(math.log10(end(values))) for end in (min, max))
    leads = (1, 2, 5) if decades < 3.5 else (1,)
    powers = range(first - 1, last + 2, math.ceil(decades / 8))
    ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
    ticks = [tick for tick in ticks if math.isfinite(tick)]
    return {"tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks]}


def _rules(mark: Mark) -> Iterator[Json]:
    colour, width = (GUIDE, 1.2) if mark.guide else (COLOURS[1], 2)
    rule = {"type": "line", "line": {"color": colour, "dash": "dash", "width": width}}
    for at in mark.x:
        yield rule | {"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
    for at in mark.y:
        yield rule | {"y0": at, "y1": at, "x0": 0, "x1": 1, "xref": "paper"}


def _caption(rule: Mark, xs: list[float]) -> Json:
    place = (rule.x[0] - min(xs)) / (max(xs) - min(xs) or 1)
    return {
        "text": plain(rule.series),
        "x": rule.x[0],
        "xanchor": "left" if place < 0.2 else "right" if place > 0.8 else "center",
        "y": 1,
        "yref": "paper",
        "yanchor": "bottom",
        "showarrow": False,
    }
