"""Colours, symbols and dashes, under Plotly's names, for the screen and for print alike."""

from typing import NamedTuple

from logitcore.document import Figure, Mark

# Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREYS = ("#000000", "#666666", "#999999", "#333333", "#808080")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
INK, GUIDE, GRID = "#222222", "#858585", "#f0f0f0"


class Style(NamedTuple):
    colour: str
    symbol: str
    dash: str


def style_of(mark: Mark, figure: Figure, grey: bool) -> Style:
    if mark.guide:
        return Style(GUIDE, SYMBOLS[0], "dash")
    if mark.kind == "rule":
        return Style(INK if grey else COLOURS[1], SYMBOLS[0], "dash")
    if grey:
        # Shape must now tell apart what colour did. The three cycles first meet after 120 series.
        looks = sorted({(m.colour, m.shape) for m in figure.marks if not m.guide})
        shape = looks.index((mark.colour, mark.shape))
        colour = GREYS[shape % len(GREYS)]
    else:
        # Once the colours run out, the shapes shift, so that no two series look alike.
        shape = mark.shape + mark.colour // len(COLOURS)
        colour = COLOURS[mark.colour % len(COLOURS)]
    return Style(colour, SYMBOLS[shape % len(SYMBOLS)], DASHES[shape % len(DASHES)])
