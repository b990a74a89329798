"""A Figure as Plotly's JSON. Plain dictionaries, since building Plotly's objects takes far longer
than the fit; a test has Plotly validate them."""

import html
import math
import textwrap
from collections.abc import Iterator
from typing import Any

from logitcore.document import Axis, Figure, Mark

Json = dict[str, Any]

# Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
INK = "#1f2933"
GRID = "#eef1f4"
HEIGHT = 420
CHARACTER_WIDTH, LINE_HEIGHT = 6.8, 20  # pixels
LEGEND_WIDTH = 28  # characters
LARGEST_POINT = 22
DODGE_WIDTH = 0.5
UNDERNEATH = {"band": -2, "points": -1}  # drawn first, and left out of the legend


def plotly_figure(figure: Figure) -> Json:
    return {"data": list(_traces(figure)), "layout": _layout(figure)}


def _text(text: str, width: int = 0) -> str:
    """Users' text stays text: Plotly would read tags in it, and `%{…}` in a hover template."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(html.escape(line, quote=False).replace("%", "&#37;") for line in lines)


def _style(mark: Mark) -> tuple[str, str, str]:
    # Once the colours run out, the shapes shift, so that no two series look alike.
    shape = mark.shape + mark.colour // len(COLOURS)
    colour = COLOURS[mark.colour % len(COLOURS)]
    return colour, SYMBOLS[shape % len(SYMBOLS)], DASHES[shape % len(DASHES)]


def _traces(figure: Figure) -> Iterator[Json]:
    drawn = [mark for mark in figure.marks if mark.kind != "rule"]
    series = list(dict.fromkeys(mark.series for mark in drawn))
    largest = max((max(mark.size) for mark in drawn if mark.size), default=1)
    in_legend = {""}
    for mark in sorted(drawn, key=lambda mark: UNDERNEATH.get(mark.kind, 0)):
        match mark.kind:
            case "band":
                trace = _band(mark, len(series))
            case "line":
                trace = _line(mark)
            case "points":
                trace = _points(mark, largest)
            case "bars":
                trace = _bars(mark)
            case _:
                shift = ((series.index(mark.series) + 0.5) / len(series) - 0.5) * DODGE_WIDTH
                trace = _intervals(mark, figure, shift)
        listed = mark.series not in in_legend and mark.kind not in UNDERNEATH
        if listed:
            in_legend.add(mark.series)
        name = _text(mark.series, LEGEND_WIDTH)
        yield {"type": "scatter", "name": name, "legendgroup": name, "showlegend": listed} | trace


def _hover(mark: Mark, *lines: str) -> str:
    title = ": ".join(filter(None, [mark.series, mark.name]))
    return "<br>".join([f"<b>{_text(title)}</b>", *lines]) + "<extra></extra>"


def _band(mark: Mark, series: int) -> Json:
    known = [row for row in zip(mark.x, mark.low, mark.high, strict=True) if None not in row]
    return {
        "x": [row[0] for row in known + known[::-1]],
        "y": [row[1] for row in known] + [row[2] for row in known[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": _style(mark)[0],
        "opacity": 0.18 if series < 4 else 0.09,
        "hoverinfo": "skip",
    }


def _line(mark: Mark) -> Json:
    colour, _, dash = _style(mark)
    return {
        "x": mark.x,
        "y": mark.y,
        "mode": "lines",
        "line": {"color": colour, "dash": dash, "width": 2.2},
        "hovertemplate": _hover(mark, "%{y:.3~f} at %{x:.5~g}"),
    }


def _points(mark: Mark, largest: float) -> Json:
    colour, symbol, _ = _style(mark)
    widest = min(LARGEST_POINT, 7 * math.sqrt(largest))
    sizes = [max(widest * math.sqrt(size / largest), 4) for size in mark.size]
    return {
        "x": mark.x,
        "y": mark.y,
        "customdata": mark.size,
        "mode": "markers",
        "marker": {
            "color": colour,
            "symbol": symbol,
            "size": sizes or 7,
            "opacity": 0.55,
            "line": {"width": 0},
        },
        "cliponaxis": False,
        "hovertemplate": _hover(mark, "%{y:.3~f} at %{x:.5~g}", "Trials: %{customdata:,}"),
    }


def _bars(mark: Mark) -> Json:
    return {
        "type": "bar",
        "x": mark.x,
        "y": mark.y,
        "marker": {"color": _style(mark)[0], "opacity": 0.4},
        "hovertemplate": _hover(mark, "%{y:,} near %{x:.4~g}"),
    }


def _intervals(mark: Mark, figure: Figure, shift: float) -> Json:
    """Categories are drawn at numbered positions, so that series can stand side by side."""
    along, across = ("x", "y") if figure.y.categories else ("y", "x")
    values, places, categories = getattr(mark, along), getattr(mark, across), []
    if levels := getattr(figure, across).categories:
        categories = [_text(place) for place in places]
        places = [levels.index(place) + shift for place in places]
    colour, symbol, dash = _style(mark)
    above, below = (
        [
            None if None in (end, value) else abs(end - value)
            for end, value in zip(ends, values, strict=True)
        ]
        for ends in (mark.high, mark.low)
    )
    estimate = f"%{{{along}:.3~g}} (%{{customdata[0]:.3~g}} to %{{customdata[1]:.3~g}})"
    return {
        along: values,
        across: places,
        f"error_{along}": {
            "array": above,
            "arrayminus": below,
            "color": colour,
            "thickness": 1.6,
            "width": 4,
        },
        "customdata": list(zip(mark.low, mark.high, strict=True)),
        "text": categories,
        "mode": "lines+markers" if mark.joined else "markers",
        "line": {"color": colour, "dash": dash, "width": 1},
        "marker": {"color": colour, "symbol": symbol, "size": 9},
        "hovertemplate": _hover(mark, *["%{text}"] * bool(categories), estimate),
    }


def _log_ticks(values: list[float]) -> Json:
    """Plotly's own labels on a log axis leave out the power of ten, so 20 reads as 2."""
    decades = math.log10(max(values)) - math.log10(min(values))
    if decades < 0.8:
        return {}
    first, last = (math.floor(math.log10(end(values))) for end in (min, max))
    powers = range(first - 1, last + 2, math.ceil(decades / 8))
    ticks = [
        float(f"{lead}e{power}")
        for power in powers
        for lead in (1, 2, 5)[: 3 if decades < 3.5 else 1]
    ]
    ticks = [tick for tick in ticks if math.isfinite(tick)]
    return {"tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks]}


def _axis(axis: Axis, values: list[Any], label_width: int) -> Json:
    drawn: Json = {
        "title": {"text": _text(axis.label, 55), "standoff": 10},
        "type": "log" if axis.scale == "log" else "linear",
        "automargin": True,
        "showline": True,
        "linecolor": INK,
        "ticks": "outside",
        "showgrid": False,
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
        drawn |= {"range": [-0.04 * top, 1.04 * top], "showgrid": True, "gridcolor": GRID}
    if axis.categories:
        drawn |= {
            "tickvals": list(range(len(axis.categories))),
            "ticktext": [_text(category, label_width) for category in axis.categories],
            "range": [-0.6, len(axis.categories) - 0.4],
        }
    return drawn


def _margins(figure: Figure, x: Json, y: Json) -> Json:
    """Roomy enough that Plotly need not widen them, which makes it draw everything again."""

    def widest(texts: list[str]) -> int:
        lines = (html.unescape(line) for text in texts for line in text.split("<br>"))
        return round(CHARACTER_WIDTH * max(map(len, lines), default=0))

    def tallest(texts: list[str]) -> int:
        return LINE_HEIGHT * (max(text.count("<br>") for text in texts) + 1)

    series = [_text(mark.series, LEGEND_WIDTH) for mark in figure.marks]
    legend = max(widest(series) + 85, 1.2 * widest([_text(figure.legend, LEGEND_WIDTH)]) + 35)
    return {
        "l": 25 + widest(y["ticktext"])
        if figure.y.categories
        else 60 + tallest([y["title"]["text"]]),
        "r": legend if figure.legend else 24,
        "t": 28,
        "b": 30 + tallest(x.get("ticktext", [""])) + tallest([x["title"]["text"]]),
    }


def _layout(figure: Figure) -> Json:
    across = bool(figure.y.categories)
    xs = [v for m in figure.marks for v in m.x + (m.low + m.high) * across]
    ys = [v for m in figure.marks for v in m.y + m.high * (not across)]
    x, y = _axis(figure.x, xs, 22), _axis(figure.y, ys, 44)
    height = HEIGHT
    if figure.y.categories:
        y |= {"range": y["range"][::-1], "showline": False, "ticks": "", "showgrid": True}
        y |= {"gridcolor": GRID, "ticklabelstandoff": 8}
        lines = max(text.count("<br>") + 1 for text in y["ticktext"])
        height = 100 + (16 + 16 * lines) * len(figure.y.categories)
    rules = [mark for mark in figure.marks if mark.kind == "rule"]
    return {
        "height": height,
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 14, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": _margins(figure, x, y),
        "xaxis": x,
        "yaxis": y,
        "bargap": 0.05,
        "hovermode": "closest",
        "showlegend": bool(figure.legend),
        "legend": {
            "title": {"text": _text(figure.legend, LEGEND_WIDTH)},
            "tracegroupgap": 0,
            "itemwidth": 40,
        },
        "shapes": [shape for mark in rules for shape in _rules(mark)],
    }


def _rules(mark: Mark) -> Iterator[Json]:
    line = {"color": COLOURS[1] if mark.series else "#7b8794", "dash": "dash", "width": 2}
    caption = {
        "text": _text(mark.series),
        "textposition": "end",
        "textangle": 0,
        "yanchor": "bottom",
    }
    for at in mark.x:
        ends = {"x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
        yield {"type": "line", "line": line, "label": caption, **ends}
