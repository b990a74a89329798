"""Marks as Plotly traces."""

import html
import textwrap
from collections.abc import Iterator
from typing import Any

from analyses.render.figures.placing import Placed, placed_marks
from logitcore.document import Figure, Mark

Json = dict[str, Any]

LEGEND_WIDTH = 26  # characters


def plain(text: str, width: int = 0) -> str:
    """Users' text stays text: Plotly would read tags in it, and `%{…}` in a hover template."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(html.escape(line, quote=False).replace("%", "&#37;") for line in lines)


def traces(figure: Figure, grey: bool) -> Iterator[Json]:
    for placed in placed_marks(figure, grey):
        match placed.mark.kind:
            case "band":
                trace = _band(placed)
            case "line" | "strands":
                trace = _line(placed)
            case "points":
                trace = _points(placed, figure)
            case "bars":
                trace = _bars(placed)
            case _:
                trace = _intervals(placed, figure)
        name = plain(placed.mark.series, LEGEND_WIDTH)
        legend = {"name": name, "legendgroup": name, "showlegend": placed.listed}
        yield {"type": "scatter", "x": placed.x, "y": placed.y} | legend | trace


def _hover(mark: Mark, *lines: str) -> Json:
    if mark.guide:
        return {"hoverinfo": "skip"}
    title = "%{text}" if mark.labels else plain(": ".join(filter(None, [mark.series, mark.name])))
    return {"hovertemplate": "<br>".join([f"<b>{title}</b>", *lines]) + "<extra></extra>"}


def _band(placed: Placed) -> Json:
    mark = placed.mark
    known = [row for row in zip(placed.x, mark.low, mark.high, strict=True) if None not in row]
    return {
        "x": [row[0] for row in known + known[::-1]],
        "y": [row[1] for row in known] + [row[2] for row in known[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": placed.style.colour,
        "opacity": placed.opacity,
        "hoverinfo": "skip",
    }


def _line(placed: Placed) -> Json:
    mark, (colour, _, dash) = placed.mark, placed.style
    line = {"color": colour, "dash": dash, "width": 1.4 if mark.guide else 2.2}
    trace = {"mode": "lines", "line": line, "opacity": placed.opacity}
    if mark.kind == "strands":
        trace |= {"line": line | {"width": 0.8}, "text": [plain(label) for label in mark.labels]}
    return trace | _hover(mark, "%{y:.3~f} at %{x:.5~g}")


def _points(placed: Placed, figure: Figure) -> Json:
    mark = placed.mark
    lines = ["%{y:.3~f}" if figure.x.categories else "%{y:.3~f} at %{x:.5~g}"]
    if figure.y.categories:
        lines = ["%{x:.3~f}"]
    if mark.size and figure.size_label:
        lines.append(f"{figure.size_label}: %{{customdata:,.7~r}}")
    return {
        "customdata": [float(f"{size:.3g}") if size % 1 else size for size in mark.size],
        "text": [plain(label) for label in mark.labels],
        "meta": {"keys": mark.keys},
        "mode": "markers",
        "marker": {
            "color": placed.style.colour,
            "symbol": placed.style.symbol,
            "size": placed.diameters,
            "opacity": placed.opacity,
            "line": {"width": 0},
        },
        "cliponaxis": False,
    } | _hover(mark, *lines)


def _bars(placed: Placed) -> Json:
    marker = {"color": placed.style.colour, "opacity": placed.opacity}
    return {"type": "bar", "marker": marker} | _hover(placed.mark, "%{y:,} near %{x:.4~g}")


def _intervals(placed: Placed, figure: Figure) -> Json:
    mark, (colour, symbol, dash) = placed.mark, placed.style
    along, across = ("x", "y") if figure.y.categories else ("y", "x")
    categories = getattr(mark, across) if getattr(figure, across).categories else []
    above, below = (
        [
            None if None in pair else abs(pair[0] - pair[1])
            for pair in zip(ends, getattr(mark, along), strict=True)
        ]
        for ends in (mark.high, mark.low)
    )
    bars = {"array": above, "arrayminus": below, "color": colour, "thickness": 1.6, "width": 4}
    if placed.crowded:
        bars |= {"thickness": 0.8, "width": 0}
    estimate = f"%{{{along}:.3~g}} (%{{customdata[0]:.3~g}} to %{{customdata[1]:.3~g}})"
    return {
        f"error_{along}": bars,
        "customdata": list(zip(mark.low, mark.high, strict=True)),
        "text": [plain(label) for label in categories or mark.labels],
        "mode": "lines+markers" if mark.joined else "markers",
        "line": {"color": colour, "dash": dash, "width": 1},
        "marker": {"color": colour, "symbol": symbol, "size": 4 if placed.crowded else 9},
    } | _hover(mark, *["%{text}"] * bool(categories), estimate)
