"""Random tables in random dialects read back as written, and nothing crashes the reader."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from logitcore.errors import Refusal
from tests.data.helpers import read, values, workbook

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

NAMES = ["y", "site", "Body mass (g)", "höhe", "n.eggs", "cover, %", "depth; m", "UV level"]
LEVELS = ["bog", "wet heath", "forêt", "None", "A1", "<5ft", "oak, ash", 'the "Moss"', "a;b"]
CELLS = [
    st.integers(-5000, 5000).map(float),
    st.integers(-(10**7), 10**7).map(lambda hundredths: hundredths / 100),
    st.sampled_from(LEVELS),
]


@st.composite
def tables(draw):
    """The first column is complete and numeric, as an outcome is."""
    first, *others = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    height = draw(st.integers(2, 12))
    table = {first: draw(st.lists(CELLS[0], min_size=height, max_size=height))}
    for name in others:
        cells = draw(st.sampled_from(CELLS)) | st.none()
        table[name] = draw(st.lists(cells, min_size=height, max_size=height))
    return table


def spelt(cell, decimal, thousands, blank):
    if not isinstance(cell, float):
        return cell or blank
    text = f"{cell:,.2f}" if thousands or not cell.is_integer() else f"{cell:.0f}"
    return text.translate({ord(","): thousands, ord("."): decimal})


@seeded
@given(tables(), st.data())
def test_text_files_read_back(table, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    separator = pick(",", ";", "\t", "|", " ")
    marks = pick((".", ""), (",", ""), (".", ","), (",", "."), (",", "\u00a0"))
    blank = "NA" if separator == " " else pick("", "NA", "n/a", "#N/A")
    trailing = [] if separator == " " else pick([], [""])
    above = pick([], ["Nest survey"], ["# by Ann, Bo; Cy", ""])
    line_end = pick("\n", "\r\n", "\r")
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    if separator == " " and above == ["Nest survey"]:
        above = ["# Nest survey"]
    if separator == " " and any("a;b" in cells for cells in table.values()):
        quoting = csv.QUOTE_ALL  # or it could be a title above semicolons
    file = io.StringIO(newline="")
    file.writelines(line + line_end for line in above)
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerow([*table, *trailing])
    for row in zip(*table.values(), strict=True):
        writer.writerow([spelt(cell, *marks, blank) for cell in row] + trailing)
    found = read(file.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    assert values(found) == table
    assert found.rows[0] == len(above) + 2


@settings(seeded, max_examples=30)
@given(tables(), st.integers(0, 3), st.integers(0, 3))
def test_workbooks_read_back(table, down, across):
    rows = [[None] * across + list(row) for row in [table, *zip(*table.values(), strict=True)]]
    found = read(workbook(s=[[]] * down + rows))
    assert values(found) == table
    assert found.rows[0] == down + 2


PIECES = [*',,,;\t "\n\n\n\r#.-%:', "1", "0,5", "1.234", "1,234", "NA", "a", "Bog", "é", "Total"]
BOOK = workbook(s=[["y", "x"], [1, 0.5], [0, 2]])
ANY_BYTES = st.one_of(
    st.binary(),
    st.lists(st.sampled_from(PIECES), min_size=8, max_size=60).map(lambda p: "".join(p).encode()),
    st.builds(
        lambda i, b: BOOK[:i] + b + BOOK[i + len(b) :], st.integers(0, len(BOOK)), st.binary()
    ),
)


@settings(seeded, max_examples=400)
@given(ANY_BYTES)
def test_any_bytes_give_a_table_or_a_refusal(raw):
    try:
        table = read(raw)
    except Refusal as refused:
        assert refused.control == "file"
    else:
        assert {len(column.text) for column in table.columns.values()} == {len(table.rows)}
