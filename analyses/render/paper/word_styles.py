"""An empty Word document with a report's page and styles, which its owner can then restyle."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from analyses.render.paper.panels import PADDING, SIZES

SERIF, MONOSPACED = "Times New Roman", "Consolas"
TWIPS = 20  # in a point
INDENT = 18
TABLE_STYLE = "ReportTable"
W = nsdecls("w")

# The size of type and the space before and after, in points, then anything else about the font.
STYLES: dict[str, tuple[int, int, int, dict[str, Any]]] = {
    "Normal": (11, 0, 8, {}),
    "Title": (19, 0, 6, {"bold": True}),
    "Subtitle": (11, 0, 14, {}),
    "Heading 1": (14, 16, 6, {"bold": True}),
    "Heading 2": (12, 12, 4, {"bold": True}),
    "Heading 3": (11, 10, 4, {"bold": True, "italic": True}),
    "Caption": (10, 4, 14, {}),
    "Table Caption": (10, 14, 4, {}),
    "Table Note": (9, 4, 14, {}),
    "Figure": (11, 12, 0, {}),
    "List Paragraph": (11, 0, 4, {}),
    "Quote": (11, 0, 8, {"italic": True}),
    "Source Code": (9, 0, 8, {"name": MONOSPACED}),
    "Caution": (11, 0, 8, {}),
    "Bibliography": (10, 0, 4, {}),
    "Small Print": (9, 0, 8, {}),
    "Rule": (4, 0, 8, {}),
    **{f"Table Text {size}": (size, 1, 1, {}) for size in SIZES},
}
BORDERS = {"Caution": '<w:left w:val="single" w:sz="12" w:space="8"/>'}
BORDERS["Rule"] = '<w:bottom w:val="single" w:sz="4"/>'


def blank_document(title: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments, about.last_modified_by = title[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    for mode in document.settings.element.xpath(".//*[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # or Word opens it in compatibility mode
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    page.top_margin = page.bottom_margin = Mm(22)
    _add_styles(document)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    add_field(footer, "PAGE", "1")
    return document


def add_field(paragraph: Paragraph, instruction: str, value: str, bold: bool = False) -> None:
    """A number that Word keeps up to date."""
    run = paragraph.add_run(value)
    run.bold = bold
    field = parse_xml(f'<w:fldSimple {W} w:instr=" {instruction} "/>')
    field.append(run.element)
    paragraph._p.append(field)


def _add_styles(document: Document) -> None:
    styles = document.styles
    for name, (size, before, after, font) in STYLES.items():
        if name in styles:
            style = styles[name]
            for theme in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
                theme.getparent().remove(theme)
        else:
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style = styles["Caption" if name == "Table Caption" else "Normal"]
        if name in BORDERS:
            borders = parse_xml(f"<w:pBdr {W}>{BORDERS[name]}</w:pBdr>")
            style.element.get_or_add_pPr().append(borders)
        for key, value in {"name": SERIF, "size": Pt(size), **font}.items():
            setattr(style.font, key, value)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.15 if size > 10 else 1
    styles["Subtitle"].font.color.rgb = RGBColor(80, 80, 80)
    styles["Table Caption"].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.keep_together = True
    styles["Figure"].paragraph_format.keep_with_next = True
    styles["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Figure"].paragraph_format.line_spacing = 1
    for name in ("Quote", "Source Code", "Bibliography"):
        styles[name].paragraph_format.left_indent = Pt(INDENT)
    styles["Bibliography"].paragraph_format.first_line_indent = Pt(-INDENT)
    styles.element.append(parse_xml(_table_style()))


def _table_style() -> str:
    """Three horizontal rules and no others, as journals set tables."""
    margin = f'w:w="{PADDING * TWIPS}" w:type="dxa"'
    return f"""
        <w:style {W} w:type="table" w:customStyle="1" w:styleId="{TABLE_STYLE}">
          <w:name w:val="Report Table"/>
          <w:basedOn w:val="TableNormal"/>
          <w:tblPr>
            <w:tblBorders>
              <w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/>
            </w:tblBorders>
            <w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar>
          </w:tblPr>
          <w:tblStylePr w:type="firstRow">
            <w:rPr><w:b/></w:rPr>
            <w:tcPr>
              <w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>
              <w:vAlign w:val="bottom"/>
            </w:tcPr>
          </w:tblStylePr>
        </w:style>"""
