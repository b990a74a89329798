"""A Figure's axes, margins, legend and rules, as Plotly's layout."""

import html
from collections.abc import Iterator

from analyses.render.figures.placing import caption_side
from analyses.render.figures.scales import Scale, scales
from analyses.render.figures.style import GRID, INK, style_of
from analyses.render.figures.traces import LEGEND_WIDTH, Json, plain
from logitcore.document import Axis, Figure, Mark

WIDTH, HEIGHT = 760, 420  # on a page the width is that of the card
COMPACT_WIDTH, COMPACT_HEIGHT = 440, 340
CHARACTER_WIDTH, LINE_HEIGHT = 6.8, 20  # pixels
COLUMN_LABEL, ROW_LABEL = 22, 44  # characters in a line
TALLEST = 560  # on a page, where a longer legend scrolls


def image_width(figure: Figure) -> int:
    return COMPACT_WIDTH if figure.compact else WIDTH


def layout(figure: Figure, grey: bool) -> Json:
    across, up = scales(figure)
    x, y = _axis(figure.x, across, COLUMN_LABEL), _axis(figure.y, up, ROW_LABEL)
    series = list({plain(mark.series, LEGEND_WIDTH) for mark in figure.marks} - {""})
    legend = plain(figure.legend, LEGEND_WIDTH)
    margin = _margins(figure, x, y, series, legend)
    height = COMPACT_HEIGHT if figure.compact else HEIGHT
    if figure.y.categories:
        y |= {"showline": False, "ticks": "", "ticklabelstandoff": 8}
        rows = len(figure.y.categories)
        row = _height(y["ticktext"]) + (12 if rows < 12 else 1)
        height = 100 + rows * max(row, min(12 * len(series), 60))
    page_height = max(height, TALLEST)
    if legend:  # a legend that had to scroll would be cut off in a saved image
        entries = sum(_height([text]) + 3 for text in [legend, *series])
        height = max(height, entries + margin["t"] + margin["b"] + 10)
    rules = [mark for mark in figure.marks if mark.kind == "rule"]
    y["autorangeoptions"] = {"include": [1.1 * level for mark in rules for level in mark.y]}
    return {
        "meta": {"imageWidth": image_width(figure), "pageHeight": min(height, page_height)},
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
        "shapes": [shape for mark in rules for shape in _rules(mark, figure, grey)],
        "annotations": [_caption(mark, figure) for mark in rules if mark.series],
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


def _axis(axis: Axis, scale: Scale, label_width: int) -> Json:
    drawn: Json = {
        "title": {"text": plain(axis.label, 42), "standoff": 10, "font": {"size": 15}},
        "type": "log" if axis.scale == "log" else "linear",
        "automargin": True,
        "showline": True,
        "linecolor": INK,
        "ticks": "outside",
        "showgrid": scale.grid,
        "gridcolor": GRID,
        "zeroline": False,
        "exponentformat": "power",
        "minexponent": 7,
    }
    if scale.limits:
        drawn["range"] = list(scale.limits)
    if scale.ticks:
        drawn["tickvals"] = list(scale.ticks)
        drawn["ticktext"] = [plain(text, label_width) for text in scale.ticks.values()]
    return drawn


def _rules(mark: Mark, figure: Figure, grey: bool) -> Iterator[Json]:
    colour, _, dash = style_of(mark, figure, grey)
    line = {"color": colour, "dash": dash, "width": 1.2 if mark.guide else 2}
    rule = {"type": "line", "line": line}
    for at in mark.x:
        yield rule | {"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
    for at in mark.y:
        yield rule | {"y0": at, "y1": at, "x0": 0, "x1": 1, "xref": "paper"}


def _caption(rule: Mark, figure: Figure) -> Json:
    return {
        "text": plain(rule.series),
        "x": rule.x[0],
        "xanchor": caption_side(rule, figure),
        "y": 1,
        "yref": "paper",
        "yanchor": "bottom",
        "showarrow": False,
    }
