"""Every decision of the reader can be overruled, and dates in any usual spelling."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logitcore.data.options import Reading
from logitcore.data.reading import read_table
from tests.data.helpers import read, values
from tests.data.test_cells import table_of


def after_pressing(text, caption):
    [decision] = [d for d in read(text).decisions if caption in d.choices]
    table = read_table(text.encode(), Reading().changed(decision.column, decision.choices[caption]))
    assert decision.text not in table.notes
    assert not any(column.doubt for column in table.columns.values())
    return values(table)


@pytest.mark.parametrize(
    ("cells", "caption", "expected"),
    [
        (["1,234", "2,500"], "It is 1234", [1234, 2500]),
        (["1,234", "2,500"], "It is 1.234", [1.234, 2.5]),
        (["1,234", "950"], "They are decimals", [1.234, 950]),
        (["45%", "7 %"], "Read 45% as 45", [45, 7]),
        (["1.5", "-999", "-9999.0", "2"], "Treat as missing", [1.5, None, None, 2]),
        (["1,5", "-999,0", "2"], "Treat as missing", [1.5, None, 2]),
        (["1.5", "-999", "2"], "It was measured", [1.5, -999, 2]),
        (["1"] * 9 + ["<0.5"], "Treat as missing", [1] * 9 + [None]),
        (["1"] * 9 + ["<0.5"], "It is a category", ["1"] * 9 + ["<0.5"]),
        (["0", "1", "2", "3+"], "It holds numbers", [0, 1, 2, None]),
        (["1.1", "1.10", "1.2"], "They are codes", ["1.1", "1.10", "1.2"]),
        (["EU", "NA", ""], "NA is a real code", ["EU", "NA", None]),
        (["bog", "?"], "Treat as missing", ["bog", None]),
        (["Hoy", "", "Yell", ""], "Fill them in", ["Hoy", "Hoy", "Yell", "Yell"]),
        (["Oak", "OAK", "Oak"], "Keep them apart", ["Oak", "OAK", "Oak"]),
        (["dark", "dark.", "ｄａｒｋ", "dark"], "They are the same", ["dark"] * 4),
        (["M", "m", "M", "F"], "They are the same", ["M", "M", "M", "F"]),
        (["01/02/2024", "03/02/2024"], "Day first", ["2024-02-01", "2024-02-03"]),
        (["01/02/2024", "03/02/2024"], "Month first", ["2024-01-02", "2024-03-02"]),
        (["2021-03-06", "13/06/2021"], "Swap them back", ["2021-06-03", "2021-06-13"]),
        (["2021-03-06", "13/06/2021"], "They are right", ["2021-03-06", "2021-06-13"]),
        (["13/02/2024", "3/2/2024"], "Keep them as text", ["13/02/2024", "3/2/2024"]),
    ],
)
def test_a_choice_about_cells(cells, caption, expected):
    assert after_pressing(table_of(cells), caption)["x"] == expected


@pytest.mark.parametrize(
    ("text", "caption", "expected"),
    [
        ("a,b\nx,1\ny,2\nTotal,3\n", "Keep it", {"a": ["x", "y", "Total"], "b": [1, 2, 3]}),
        (",b\n1,5\n2,6\n", "Keep it", {"column_A": [1, 2], "b": [5, 6]}),
        ("a,b\nx,1\n# odd\ny,2\n", "Keep such rows", {"a": ["x", "# odd", "y"], "b": [1, None, 2]}),
        ("a,b\n(g),(mm)\n1,2\n3,4\n", "The names are in row 2", {"(g)": [1, 3], "(mm)": [2, 4]}),
        ("a\n1\n2\n3\n4\n10\n", "Leave it out", {"a": [1, 2, 3, 4]}),
    ],
)
def test_a_choice_about_layout(text, caption, expected):
    assert after_pressing(text, caption) == expected


@pytest.mark.parametrize(
    ("raw", "options", "expected"),
    [
        ("1,2\n3,4\n", {"name_rows": 0}, {"column_A": [1, 3], "column_B": [2, 4]}),
        ("a,b\n1,2\n\nc,d\n3,4\n", {"last_row": 2}, {"a": [1], "b": [2]}),
        ("a,b\n1,2\n\nc,d\n3,4\n", {"first_row": 4}, {"c": [3], "d": [4]}),
        ("a;b,c\nx;y,1\n", {"separator": ","}, {"a;b": ["x;y"], "c": [1]}),
        (
            "a,b\nforêt,1\n".encode("mac_roman"),
            {"encoding": "mac_roman"},
            {"a": ["forêt"], "b": [1]},
        ),
        ("a,b\n0,7\n7,1\n", {"missing": ["7"]}, {"a": [0, None], "b": [None, 1]}),
    ],
)
def test_a_layout_can_be_stated(raw, options, expected):
    assert values(read(raw, **options)) == expected


def test_numbers_read_as_a_category_keep_their_order():
    table = read(table_of(["10", "9", "1.10"]), columns={"x": {"kind": "category"}})
    assert table.columns["x"].categories.levels == ("1.10", "9", "10")


def test_a_far_code_holds_up_only_its_own_column_and_a_plausible_one_none():
    table = read("a,b,c\n1,-999,99\n2,3,4\n3,4,5\n")
    assert [bool(column.doubt) for column in table.columns.values()] == [False, True, False]


SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%Y"]
SPELLINGS += ["%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%d%b%Y", "%d.%m.%y", "%d/%m/%Y %H:%M"]


@given(
    st.lists(
        st.dates(datetime.date(1940, 1, 1), datetime.date(2026, 1, 1)), min_size=1, max_size=6
    ),
    st.sampled_from(SPELLINGS),
)
def test_dates_are_read_rightly_or_asked_about(dates, spelling):
    column = read(table_of([date.strftime(spelling) for date in dates])).columns["x"]
    assert column.is_date
    if column.doubt:
        assert spelling == "%d.%m.%y" or all(date.day <= 12 for date in dates)
    else:
        assert [cell[:10] for cell in column.text] == [date.isoformat() for date in dates]
