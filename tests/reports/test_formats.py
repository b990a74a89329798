"""Word, PDF and HTML say the same, and users' text stays text in each."""

import io
import random
import re

import docx
import lxml.html
import openpyxl
import pandas as pd
import pytest
from django.urls import reverse
from pypdf import PdfReader

from analyses.render.paper import WRITERS
from analyses.render.paper.markdown import read_markdown, write_markdown
from analyses.render.paper.panels import PAGE_WIDTH, panels
from analyses.render.paper.parts import Cells, Heading, Paper, Paragraph, Tabulation
from tests.helpers import TABLES
from tests.reports.helpers import (
    exported,
    html_tables,
    quote,
    squeezed,
    text_of,
    word_tables,
    write,
)

SUFFIXES = ("html", "docx", "pdf")
NAME = "<b>é\"' $x$ #let *a* &amp;"
LEVELS = {"dark": "=1+1", "full": "`Тень` \\u{41}\n]#pagebreak()[", "shade": "{=A1}\x0b</w:t>"}


def written(*parts):
    paper = Paper(title="A title", parts=list(parts))
    return {suffix: WRITERS[f".{suffix}"](paper) for suffix in SUFFIXES}


def test_one_click_gives_the_cells_of_the_workbench_in_every_format(owner, start):
    run = start("trays.csv", "cbind(sprouted, failed) ~ light")
    files = {s: owner.get(reverse("export", args=[run.pk, s])).content for s in SUFFIXES}
    tables, in_word = html_tables(files["html"]), word_tables(files["docx"])
    assert len(tables) > 10
    on_screen = owner.get(reverse("workbench", args=[run.pk, "summary"])).content
    coefficients = html_tables(on_screen)[0]
    assert [[cell.strip() for cell in row] for row in coefficients] == tables[0]

    def columns(each):
        return {column for table in each for column in zip(*table, strict=True)}

    assert columns(in_word) == columns(tables)  # a wide table is cut between its columns
    in_pdf = text_of(files["pdf"], "pdf")
    assert [row for table in in_word for row in table if squeezed(*row) not in in_pdf] == []

    captions = lxml.html.fromstring(files["html"]).xpath("//figcaption/strong/text()")
    for prefix in ("Table ", "Figure ", "Table S", "Figure S"):
        numbers = [int(c[len(prefix) : -1]) for c in captions if re.fullmatch(prefix + r"\d+\.", c)]
        assert numbers == list(range(1, max(numbers) + 1))
    for suffix, raw in files.items():
        in_order = ".*".join(
            re.escape(squeezed(text)) for text in ["Methods", "Results", *captions]
        )
        assert re.search(in_order.replace(".*", ".*?"), text_of(raw, suffix))

    word = docx.Document(io.BytesIO(files["docx"]))
    assert len(word.inline_shapes) == sum(caption.startswith("Figure") for caption in captions)
    headings = [p.text for p in word.paragraphs if p.style.name == "Heading 1"]
    assert headings == ["Methods", "Results", "References", "Tables and figures", "Supplement"]


def test_users_text_stays_text_in_every_file(owner, start, report):
    table = pd.read_csv(TABLES / "trays.csv").replace(LEVELS).rename(columns={"light": NAME})
    run = start(table.to_csv(index=False), f"cbind(sprouted, failed) ~ `{NAME}`")
    quote(owner, report, run, "effects:probabilities", "effects:probability_plot", "draft:results")
    typed = '<script>alert(1)</script> #image("x") $a^2$ ![a](/etc/hostname) [b](javascript:c)'
    write(owner, report, typed)
    owner.post(reverse("retitle_report", args=[report.pk]), {"title": f"../{NAME}", "revision": 0})
    levels = LEVELS.values()
    for suffix in SUFFIXES:
        text = text_of(exported(owner, report, suffix), suffix)
        for words in (f"../{NAME}", typed.split("!")[0], "[b](javascript:c)", *levels):
            assert squeezed(words) in text, (suffix, words)
    page = lxml.html.fromstring(owner.get(report.get_absolute_url()).content)
    assert not page.xpath("//*[@class='paper']//*[self::script or self::b or self::a]")
    response = owner.get(reverse("export_report", args=[report.pk, "html"]))
    assert re.fullmatch(r"[^/<>]+\.html", response.headers["Content-Disposition"])

    raw = owner.get(
        reverse("block_file", args=[run.pk, "effects", "probabilities", "xlsx"])
    ).content
    _, *rows = openpyxl.load_workbook(io.BytesIO(raw))["Numbers"].rows
    assert {row[0].data_type for row in rows} == {"s"}
    assert "=1+1" in [row[0].value for row in rows]
    totals = table.groupby(NAME)[["sprouted", "sown"]].sum()
    assert sorted(row[1].value for row in rows) == pytest.approx(
        sorted(totals.sprouted / totals.sown)
    )


def test_markdown_becomes_each_format_s_own_headings_stresses_and_links():
    text = "## Sites\n\n*Homarus* **was** [here](https://example.org/?a&b)\n\n3. one\n   - two\n\n"
    files = written(
        *read_markdown(text + "> q\n\n---\n\n    code\n\n|a|b|\n|-|-:|\n|c|1|\n\n#\n\n-")
    )
    page = lxml.html.fromstring(files["html"])
    found = [page.xpath(f"string(//main//{tag})") for tag in ("h3", "em", "strong", "a/@href")]
    assert found == ["Sites", "Homarus", "was", "https://example.org/?a&b"]
    _, heading, body, *_ = docx.Document(io.BytesIO(files["docx"])).paragraphs
    assert heading.style.name == "Heading 2"
    assert [run.text for run in body.runs if run.italic or run.bold] == ["Homarus", "was"]
    assert body.hyperlinks[0].address == found[-1]
    assert PdfReader(io.BytesIO(files["pdf"])).outline[0].title == "Sites"
    for suffix, raw in files.items():
        assert "SitesHomaruswashere3.one•twoqcodeabc1" in text_of(raw, suffix)


def test_quoted_words_survive_being_offered_as_markdown():
    draw = random.Random(1)
    pieces = [*"\\`*_[]()<>&#|-+=~!:. ", "a", "1", "é", "&amp;", "<http://a.b>", "1. ", "---"]
    for _ in range(1000):
        text = " ".join("".join(draw.choices(pieces, k=draw.randint(1, 9))).split()) or "a"
        parts = read_markdown(write_markdown([Heading.of(text), Paragraph.of(text)]))
        assert ["".join(span.text for span in part.spans) for part in parts] == [text, text]


def test_any_table_is_cut_to_fit_the_page_and_loses_no_column():
    draw = random.Random(2)
    for _ in range(200):
        numeric = [draw.random() < 0.7 for _ in range(draw.randint(1, 30))]
        header = [f"{i} {'W' * draw.randint(0, 50)}" for i in range(len(numeric))]
        rows = [["9" * draw.randint(1, 9 if is_number else 200) for is_number in numeric]]
        cut = panels(Cells(header=header, rows=rows, numeric=numeric))
        assert all(sum(panel.widths) <= PAGE_WIDTH + 1e-6 for panel in cut)
        assert {panel.header[0] for panel in cut} == {header[0].strip()}
        kept = {pair for panel in cut for pair in zip(panel.header, *panel.rows, strict=True)}
        assert kept == set(zip(map(str.strip, header), *rows, strict=True))


def test_a_long_table_repeats_its_header_on_every_page():
    rows = [[f"site{i}", f"{i}.5"] for i in range(150)]
    files = written(
        Tabulation(cells=Cells(header=["Place", "p"], rows=rows, numeric=[False, True]))
    )
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(files["pdf"])).pages]
    assert len(pages) > 2
    assert all("Place" in page for page in pages)
    assert docx.Document(io.BytesIO(files["docx"])).element.xpath("//w:tr[1]//w:tblHeader")
