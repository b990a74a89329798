import datetime
import io
import zipfile

import pytest

from logitcore.data import limits
from tests.data.helpers import noted, read, refusal, texts, values, workbook

NESTS = [["y", "x"], [1, 0.5], [0, 3.0]]


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def test_the_default_sheet_is_the_first_visible_one_with_a_table():
    notes = [["Read me"], ["Collected in May"], ["By Ann"]]
    eggs = [["n", "site"], [4, "Hoy"]]
    raw = workbook(hidden=["old"], about=notes, blank=[], old=eggs, nests=NESTS, eggs=eggs)
    table = read(raw)
    assert (table.sheet, table.sheets) == ("nests", ("nests", "eggs", "old"))
    assert values(read(raw, "eggs")) == {"n": [4], "site": ["Hoy"]}
    assert "“nests”, “eggs” and “old”" in refusal(raw, "chicks")
    assert "no rows" in refusal(raw, "blank")


def test_an_offset_table_keeps_the_sheets_row_numbers():
    table = read(workbook(s=[[], ["Nests"], [], *([None, None, *row] for row in NESTS)]))
    assert values(table) == {"y": [1, 0], "x": [0.5, 3]}
    assert table.rows.tolist() == [5, 6]


def test_cells_are_spelt_as_the_spreadsheet_shows_them():
    rows = [[3.0, True, datetime.datetime(2024, 5, 1), "#DIV/0!"], [0.1 + 0.2, False, None, 2]]
    table = read(workbook(s=[["x", "seen", "day", "ratio"], *rows]))
    assert [texts(column) for column in table.columns.values()] == [
        ["3", "0.3"],
        ["TRUE", "FALSE"],
        ["2024-05-01", None],
        [None, "2"],
    ]
    assert noted(table, "#DIV/0!")


def test_merged_cells():
    rows = [
        ["site", "Seeds", None],
        [None, "sown", "grown"],
        ["Hoy", 9, 3],
        [None, 8, 2],
        ["Yell", 7, 1],
    ]
    table = read(workbook(s=rows, merges=["A1:A2", "B1:C1", "A3:A4"]))
    assert values(table) == {
        "site": ["Hoy", "Hoy", "Yell"],
        "Seeds sown": [9, 8, 7],
        "Seeds grown": [3, 2, 1],
    }


def test_typed_commas_never_turn_true_numbers_into_thousands():
    rows = [["a", "b", "c"], ["0,5", 1.234, "1.514"], ["1,5", "2,5", "692"]]
    assert values(read(workbook(s=rows))) == {"a": [0.5, 1.5], "b": [1.234, 2.5], "c": [1514, 692]}


def test_open_document():
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        "<table:table-row>"
        + "".join((word if isinstance(cell, str) else number).format(cell) for cell in row)
        + "</table:table-row>"
        for row in NESTS
    )
    content = f'<office:spreadsheet><table:table table:name="s">{rows}</table:table>'
    members = {
        "mimetype": kind,
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": content + "</office:spreadsheet>",
    }
    assert values(read(archive(members))) == {"y": [1, 0], "x": [0.5, 3]}


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (workbook(s=NESTS)[:900], "damaged"),
        (workbook(s=NESTS[:1]), "No sheet"),
        (archive({"nests.csv": "y,x\n1,2\n"}), "zip archive"),
        (archive({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (workbook(s=[*NESTS, *[[]] * 9000, {"XFD": 1}]), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(raw, cause):
    assert cause in refusal(raw)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks" in refusal(workbook(s=NESTS))
