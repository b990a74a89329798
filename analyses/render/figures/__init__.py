"""A Figure as Plotly's JSON. Plain dictionaries, since building Plotly's objects takes far longer
than the fit; a test has Plotly validate them."""

from analyses.render.figures.layout import layout
from analyses.render.figures.style import Json
from analyses.render.figures.traces import traces
from logitcore.document import Figure


def plotly_figure(figure: Figure) -> Json:
    return {"data": list(traces(figure)), "layout": layout(figure)}
