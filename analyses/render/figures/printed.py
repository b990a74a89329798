"""A Figure at a journal's column width. Lengths are in points.

The width is exact, and the height is whatever the labels and the legend need.
"""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Edge
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Sheet
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter

from analyses.render.figures.artists import draw_marks
from analyses.render.figures.fonts import PREFERRED, families_for
from analyses.render.figures.look import MILLIMETRES, Look
from analyses.render.figures.scales import Scale, scales
from analyses.render.figures.style import GRID, INK
from analyses.render.lettering import ems, wrapped
from logitcore.document import Axis, Figure

INCH, DPI = 72, 300
TEXT, LABEL, LINE, PAD = 8, 9, 10, 4
PLOT_HEIGHTS = {"single": 150, "double": 210}
MAX_PLOT_HEIGHT = 560
SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # or a $ in a name would start a formula
    "text.hinting": "no_hinting",  # so that text is as wide at any resolution
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "logitweb",
    "pdf.fonttype": 42,  # journals turn down Type 3 fonts
    "font.sans-serif": PREFERRED,
    "font.size": TEXT,
    "axes.labelsize": LABEL,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "legend.frameon": False,
    "legend.handlelength": 3,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    **dict.fromkeys(("xtick.major.width", "ytick.major.width"), 0.6),
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor"), INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), INK),
}
SAVING: dict[str, dict[str, Any]] = {
    ".png": {"dpi": DPI, "pil_kwargs": {"compress_level": 3}},
    ".svg": {"metadata": {"Date": None}},
    ".pdf": {"metadata": {"CreationDate": None}},
}

_one_at_a_time = threading.Lock()  # matplotlib's settings belong to the whole process


def printed(figure: Figure, suffix: str, look: Look) -> bytes:
    with drawn(figure, look) as sheet:
        sheet.savefig(out := io.BytesIO(), format=suffix[1:], **SAVING[suffix])
    return out.getvalue()


@contextmanager
def drawn(figure: Figure, look: Look) -> Iterator[Sheet]:
    texts = [look.title, figure.legend, figure.x.label, figure.y.label, "−"]
    texts += [*figure.x.categories, *figure.y.categories, *(mark.series for mark in figure.marks)]
    with _one_at_a_time, matplotlib.rc_context(SETTINGS):
        matplotlib.rcParams["font.family"] = [*families_for("".join(texts)), "sans-serif"]
        yield _sheet(figure, look)


def _sheet(figure: Figure, look: Look) -> Sheet:
    width = MILLIMETRES[look.width_of(figure)] / 25.4 * INCH
    height: float = PLOT_HEIGHTS[look.width_of(figure)]
    sheet = Sheet((width / INCH, height / INCH), dpi=INCH)
    FigureCanvasAgg(sheet)
    axes = sheet.add_axes((0.15, 0, 0.8, 1))
    for edge, axis in (("xscale", figure.x), ("yscale", figure.y)):
        axes.set(**{edge: "log" if axis.scale == "log" else "linear"})
    entries = draw_marks(axes, figure, look.grey)
    legend, beside = _legend(sheet, figure, entries, width, height)
    room = width - (legend.get_window_extent().width + 2 * PAD if legend and beside else 0)

    across, up = scales(figure)
    _scale(axes, "x", figure.x, across, 5 if room < 300 else 8)
    _scale(axes, "y", figure.y, up, 6)
    if figure.y.categories:
        height = _label_rows(axes, up, 0.42 * room)
    if figure.x.categories:
        _label_columns(axes.xaxis, across, room - 45)
    axes.set_xlabel(wrapped(figure.x.label, 0.8 * room / LABEL))
    axes.set_ylabel(wrapped(figure.y.label, max(height, 80) / LABEL))
    _arrange(sheet, axes, legend, beside, wrapped(look.title, 0.9 * width / 10), room, height)
    return sheet


def _scale(axes: Axes, name: str, axis: Axis, scale: Scale, most_ticks: int) -> None:
    edge: Edge = getattr(axes, f"{name}axis")
    limits = scale.limits or getattr(axes, f"get_{name}lim")()
    edge.set_minor_locator(NullLocator())
    if not scale.ticks:
        edge.set_major_locator(MaxNLocator(most_ticks, steps=[1, 2, 5, 10]))
        edge.set_major_formatter(ScalarFormatter())
    elif not axis.categories:
        shown = [tick for tick in scale.ticks if limits[0] <= tick <= limits[1]]
        if len(shown) > most_ticks + 2:  # too many to read, so the powers of ten alone
            shown = [tick for tick in shown if f"{tick:e}".startswith("1")]
        edge.set_ticks(shown, [scale.ticks[tick] for tick in shown])
    axes.set(**{f"{name}lim": limits})
    if scale.grid:
        edge.grid(color=GRID, linewidth=0.5)


def _label_rows(axes: Axes, scale: Scale, room: float) -> float:
    """Gives the height that the rows need. Very many are set smaller, to stay on a page."""
    for size in (TEXT, 7, 6):
        labels = [wrapped(text, room / size) for text in scale.ticks.values()]
        lines = max(label.count("\n") + 1 for label in labels)
        height = len(labels) * (1.2 * size * lines + (9 if len(labels) < 12 else 1))
        if height <= MAX_PLOT_HEIGHT:
            break
    axes.set_yticks(list(scale.ticks), labels, size=size)
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)
    return max(height, 40)


def _label_columns(edge: Edge, scale: Scale, room: float) -> None:
    """Level if every word fits its column, and otherwise upright."""
    column = room / len(scale.ticks)
    texts = scale.ticks.values()
    fits = all(ems(word) * TEXT < column - 2 for text in texts for word in text.split())
    if fits and max(map(ems, texts)) * TEXT < 3 * column:
        edge.set_ticks(list(scale.ticks), [wrapped(text, (column - 2) / TEXT) for text in texts])
        return
    size = min(TEXT, max(column / 1.15, 4))
    length = max(10, max(map(ems, texts)) / max(int(column / size / 1.4), 1) + 1)
    labels = [wrapped(text, length) for text in texts]
    edge.set_ticks(list(scale.ticks), labels, size=size, rotation=90, multialignment="right")


def _legend(
    sheet: Sheet, figure: Figure, entries: list[tuple[str, Line2D]], width: float, height: float
) -> tuple[Legend | None, bool]:
    """Beside the plot if there is room for it there, and otherwise in columns below."""
    if not (figure.legend and entries):
        return None, False
    labels = [wrapped(text, 14) for text, _ in entries]
    lines = sum(label.count("\n") + 1.4 for label in labels)
    beside = width > 300 and (lines + 2) * LINE <= height
    column = TEXT * (max(ems(line) for label in labels for line in label.split("\n")) + 5)
    columns = 1 if beside else max(min(int(width / column), len(labels)), 1)
    if columns == 1 and not beside:
        labels = [wrapped(text, width / TEXT - 6) for text, _ in entries]
    legend = sheet.legend(
        [key for _, key in entries],
        labels,
        title=wrapped(figure.legend, 17 if beside else 0.9 * width / TEXT),
        loc="upper left",
        ncols=math.ceil(len(labels) / math.ceil(len(labels) / columns)),
        columnspacing=1.2,
        alignment="left",
    )
    return legend, beside


def _arrange(
    sheet: Sheet,
    axes: Axes,
    legend: Legend | None,
    beside: bool,
    title: str,
    room: float,
    height: float,
) -> None:
    """Measures the labels once, which takes a third of the time of matplotlib's own layout."""
    width = sheet.get_figwidth() * INCH
    inner = axes.get_window_extent().frozen()
    outer = axes.get_tightbbox(bbox_extra_artists=list(axes.texts), for_layout_only=True) or inner
    left, right = inner.x0 - outer.x0 + PAD, max(outer.x1 - inner.x1, 8) + PAD
    bottom, top = inner.y0 - outer.y0 + PAD, max(outer.y1 - inner.y1, 3) + PAD
    key = legend.get_window_extent().frozen() if legend else inner
    below = key.height + 2 * PAD if legend and not beside else 0
    heading = 13 * len(title.splitlines()) + PAD * bool(title)
    whole = below + bottom + height + top + heading

    sheet.set_figheight(whole / INCH)
    plot = (left / width, (below + bottom) / whole, (room - left - right) / width, height / whole)
    axes.set_position(plot)
    # Centred under a narrow plot, a long label would run off the sheet.
    overhang = axes.xaxis.label.get_window_extent().width / 2 - (room - left + right) / 2 + PAD
    axes.xaxis.label.set_x(0.5 - max(overhang, 0) / (room - left - right))
    if title:
        sheet.text(PAD / width, 1 - PAD / whole, title, size=10, weight="bold", va="top")
    if legend and beside:
        legend.set_bbox_to_anchor(((room + PAD) / width, (bottom + height) / whole))
    elif legend:
        legend.set_bbox_to_anchor(((width - key.width) / 2 / width, (below - PAD) / whole))
