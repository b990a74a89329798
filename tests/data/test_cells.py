import pytest

from logitcore.errors import Refusal
from logitcore.model.cells import numbers_in
from tests.data.helpers import noted, read, texts, values


def table_of(cells, separator="\t", beside="1"):
    return f"y{separator}x\n" + "".join(f'{beside}{separator}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,435", "1,250"], [0.435, 1.25]),
        (["1,234.5", "12", "2,000"], [1234.5, 12, 2000]),
        (["1.234,5", "12", "2.000"], [1234.5, 12, 2000]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["1,234,567", "1,234", "12,34,567"], [1234567, 1234, 1234567]),
        (["950", "1,234"], [950, 1234]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["45%", "7,5 %", "0"], [0.45, 0.075, 0]),
        (["−1.5", "+2", "1e-3", ".5"], [-1.5, 2, 0.001, 0.5]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["1", ".", "-", "?", "#DIV/0!"], [1, None, None, None, None]),
    ],
)
def test_number_spellings(cells, numbers):
    table = read(table_of(cells))
    assert values(table)["x"] == numbers
    assert not len(table.columns["x"].strays)


def test_other_columns_settle_what_a_mark_means():
    cells = ["1.234", "2.500"]
    assert values(read(table_of(cells, beside="0,5")))["x"] == [1234, 2500]
    cells = ["1,234", "2,500"]
    assert values(read(table_of(cells, beside="0,5")))["x"] == [1.234, 2.5]
    table = read(table_of(cells, beside="0.5"))
    assert values(table)["x"] == [1234, 2500]
    assert noted(table, "1,234", "1234")


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,234", "2,500"], "\t"), (["1.234", "950"], ";"), (["1,234", "950"], ";")],
)
def test_a_mark_that_nothing_settles_is_asked_about_before_any_fit(cells, separator):
    with pytest.raises(Refusal) as caught:
        numbers_in(read(table_of(cells, separator)), "x", "predictors")
    message = caught.value.message
    assert all(part in message for part in ("“x”", cells[0], "row 2"))


def test_number_text_keeps_its_spelling_with_a_decimal_point():
    assert texts(read(table_of(["1,1", "1,10", "007"])).columns["x"]) == ["1.1", "1.10", "007"]


@pytest.mark.parametrize(
    ("usual", "stray"),
    [("0.5", "<0.5"), ("0.5", "Inf"), ("0.5", "1e999"), ("0.5", "1,234"), ("45%", "30")],
)
def test_a_tenth_of_the_cells_can_be_strays(usual, stray):
    column = read(table_of([usual] * 9 + [stray])).columns["x"]
    assert column.strays.tolist() == [9]
    assert texts(column)[9] == stray


@pytest.mark.parametrize(
    "cells",
    [
        ["1"] * 8 + ["many"],
        ["0", "1", "2"] * 9 + ["3+"],
        ["+", "-", "+"],
        ["None", "Na", "K"],
        ["1.2.3", "1-2-10", "2.1.1"],
        ["01/02/2024", "03/02/2024"],
        ["AABB", "aabb", "Aabb"],
        ["M", "m", "F"],
        ["CamA", "cama", "CAMA"],
    ],
)
def test_categories_keep_their_cells(cells):
    assert values(read(table_of(cells)))["x"] == cells


@pytest.mark.parametrize(
    ("cells", "level"),
    [
        (["forest", "Forest", "FOREST ", "Forest"], "Forest"),
        (["Parus major", "Parus  Major", "Parus\u00a0major"], "Parus major"),
        (["no", "nO", "no"], "no"),
        (["Y", "y", "Y"], "Y"),
        (["for\u00eat", "fore\u0302t"], "for\u00eat"),
    ],
)
def test_spellings_merge_under_the_commonest(cells, level):
    assert values(read(table_of(cells)))["x"] == [level] * len(cells)


@pytest.mark.parametrize(
    ("cells", "parts"),
    [
        (["1.5", "-999", "2"], ["-999", "row 3"]),
        (["1.5", "2", "9999"], ["9999", "row 4"]),
        (["bog", "?", "fen"], ["“?”", "level"]),
        (["EU", "NA", "SA"], ["NA", "missing"]),
        (["Hoy", "", "Yell", ""], ["as above"]),
        (["", "", ""], ["“x”", "no values"]),
        ([*map(str, range(20)), "<1", "<1", "<1"], ["category", "<1"]),
    ],
)
def test_doubtful_cells_are_pointed_at(cells, parts):
    assert noted(read(table_of(cells)), *parts)


def test_999_among_its_neighbours_is_just_a_number():
    assert read(table_of(["870", "999", "640"])).notes == ()


@pytest.mark.parametrize("code", ["-32768", "65535", "-3.4028235e+38", "-3.4e38", "9.96921e36"])
def test_a_maps_code_for_no_data_is_asked_about(code):
    [question] = read(table_of(["12", code, "5"])).decisions
    assert question.asks
    assert question.choices["Treat as missing"] == {"missing": [code]}


def test_a_code_that_is_apart_but_not_far_gets_a_note():
    [note] = read(table_of(["510", "9999", "5200"])).decisions
    assert "9999 in row 3" in note.text
    assert not note.asks
