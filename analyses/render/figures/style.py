import html
import textwrap
from typing import Any, NamedTuple

from logitcore.document import Mark

Json = dict[str, Any]

# Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
INK, GUIDE, GRID = "#1f2933", "#7b8794", "#eef1f4"
LEGEND_WIDTH = 26  # characters


class Style(NamedTuple):
    colour: str
    symbol: str
    dash: str


def style_of(mark: Mark) -> Style:
    if mark.guide:
        return Style(GUIDE, SYMBOLS[0], "dash")
    # Once the colours run out, the shapes shift, so that no two series look alike.
    shape = mark.shape + mark.colour // len(COLOURS)
    colour = COLOURS[mark.colour % len(COLOURS)]
    return Style(colour, SYMBOLS[shape % len(SYMBOLS)], DASHES[shape % len(DASHES)])


def plain(text: str, width: int = 0) -> str:
    """Users' text stays text: Plotly would read tags in it, and `%{…}` in a hover template."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(html.escape(line, quote=False).replace("%", "&#37;") for line in lines)
