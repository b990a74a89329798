"""Marks as Plotly traces. Categories are drawn at numbered positions, so that series can stand
side by side and levels such as 1, 2 and 10 stay categories."""

import math
from collections.abc import Iterator

from analyses.render.figures.style import LEGEND_WIDTH, Json, plain, style_of
from logitcore.document import Figure, Mark

SMALLEST_POINT, USUAL_POINT, LARGEST_POINT = 4, 7, 22
DODGE_WIDTH = 0.5
CROWDED = 60  # intervals in one series
GOLDEN = 0.618  # multiples of it spread evenly, which jitters points without randomness
UNDERNEATH = {"band": -3, "strands": -2, "points": -1}  # drawn first, and left out of the legend


def traces(figure: Figure) -> Iterator[Json]:
    drawn = [mark for mark in figure.marks if mark.kind != "rule"]
    series = list(dict.fromkeys(mark.series for mark in drawn))
    sizes = [size for mark in drawn for size in mark.size]
    in_legend = {""}
    for mark in sorted(drawn, key=lambda mark: UNDERNEATH.get(mark.kind, 0)):
        match mark.kind:
            case "band":
                trace = _band(mark, len(series))
            case "line" | "strands":
                trace = _line(mark)
            case "points":
                trace = _points(mark, figure, sizes)
            case "bars":
                trace = _bars(mark)
            case _:
                shift = ((series.index(mark.series) + 0.5) / len(series) - 0.5) * DODGE_WIDTH
                trace = _intervals(mark, figure, shift)
        listed = mark.series not in in_legend and mark.kind not in UNDERNEATH
        if listed:
            in_legend.add(mark.series)
        name = plain(mark.series, LEGEND_WIDTH)
        yield {"type": "scatter", "name": name, "legendgroup": name, "showlegend": listed} | trace


def _hover(mark: Mark, *lines: str) -> Json:
    if mark.guide:
        return {"hoverinfo": "skip"}
    title = "%{text}" if mark.labels else plain(": ".join(filter(None, [mark.series, mark.name])))
    return {"hovertemplate": "<br>".join([f"<b>{title}</b>", *lines]) + "<extra></extra>"}


def _band(mark: Mark, series: int) -> Json:
    known = [row for row in zip(mark.x, mark.low, mark.high, strict=True) if None not in row]
    return {
        "x": [row[0] for row in known + known[::-1]],
        "y": [row[1] for row in known] + [row[2] for row in known[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": style_of(mark).colour,
        "opacity": 0.18 if series < 4 else 0.09,
        "hoverinfo": "skip",
    }


def _line(mark: Mark) -> Json:
    colour, _, dash = style_of(mark)
    line = {"color": colour, "dash": dash, "width": 1.4 if mark.guide else 2.2}
    trace = {"x": mark.x, "y": mark.y, "mode": "lines", "line": line}
    if mark.kind == "strands":
        labels = [plain(label) for label in mark.labels]
        trace |= {"line": line | {"width": 0.8}, "opacity": 0.45, "text": labels}
    return trace | _hover(mark, "%{y:.3~f} at %{x:.5~g}")


def _diameters(sizes: list[float], among: list[float]) -> list[float] | float:
    """Area follows size. The more points there are, the smaller they all are."""
    if not sizes or min(among) == max(among):
        return USUAL_POINT if sizes else 1.5 * USUAL_POINT
    largest = max(among)
    growth = math.sqrt(largest / min(among)) if min(among) else math.inf
    widest = min(LARGEST_POINT, USUAL_POINT * growth, 10 + 60 / math.sqrt(len(among)))
    return [max(round(widest * math.sqrt(size / largest), 1), SMALLEST_POINT) for size in sizes]


def _points(mark: Mark, figure: Figure, sizes: list[float]) -> Json:
    colour, symbol, _ = style_of(mark)
    x, lines = mark.x, ["%{y:.3~f} at %{x:.5~g}"]
    if levels := figure.x.categories:
        place = {level: position for position, level in enumerate(levels)}
        x = [place[v] + (i * GOLDEN % 1 - 0.5) * DODGE_WIDTH for i, v in enumerate(mark.x)]
        lines = ["%{y:.3~f}"]
    if mark.size and figure.size_label:
        lines.append(f"{figure.size_label}: %{{customdata:,.7~r}}")
    return {
        "x": x,
        "y": mark.y,
        "customdata": [float(f"{size:.3g}") if size % 1 else size for size in mark.size],
        "text": [plain(label) for label in mark.labels],
        "meta": {"keys": mark.keys},
        "mode": "markers",
        "marker": {
            "color": colour,
            "symbol": symbol,
            "size": _diameters(mark.size, sizes),
            "opacity": 0.55 if mark.size else 1,
            "line": {"width": 0},
        },
        "cliponaxis": False,
    } | _hover(mark, *lines)


def _bars(mark: Mark) -> Json:
    marker = {"color": style_of(mark).colour, "opacity": 0.4}
    trace = {"type": "bar", "x": mark.x, "y": mark.y, "marker": marker}
    return trace | _hover(mark, "%{y:,} near %{x:.4~g}")


def _intervals(mark: Mark, figure: Figure, shift: float) -> Json:
    along, across = ("x", "y") if figure.y.categories else ("y", "x")
    values, places, categories = getattr(mark, along), getattr(mark, across), []
    if levels := getattr(figure, across).categories:
        categories = [plain(place) for place in places]
        places = [levels.index(place) + shift for place in places]
    colour, symbol, dash = style_of(mark)
    above, below = (
        [
            None if None in pair else abs(pair[0] - pair[1])
            for pair in zip(ends, values, strict=True)
        ]
        for ends in (mark.high, mark.low)
    )
    bars = {"array": above, "arrayminus": below, "color": colour, "thickness": 1.6, "width": 4}
    if crowded := len(values) > CROWDED:
        bars |= {"thickness": 0.8, "width": 0}
    estimate = f"%{{{along}:.3~g}} (%{{customdata[0]:.3~g}} to %{{customdata[1]:.3~g}})"
    return {
        along: values,
        across: places,
        f"error_{along}": bars,
        "customdata": list(zip(mark.low, mark.high, strict=True)),
        "text": categories or [plain(label) for label in mark.labels],
        "mode": "lines+markers" if mark.joined else "markers",
        "line": {"color": colour, "dash": dash, "width": 1},
        "marker": {"color": colour, "symbol": symbol, "size": 4 if crowded else 9},
    } | _hover(mark, *["%{text}"] * bool(categories), estimate)
