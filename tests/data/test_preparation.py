import contextlib
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcore.data.storage import dump_table, load_table
from logitcore.errors import Refusal
from logitcore.model.formula import read_formula
from logitcore.preparation import prepare
from logitcore.preparation.describing import rows_lost
from logitcore.preparation.grammar import parse_step
from logitcore.preparation.replaying import Replay
from logitcore.preparation.steps import STEPS
from logitcore.sections.context import Context
from tests.data.helpers import read, values

TABLE = """\
site,plot,count,day,serial
bog,10,0,2024-03-01,45352
fen,9,3,2023-12-31 08:30,45291.4
wood,1.10,,,
bog,1.1,12,2021-01-01,44197
"""


def steps(*given):
    return STEPS.validate_python([{"kind": kind} | fields for kind, fields in given])


def prepared(*given):
    """By way of storage, which must keep all that a step made."""
    return load_table(io.BytesIO(dump_table(prepare(read(TABLE), steps(*given)))))


def new(kind, **fields):
    return kind, {"name": "new"} | fields


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (new("compute", expression="count > 0"), [0, 1, None, 1]),
        (new("compute", expression="sqrt(3 * count) / count"), [None, 1, None, 0.5]),
        (new("rename", column="count"), [0, 3, None, 12]),
        (new("date_part", column="day", part="year"), [2024, 2023, None, 2021]),
        (new("date_part", column="day", part="day_of_year"), [61, 365, None, 1]),
        (
            new("date_part", column="serial", part="day_of_year", source="serial"),
            [61, 365, None, 1],
        ),
        (
            new("bin", column="count", breaks=[3, 10]),
            ["under 3", "3 to under 10", None, "10 or more"],
        ),
    ],
)
def test_a_new_column(step, expected):
    assert values(prepared(step))["new"] == expected


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (("filter", {"condition": "count != 3"}), [2, 5]),
        (("drop_values", {"column": "count", "values": ["3"]}), [2, 4, 5]),
        (("drop_rows", {"rows": [2, 5]}), [3, 4]),
    ],
)
def test_rows_that_stay_keep_their_numbers(step, rows):
    table = prepared(step)
    assert table.rows.tolist() == rows
    assert values(table)["site"] == [["bog", "fen", "wood", "bog"][row - 2] for row in rows]


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ('site == "bog"', [2, 5]),
        ("site = 'bog'", [2, 5]),
        ("“bog” != site", [3, 4]),
        ('site %in% c("fen", "wood")', [3, 4]),
        ("count > 0 & plot > 3", [3]),
        ("count > 0 AND plot > 3 or count == 0", [2, 3]),
        ('count > 5 | site == "wood"', [4, 5]),  # in R, NA | TRUE is TRUE
        ("!(count > 0 & plot > 3)", [2, 4, 5]),  # and NA & FALSE is FALSE
        ("!count %in% c(0, 12)", [3, 4]),
        ("is.na(day) | !is.na(count) & count > 5", [4, 5]),
        ("day > 2023-12-31", [2]),
        ('day <= "2023-12-31"', [3, 5]),
        ("2021-1-1 == day", [5]),
    ],
)
def test_a_filter_takes_levels_dates_and_several_conditions(typed, rows):
    assert prepared(("filter", {"condition": str(parse_step(typed))})).rows.tolist() == rows


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ('site == "Bog"', "no “Bog” here. Its levels are “bog”"),
        ("site == bog", 'Quote the level, as in site == "bog"'),
        ('site > "bog"', "use == or !="),
        ('site == "bog" | "fen"', "Write each one in full"),
        ("day > 01/06/2022", "written year first"),
        ("day > 2022", "written year first"),
        ("day > 2022-02-30", "written year first"),
        ("count > 2022-06-01", "is no number"),
        ("1 < count < 5", "join conditions with &"),
        ("count < 90%", "would count as 0.9"),
    ],
)
def test_a_filter_that_cannot_be_meant_says_how_to_write_it(condition, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        prepared(("filter", {"condition": condition}))


PIECES = ["site", "count", "day", "3", "5%", '"bog"', "2022-06-01", "TRUE"]
CONDITIONS = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [f"{{}} {sign} {{}}" for sign in ("==", "<", "&", "|", "+", "/", "%in%")]
            + ["({})", "!{}", "-{}", "is.na({})", "log({})", "c({}, {})"]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@settings(max_examples=400)
@given(CONDITIONS)
def test_any_expression_is_refused_or_gives_a_value_for_each_row(text):
    with contextlib.suppress(Refusal):
        assert parse_step(str(parse_step(text))) == parse_step(text)
        assert prepared(new("compute", expression=text)).columns["new"].numbers.shape == (4,)


COVER = "cover\n0%\n16%\n57%\n90%\n95%\n"


@pytest.mark.parametrize(
    ("step", "name", "expected"),
    [
        (("filter", {"condition": "cover < 90%"}), "cover", [0, 0.16, 0.57]),
        (("filter", {"condition": "cover == 57 % | cover == 0"}), "cover", [0, 0.57]),
        (("filter", {"condition": "100 * cover > 60"}), "cover", [0.9, 0.95]),
        (new("compute", expression="100% - cover"), "new", [1, 0.84, 0.43, 0.1, 0.05]),
        (
            new("bin", column="cover", breaks=[0.57], percent=True),
            "new",
            ["under 57%"] * 2 + ["57% or more"] * 3,
        ),
        (
            ("replace", {"column": "cover", "values": ["0%"], "to": "2.5%"}),
            "cover",
            [0.025, 0.16, 0.57, 0.9, 0.95],
        ),
    ],
)
def test_steps_take_percentages(step, name, expected):
    assert values(prepare(read(COVER), steps(step)))[name] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (("filter", {"condition": "cover < 90"}), "Write 90%."),
        (("filter", {"condition": "cover > 0.5"}), "Write 0.5% or 50%."),
        (("filter", {"condition": "cover %in% c(16, 57)"}), "Write 16%."),
        (("filter", {"condition": "(cover + cover) / 2 < 90"}), "Write 90%."),
        (new("compute", expression="100 - cover"), "Write 100%."),
        (new("compute", expression="log(cover + 1)"), "Write 1% or 100%."),
        (new("compute", expression="cover / 100"), "Leave out the / 100."),
        (new("bin", column="cover", breaks=[25, 50]), "Write 25%."),
        (("replace", {"column": "cover", "values": ["0%"], "to": "2.5"}), "Write 2.5%."),
    ],
)
def test_a_bare_number_beside_percentages_is_refused(step, advice):
    with pytest.raises(Refusal, match=re.escape(advice)):
        prepare(read(COVER), steps(step))


def test_each_step_on_rows_counts_them():
    given = steps(
        ("filter", {"condition": "plot > 0"}),
        new("compute", expression="count > 0"),
        ("filter", {"condition": "count >= 0"}),
        ("pool", {"column": "new", "event": "1", "by": ["site"]}),
    )
    assert rows_lost(given, prepare(read(TABLE), given).row_counts) == [
        "removed no rows",
        "",
        "removed 1 of 4 rows",
        "turned 3 rows into 2",
    ]


def test_levels_keep_the_order_that_they_are_given():
    def levels(name, *given):
        return prepared(*given).columns[name].categories.levels

    merge = ("replace", {"column": "site", "values": ["bog", "fen"], "to": "xeric"})
    reorder = ("reorder", {"column": "site", "levels": ["fen", "wood"]})
    assert levels("site", merge) == ("wood", "xeric")
    assert levels("site", reorder) == ("fen", "wood", "bog")
    assert levels("site", reorder, merge) == ("xeric", "wood")
    assert levels("plot", ("retype", {"column": "plot", "to": "category"})) == (
        "1.1",
        "1.10",
        "9",
        "10",
    )
    assert levels("new", new("bin", column="count", breaks=[3, 10]))[0] == "under 3"


def test_numbers_can_be_corrected_and_come_back_from_a_category():
    table = prepared(
        ("replace", {"column": "count", "values": ["12"], "to": "1.2"}),
        ("replace", {"column": "count", "values": ["0"], "to": ""}),
        ("replace", {"column": "site", "values": ["bog"], "to": "7"}),
        ("retype", {"column": "site", "to": "number"}),
    )
    assert values(table)["count"] == [None, 3, None, 1.2]
    assert values(table)["site"] == [7, None, None, 7]
    assert table.columns["site"].missing.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (new("compute", expression="cuont + 1"), "Did you mean count"),
        (new("compute", expression="site + 1"), "holds text"),
        (new("compute", expression="__import__(count)"), "cannot be read"),
        (("compute", {"name": "plot", "expression": "count"}), "already a column"),
        (new("bin", column="count", breaks=[5, 3]), "larger than the one before"),
        (new("date_part", column="site", part="year"), "“bog” in row 2 is not a date"),
        (("filter", {"condition": "count > 100"}), "no rows"),
        (("filter", {"condition": "count"}), "Write a comparison"),
        (("drop_values", {"column": "site", "values": ["fen", "Bog"]}), "has no “Bog”"),
        (("drop_rows", {"rows": [77]}), "no row 77"),
        (("replace", {"column": "count", "values": ["0"], "to": "none"}), "not a number"),
        (("pool", {"column": "site", "event": "bog", "by": []}), "needs two"),
    ],
)
def test_a_step_that_cannot_be_done_says_why(step, cause):
    with pytest.raises(Refusal, match=f"Step 1 .*{cause}"):
        prepared(step)


def test_a_code_for_missing_never_becomes_a_measurement_unasked():
    with pytest.raises(Refusal, match="-999"):
        prepare(
            read("x,y\nND,1\nND,0\n-999,1\n2,0\n"),
            steps(("retype", {"column": "x", "to": "number"})),
        )


def test_new_rows_take_the_steps_that_they_can_and_need():
    given = steps(
        ("drop_values", {"column": "site", "values": ["wood"]}),
        ("rename", {"column": "site", "name": "habitat"}),
        ("replace", {"column": "habitat", "values": ["bog"], "to": "wet"}),
        new("compute", expression="count > 0"),
    )
    for header in ("site", "habitat"):
        table = Replay(read(TABLE), given).on(read(f"{header},plot\nbog,1\nfen,2\n"))
        assert values(table) == {"habitat": ["wet", "fen"], "plot": [1, 2]}


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_pooling_leaves_the_estimates_alone(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"g": random.choice(list("abc"), 200), "x": random.integers(0, 4, 200)})
    frame = frame.assign(y=random.choice(["dead", "alive"], 200)).mask(
        random.random((200, 3)) < 0.05
    )
    rows = read(frame.to_csv(index=False))
    pooled = prepare(rows, steps(("pool", {"column": "y", "event": "dead", "by": ["g", "x"]})))
    single = read_formula("y ~ g + x", rows.columns)
    specs = (
        single.replace(outcome=single.outcome.replace(event="dead")),
        read_formula("cbind(successes, trials - successes) ~ g + x", pooled.columns),
    )
    fits = (Context(table, spec).fit for table, spec in zip((rows, pooled), specs, strict=True))
    first, second = (fit.whole.basis.to_coefficients @ fit.position for fit in fits)
    assert second == pytest.approx(first, abs=1e-8)
