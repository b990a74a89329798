"""A Paper as a Word document, with real styles, tables and caption numbers."""

import io
from xml.sax.saxutils import escape

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from analyses.render.figures import picture
from analyses.render.paper.panels import Panel, panels
from analyses.render.paper.parts import (
    Caption,
    Heading,
    Illustration,
    Paper,
    Paragraph,
    Span,
    Style,
    Tabulation,
)
from analyses.render.paper.word_styles import (
    INDENT,
    MONOSPACED,
    TABLE_STYLE,
    TWIPS,
    W,
    add_field,
    blank_document,
)

TALLEST_FIGURE = Mm(215)
LONG_CELL = 1000  # characters; Word would cut off a row that could neither fit nor be split
STYLE_NAMES: dict[Style, str] = {
    "body": "Normal",
    "item": "List Paragraph",
    "quote": "Quote",
    "code": "Source Code",
    "caution": "Caution",
    "reference": "Bibliography",
    "small": "Small Print",
    "rule": "Rule",
}


def write(paper: Paper) -> bytes:
    document = blank_document(paper.title)
    document.add_paragraph(paper.title, "Title")
    if paper.byline:
        document.add_paragraph(paper.byline, "Subtitle")
    for part in paper.parts:
        match part:
            case Heading():
                heading = document.add_heading(level=part.level)
                heading.paragraph_format.page_break_before = part.new_page or None
                _add_spans(heading, part.spans)
            case Paragraph():
                _add_paragraph(document, part)
            case Tabulation():
                _add_table(document, part)
            case Illustration():
                _add_figure(document, part)
    document.save(out := io.BytesIO())
    return out.getvalue()


def _add_paragraph(document: Document, part: Paragraph) -> None:
    paragraph = document.add_paragraph(style=STYLE_NAMES[part.style])
    if part.style == "item":
        paragraph.paragraph_format.left_indent = Pt(INDENT * part.depth)
    if part.marker:
        paragraph.paragraph_format.first_line_indent = Pt(-INDENT)
        paragraph.add_run(f"{part.marker}\t")
    _add_spans(paragraph, part.spans)


def _add_spans(paragraph: WordParagraph, spans: list[Span]) -> None:
    for span in spans:
        run = paragraph.add_run(span.text)
        run.bold, run.italic = span.bold or None, span.italic or None
        if span.code:
            run.font.name = MONOSPACED
        if span.link:
            run.underline = True
            key = paragraph.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            link = parse_xml(f'<w:hyperlink {nsdecls("w", "r")} r:id="{key}"/>')
            link.append(run.element)
            paragraph._p.append(link)


def _add_caption(document: Document, caption: Caption, style: str, text: str) -> None:
    """The number is a field, so that Word can refer to it and renumber it."""
    paragraph = document.add_paragraph(style=style)
    paragraph.add_run(f"{caption.word} {caption.series}").bold = True
    counter = "_".join(filter(None, [caption.word, caption.series]))
    add_field(paragraph, rf"SEQ {counter} \* ARABIC", str(caption.number), bold=True)
    paragraph.add_run(".").bold = True
    paragraph.add_run(f" {text}".rstrip())


def _add_figure(document: Document, part: Illustration) -> None:
    image = io.BytesIO(picture(part.figure, ".png", part.look))
    shape = document.add_paragraph(style="Figure").add_run().add_picture(image)
    if shape.height > TALLEST_FIGURE:
        shape.width = Mm(shape.width.mm * TALLEST_FIGURE / shape.height)
        shape.height = TALLEST_FIGURE
    shape._inline.docPr.set("descr", part.alt)
    _add_caption(document, part.caption, "Caption", f"{part.caption.title} {part.caption.notes}")


def _add_table(document: Document, part: Tabulation) -> None:
    caption = part.caption
    for position, panel in enumerate(panels(part.cells)):
        if position:
            continued = document.add_paragraph(style="Table Caption")
            if caption:
                continued.add_run(f"{caption.label}.").bold = True
                continued.add_run(" Continued.")
        elif caption:
            _add_caption(document, caption, "Table Caption", caption.title)
        document.element.body.sectPr.addprevious(parse_xml(_table(panel)))
    # Even if it is empty: Word joins tables that have nothing between them.
    document.add_paragraph(caption.notes if caption else "", "Table Note")


def _table(panel: Panel) -> str:
    """Written as XML, since python-docx takes a millisecond for each cell."""
    widths = [round(width * TWIPS) for width in panel.widths]
    sides = [
        '<w:jc w:val="right"/>' if numeric else f'<w:ind w:left="{round(indent * TWIPS)}"/>'
        for numeric, indent in zip(panel.numeric, panel.indents, strict=True)
    ]

    def row(texts: list[str], is_header: bool) -> str:
        keep = "<w:keepNext/>" * (is_header or panel.unbroken)
        cells = (
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr><w:p><w:pPr>'
            f'<w:pStyle w:val="TableText{panel.size}"/>{keep}'
            f"{side}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p></w:tc>"
            for text, width, side in zip(texts, widths, sides, strict=True)
        )
        repeated = "<w:tblHeader/>" * is_header
        whole = "<w:cantSplit/>" * (max(map(len, texts)) < LONG_CELL)
        return f"<w:tr><w:trPr>{whole}{repeated}</w:trPr>{''.join(cells)}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rows = row(panel.header, True) + "".join(row(texts, False) for texts in panel.rows)
    return (
        f'<w:tbl {W}><w:tblPr><w:tblStyle w:val="{TABLE_STYLE}"/>'
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        '<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    )
