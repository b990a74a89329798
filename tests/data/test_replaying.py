"""Steps meet rows that they were not made on: rows to predict, and a corrected file."""

import pytest

from logitcore.data.options import Reading
from logitcore.errors import Refusal
from logitcore.preparation.carrying import Source, doubts_in_carrying
from logitcore.preparation.new_file import read_new_file
from logitcore.preparation.steps import (
    Bin,
    Compute,
    DatePart,
    DropValues,
    Pool,
    Rename,
    Replace,
    Retype,
)
from tests.data.helpers import read, values

FISH = """\
id,length,age,sex,caught
1,36,young,1,13/05/2022
2,70,adult,2,02/06/2022
3,41,old,2,21/06/2022
4,-999,adult,1,04/07/2022
5,52,old,1,30/07/2022
"""
SLIP = Replace(column="length", values=["70"], to="37")
CODE = Replace(column="length", values=["-999"], to="")
MEASURED = Reading(measured=True)
DAY = DatePart(column="caught", name="day", part="day_of_year")


def new_rows(text, *steps, form="", fitted=FISH):
    return read_new_file(text.encode(), read(fitted, measured=True), MEASURED, steps, form).table


def test_a_slip_is_not_repeated_on_new_rows_but_a_code_is():
    table = new_rows("length\n69\n70\n70.0\n-999\n", SLIP, CODE)
    assert values(table)["length"] == [69, 70, 70, None]
    blanked = Replace(column="length", values=["41"], to="")
    assert values(new_rows("length\n41\n", blanked))["length"] == [41]


def test_a_corrected_date_is_a_slip_too():
    corrected = Replace(column="caught", values=["2022-06-02"], to="2022-07-02")
    assert values(new_rows("caught\n02/06/2022\n", corrected, DAY))["day"] == [153]


def test_a_detection_limit_is_replaced_in_new_rows():
    fitted = "x\n<0.5\n" + "".join(f"{x}.5\n" for x in range(12))
    halved = Replace(column="x", values=["<0.5"], to="0.25")
    assert values(new_rows("x\n<0.5\n3\n", halved, fitted=fitted))["x"] == [0.25, 3]


@pytest.mark.parametrize(
    ("steps", "name", "cell", "original", "prepared"),
    [
        (
            [
                Replace(column="age", values=["adult"], to="middle"),
                Replace(column="age", values=["old"], to="adult"),
            ],
            *("age", "adult", "middle", "adult"),
        ),
        (
            [
                Rename(column="length", name="length_cm"),
                Compute(name="length", expression="length_cm * 10"),
            ],
            *("length", "400", 4000, 400),
        ),
        ([Replace(column="sex", values=["2"], to="0")], "sex", "2", 0, 2),
        ([Replace(column="length", values=["70"], to="")], "length", "70", None, 70),
    ],
)
def test_rows_that_could_be_in_either_form_are_asked_about(steps, name, cell, original, prepared):
    text = f"{name}\n{cell}\n"
    with pytest.raises(Refusal, match=f"In row 2, {name} is “{cell}” if") as caught:
        new_rows(text, *steps)
    assert caught.value.control == "question"
    assert values(new_rows(text, *steps, form="original"))[name] == [original]
    assert values(new_rows(text, *steps, form="prepared"))[name] == [prepared]


def test_a_number_replaced_in_several_cells_is_asked_about_under_its_old_name_too():
    steps = Replace(column="sex", values=["2"], to="0"), Rename(column="sex", name="male")
    with pytest.raises(Refusal, match="male is “2” if"):
        new_rows("sex\n2\n", *steps)


def test_columns_that_swapped_names_are_not_swapped_twice():
    swap = [Rename(column=a, name=b) for a, b in (("id", "t"), ("sex", "id"), ("t", "sex"))]
    text = "id,sex\n1,2\n"
    with pytest.raises(Refusal, match="Which are they"):
        new_rows(text, *swap)
    assert values(new_rows(text, *swap, form="original")) == {"sex": [1], "id": [2]}
    assert values(new_rows(text, *swap, form="prepared")) == {"id": [1], "sex": [2]}


@pytest.mark.parametrize("text", ["length_cm\n40\n", "length,length_cm\n400,40\n"])
def test_rows_whose_form_is_plain_are_not_asked_about(text):
    table = new_rows(
        text,
        Rename(column="length", name="length_cm"),
        Compute(name="length", expression="length_cm * 10"),
        Bin(column="length", name="size", breaks=[100]),
    )
    assert values(table) == {"length_cm": [40], "length": [400], "size": ["100 or more"]}


def test_a_name_that_pooling_freed_is_another_column():
    steps = (
        Pool(column="sex", event="1", by=["id"]),
        Compute(name="length", expression="2 * id"),
    )
    assert values(new_rows("id,length\n3,41\n", *steps, form="original"))["length"] == [6]


def test_a_cell_that_a_step_cannot_use_costs_only_its_own_row():
    table = new_rows(
        "age,sex\nOld,2.0\nolder,x\n",
        Compute(name="is_old", expression='age == "old"'),
        Retype(column="sex", to="category"),
    )
    assert values(table)["is_old"] == [1, None]
    assert values(table)["sex"] == ["2", "x"]
    assert table.doubts["age holds a level that the fitted file lacks"].tolist() == [3]


@pytest.mark.parametrize(
    ("fitted", "cells", "days", "reason"),
    [
        (FISH, ["03/05/2024", "04/06/2024"], [124, 156], ""),
        ("caught\n05/13/2022\n", ["03/05/2024", "2024-06-04"], [65, 156], ""),
        (FISH, ["unknown", "03/05/2024", "31/02/2024"], [None, 124, None], "holds no date"),
        (FISH, ["unknown"], [None], "holds no date"),
        (FISH, ["03/05/2024", "05/13/2024"], [None, 134], "its day or its month first"),
        (FISH, ["2024-03-05", "13/05/2024"], [None, 134], "its day or its month first"),
        ("caught\n2022-05-13\n", ["03/05/2024", "05/05/2024"], [None, 126], "its month first"),
        ("caught\n2022-05-13\n", ["03/05/2024", "13/05/2024"], [124, 134], ""),
    ],
)
def test_new_dates_are_read_as_the_fitted_ones_were(fitted, cells, days, reason):
    table = new_rows("\n".join(["caught", *cells]), DAY, fitted=fitted)
    assert values(table)["day"] == days
    assert [reason in why for why in table.doubts] == [True] * bool(reason)


def doubts(corrected, *steps):
    old, new = (Source(read(text), Reading(), steps) for text in (FISH, corrected))
    return " ".join(doubts_in_carrying(old, new))


@pytest.mark.parametrize("step", [SLIP, DropValues(column="length", values=["70"])])
def test_a_correction_waits_where_a_step_would_hit_another_row(step):
    assert "in row 6" in doubts(FISH.replace("2,70", "2,37").replace("5,52", "5,70"), step)
    assert "in row 6" in doubts(FISH.replace("5,52", "5,70"), step)
    header, *rows = FISH.splitlines()
    assert doubts("\n".join([header, *reversed(rows), "6,44,old,1,30/07/2022"]), step) == ""


def test_codes_and_merged_levels_carry_over_to_other_rows():
    merge = Replace(column="age", values=["adult", "old"], to="grown")
    assert doubts(FISH + "6,-999,old,1,30/07/2022\n", CODE, merge) == ""
