"""A Figure for the screen, by Plotly, and for print, by matplotlib."""

from analyses.render.figures.layout import layout
from analyses.render.figures.look import AS_IT_IS, Look
from analyses.render.figures.traces import Json, traces
from analyses.render.figures.turning import turned_if_crowded
from logitcore.document import Figure

PICTURES = (".png", ".svg", ".pdf")


def plotly_figure(figure: Figure, look: Look = AS_IT_IS) -> Json:
    """Plain dictionaries, since building Plotly's objects takes far longer than the fit; a test
    has Plotly validate them."""
    figure = turned_if_crowded(look.relabelled(figure))
    return {"data": list(traces(figure, look.grey)), "layout": layout(figure, look.grey)}


def picture(figure: Figure, suffix: str, look: Look = AS_IT_IS) -> bytes:
    from analyses.render.figures.printed import printed  # matplotlib is slow to import

    return printed(look.relabelled(figure), suffix, look)
