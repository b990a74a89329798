"""Figures for print."""

import io
import re

import lxml.etree
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from analyses.render.figures import picture, plotly_figure
from analyses.render.figures.look import Look
from analyses.render.figures.placing import placed_marks
from analyses.render.figures.printed import drawn
from logitcore.document import Axis, Figure, Mark
from tests.helpers import blocks_of

LONG = [f"Upper meadow of the northern valley, transect {i}" for i in range(30)]


@pytest.fixture(scope="module")
def curves():
    return blocks_of("trays.csv", "cbind(sprouted, failed) ~ light + warmth", "curves")["curves"]


def figure_of(marks, x=(), y=(), legend=""):
    axes = {"x": Axis(label="x " * 40, categories=x), "y": Axis(label="y", categories=y)}
    return Figure(id="f", title="F", alt="", marks=marks, legend=legend, **axes)


def intervals(**places):
    values = np.linspace(1, 2, len(next(iter(places.values()))))
    ends = {"x": values, "y": values, "low": values - 1, "high": values + 1}
    return Mark(kind="interval", name="Estimate", **ends | places)


@pytest.mark.parametrize(("width", "millimetres"), [("single", 85), ("double", 170)])
def test_each_format_is_as_wide_as_its_column(curves, width, millimetres):
    png, svg, pdf = (picture(curves, s, Look(width=width)) for s in (".png", ".svg", ".pdf"))
    image, points = Image.open(io.BytesIO(png)), pytest.approx(millimetres / 25.4 * 72)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.width == pytest.approx(millimetres / 25.4 * 300, abs=1)
    assert float(lxml.etree.fromstring(svg).get("width").removesuffix("pt")) == points
    assert float(PdfReader(io.BytesIO(pdf)).pages[0].mediabox.width) == points
    assert b"/Type3" not in pdf


def test_greyscale_has_no_colour_and_still_tells_forty_series_apart(curves):
    pixels = np.asarray(Image.open(io.BytesIO(picture(curves, ".png", Look(grey=True)))))
    assert (pixels[..., :3] == pixels[..., :1]).all()
    live = str(plotly_figure(curves, Look(grey=True)))
    assert all(c[:2] == c[2:4] == c[4:] for c in re.findall("#(\\w{6})", live))
    marks = [Mark(kind="line", name="", colour=i // 5, shape=i % 5) for i in range(40)]
    assert len({placed.style for placed in placed_marks(figure_of(marks), True)}) == 40


def test_labels_are_drawn_as_they_were_typed(curves):
    look = Look(title="$\\frac$ <b>", x_label="a & $b$", y_label="_Δ\x07é", legend='"Свет"')
    texts = set(lxml.etree.fromstring(picture(curves, ".svg", look)).itertext())
    assert texts >= {"$\\frac$ <b>", "a & $b$", "_Δ é", '"Свет"', "dark", "full", "shade"}


@pytest.mark.parametrize("width", ["single", "double"])
@pytest.mark.parametrize(
    "figure",
    [
        figure_of([intervals(y=LONG)], y=LONG),
        figure_of([intervals(x=LONG)], x=LONG),
        figure_of(
            [Mark(kind="line", name="", series=s, x=[0, 1], y=[0, 1]) for s in LONG], legend="l"
        ),
        figure_of([]),
    ],
    ids=["rows", "columns", "series", "empty"],
)
def test_thirty_long_labels_stay_on_the_sheet_and_off_each_other(figure, width):
    with drawn(figure, Look(width=width, title="A long title " * 9)) as sheet:
        sheet.draw_without_rendering()
        (axes,) = sheet.axes
        texts = [axes.xaxis.label, axes.yaxis.label, *sheet.legends, *sheet.texts]
        texts += axes.get_xticklabels() * bool(figure.x.categories)
        texts += axes.get_yticklabels() * bool(figure.y.categories)
        boxes = [text.get_window_extent() for text in texts]
    for position, box in enumerate(boxes):
        assert sheet.bbox.contains(*box.min) and sheet.bbox.contains(*box.max)
        assert not box.padded(-0.5).count_overlaps(boxes[:position])


def test_print_and_screen_put_the_same_points_in_the_same_places():
    figure = figure_of([intervals(y=["2", "10", "1"])], y=["1", "2", "10"])
    with drawn(figure, Look()) as sheet:
        (axes,), live = sheet.axes, plotly_figure(figure)
    assert axes.lines[0].get_xydata().tolist() == [[1, 1], [1.5, 2], [2, 0]]
    assert [live["data"][0]["x"], live["data"][0]["y"]] == [[1, 1.5, 2], [1, 2, 0]]
    assert axes.collections[0].get_segments()[0].tolist() == [[0, 1], [2, 1]]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1", "2", "10"]
    assert list(axes.get_ylim()) == live["layout"]["yaxis"]["range"]
