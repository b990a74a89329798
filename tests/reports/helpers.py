"""Reading back what was written, each format with a reader that is not our own."""

import io

import docx
import lxml.html
from django.urls import reverse
from pypdf import PdfReader


def quote(person, report, run, *blocks, **more):
    asked = {"report": report.pk, "block": blocks, **more}
    return person.post(reverse("quote", args=[run.pk]), asked)


def write(person, report, text, before=""):
    asked = {"text": text, "revision": 0, "before": before}
    assert person.post(reverse("new_text", args=[report.pk]), asked).status_code == 200
    return report.items.get(text=text)


def exported(person, report, suffix):
    response = person.get(reverse("export_report", args=[report.pk, suffix]))
    assert response.status_code == 200
    return response.content


def html_tables(raw):
    return [
        [[cell.text_content() for cell in row] for row in table.iter("tr")]
        for table in lxml.html.fromstring(raw).iter("table")
    ]


def word_tables(raw):
    return [
        [
            ["".join(t.text or "" for t in cell.xpath(".//w:t")) for cell in row.tc_lst]
            for row in rows
        ]
        for rows in (table._tbl.tr_lst for table in docx.Document(io.BytesIO(raw)).tables)
    ]


def text_of(raw, suffix):
    """With no spaces, since each format breaks its lines in its own places."""
    if suffix == "pdf":
        parts = [page.extract_text() for page in PdfReader(io.BytesIO(raw)).pages]
    elif suffix == "docx":
        parts = docx.Document(io.BytesIO(raw)).element.xpath("//w:t/text()")
    else:
        parts = lxml.html.fromstring(raw).xpath("//main//text()")
    return squeezed(*parts)


def squeezed(*texts):
    return "".join("".join(texts).split())
