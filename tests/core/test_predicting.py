import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analyses.render.new_file import with_columns
from logitcore.data.options import Reading
from logitcore.errors import Refusal
from logitcore.model.formula import read_formula
from logitcore.preparation import prepare
from logitcore.preparation.new_file import read_new_file
from logitcore.preparation.steps import Bin, Compute, Filter, Rename, Replace
from logitcore.sections.context import Context
from logitcore.sections.predicting import predict_rows
from tests.core.simulated import grouped_table
from tests.helpers import TABLES, blocks_of, column, context_of, table_of

PLOTS = "found ~ habitat + factor(block) + log(area)"
ALIVE = "cbind(alive, planted - alive) ~ "


def predicted(context, text, like=None, steps=()):
    file = read_new_file(text.encode(), like or context.table, Reading(), steps)
    return file, predict_rows(context, file.table)


def estimates(context, text):
    return predicted(context, text)[1].cells["estimate"].tolist()


@pytest.mark.parametrize(
    ("source", "formula", "options"),
    [
        ("plots.csv", "found ~ habitat * poly(soil.ph, 2) + I(year > 2015)", {"link": "probit"}),
        ("plots.csv", PLOTS, {"recodes": {"habitat": {"bog": "wood"}, "block": {"2": ""}}}),
        ("nests.csv", "survived ~ site + cover", {}),
        ("seedlings.csv", ALIVE + "light + offset(light / 3)", {"method": "betabinomial"}),
        ("seedlings.csv", ALIVE + "fenced + (1 | site)", {}),
        ("seedlings.csv", ALIVE + "light + (light || site) + (1 | plot:site) + (1 | observer)", {}),
    ],
)
def test_the_fitted_rows_are_predicted_as_they_were_fitted(source, formula, options):
    context = context_of(source, formula, **options)
    fit, found = context.fit, np.array(estimates(context, (TABLES / source).read_text()))
    assert np.isfinite(found).tolist() == fit.design.kept.tolist()
    fitted = fit.link.probability(fit.eta)[fit.design.patterns.group]
    assert found[fit.design.kept] == pytest.approx(fitted, rel=1e-8)


@pytest.mark.parametrize(
    "text",
    [
        "habitat,block,area\nHeath,2,1.5\n",
        "Habitat,BLOCK,area\nheath,2.0,1.50\n",
        "area;habitat;block\n1,5;HEATH;2\n",
        "Plots for next year\n\nnote,habitat,block,area\nto be seen in May.,Heath,2,1.5\n",
        "habitat,block,area\nHeath,2,1.5\nHeath,2,<0.5\nbog,x,ND\n",
        "habitat\tblock\tarea\nHeath\t2\t1.5\nbog\t\t\n",
    ],
)
def test_a_short_file_is_read_as_the_fitted_one_was(text):
    at = {"habitat": "Heath", "block": "2", "area": "1.5"}
    [row] = blocks_of("plots.csv", PLOTS, "calculator", view={"at": at})["calculator"].rows
    first, *others = estimates(context_of("plots.csv", PLOTS), text)
    assert first == pytest.approx(row["estimate"])
    assert np.isnan(others).all()


def test_each_row_that_cannot_be_trusted_says_why():
    rows = ["bog,1,", "dune,1,3", "bog,3,3", "bog,1,0", "bog,1,<0.5", "bog,1,-9999", "bog,1,5000"]
    text = "\n".join(["habitat,block,area", *rows])
    found = predicted(context_of("plots.csv", PLOTS), text)[1]
    reasons = [
        "blank",
        "“dune”",
        "“3”",
        "log(area) is undefined",
        "“<0.5”",
        "“-9999”",
        "extrapolated",
    ]
    assert all(why in said for why, said in zip(reasons, found.cells["remark"], strict=True))
    assert np.isfinite(found.cells["low"]).tolist() == [False] * 6 + [True]


def test_genotypes_and_plot_codes_are_not_taken_for_their_look_alikes():
    table = grouped_table(1).assign(
        g=np.resize(["AA", "ab"], 40), h=np.resize(["1.1", "1.10", "2"], 40)
    )
    context = context_of(table, "cbind(y, n - y) ~ g + factor(h)")
    short, long, *unseen = estimates(context, "g,h\nAA,1.1\nAA,1.10\naa,2\nAA,1.100\n")
    assert abs(short - long) > 1e-3
    assert np.isnan(unseen).all()


def test_a_combination_that_no_row_had_is_not_predicted():
    table = grouped_table(2).query("g != 'a' or h != 'u'")
    found = predicted(context_of(table, "cbind(y, n - y) ~ g * h"), "g,h\na,u\na,v\n")[1]
    assert np.isfinite(found.cells["estimate"]).tolist() == [False, True]
    assert [notice.id for notice in found.notices] == ["not_estimable"]


def test_a_missing_column_is_named():
    with pytest.raises(Refusal, match="no column “area”"):
        estimates(context_of("plots.csv", PLOTS), "habitat,block\nbog,1\n")


def test_raw_rows_go_through_the_column_steps_and_prepared_rows_do_not():
    steps = (
        Rename(column="soil.ph", name="ph"),
        Replace(column="habitat", values=["Heath"], to="bog"),
        Compute(name="acid", expression="7 - ph"),
        Bin(column="area", name="size", breaks=[5]),
        Filter(condition="year > 2010"),
    )
    original = table_of("plots.csv")
    table = prepare(original, steps)
    context = Context(table, read_formula("found ~ habitat + acid + size", table.columns))
    raw, ready = (
        predicted(context, text, original, steps)[1].cells["estimate"]
        for text in (
            "habitat,soil.ph,area,year\nheath,5,9,2008\nbog,low,9,2020\n",
            "habitat,acid,size\nbog,2,5 or more\n",
        )
    )
    assert raw[0] == pytest.approx(ready[0])
    assert np.isnan(raw[1])


def test_a_new_group_is_typical_or_averaged_over():
    context = context_of("seedlings.csv", ALIVE + "light + (1 | site)")
    text = "site,light\ns01,4\nelsewhere,4\n"
    own, typical = estimates(context, text)
    averaging = replace(context, spec=context.spec.replace(view={"averaged": True}))
    assert estimates(context, "light\n4\n") == [pytest.approx(typical)]
    assert estimates(averaging, text)[0] == pytest.approx(own)
    assert 0.5 < estimates(averaging, text)[1] < typical


def test_a_case_control_study_gives_relative_odds_and_no_probability():
    formula, text = "found ~ grazed + area", "grazed,area\nno,3\nyes,3\n"
    found = predicted(context_of("plots.csv", formula, case_control=True), text)[1]
    slope = blocks_of("plots.csv", formula, "coefficients")["coefficients"].rows[1]["estimate"]
    no, yes = found.cells["relative_estimate"]
    assert yes / no == pytest.approx(np.exp(slope))
    assert "estimate" not in found.cells


def test_the_file_comes_back_as_it_was_written():
    lines = ["Survey,,", "tag,area,Probability", "007,1.50,-3.5", ",,", "=1+1,NA,@x", "Total,2,"]
    file, found = predicted(context_of("plots.csv", "found ~ area"), "\n".join(lines))
    rows = list(csv.reader(io.StringIO(with_columns(file, found.by_label).lstrip("\ufeff"))))
    assert [",".join(row[:3]).replace("'", "") for row in rows] == lines
    assert (rows[2][2], rows[4][0], rows[4][2]) == ("-3.5", "'=1+1", "'@x")
    assert rows[1][3:] == ["Probability (new)", "Lower 95%", "Upper 95%", "Remark"]
    assert float(rows[2][3]) == found.cells["estimate"][0]
    assert rows[4][3:] == ["", "", "", "area is blank"]


def test_decimal_commas_come_back_as_decimal_commas():
    file, found = predicted(context_of("plots.csv", "found ~ area"), "tag;area\na;1,5\n")
    table = pd.read_csv(io.StringIO(with_columns(file, found.by_label)), sep=";", decimal=",")
    assert table.area[0] == 1.5
    assert table.Probability[0] == pytest.approx(found.cells["estimate"][0])


def test_the_calculator_gives_nothing_for_a_value_that_it_cannot_use():
    for typed in ("0", "lots"):
        blocks = blocks_of("plots.csv", PLOTS, "calculator", view={"at": {"area": typed}})
        assert blocks["calculator"].rows[0]["estimate"] is None
        assert typed in blocks["calculator"].rows[0]["remark"]


def doses_of(table, terms, **options):
    return blocks_of(table, "cbind(y, n - y) ~ " + terms, "doses", **options)["effective_doses"]


def exact_counts(x, eta):
    return {"x": x, "n": 10**7, "y": np.round(10**7 / (1 + np.exp(-eta)))}


@pytest.mark.parametrize("term", ["x", "log10(x)", "sqrt(x)", "log(x + 1)", "I(1 / x)", "ns(x, 2)"])
def test_a_dose_has_its_probability_and_its_limits_touch_the_band(term):
    table = grouped_table(7, rows=30).assign(x=np.geomspace(0.2, 30, 30), n=20)
    table["y"] = np.random.default_rng(7).binomial(20, table.x / (table.x + 3))
    [row] = (r for r in doses_of(table, term, view={"level": 0.6}).rows if r["probability"] == 0.6)
    text = "\n".join(["x", *(repr(row[key]) for key in ("estimate", "low", "high"))])
    cells = predicted(context_of(table, "cbind(y, n - y) ~ " + term), text)[1].cells
    assert [cells["estimate"][0], cells["high"][1], cells["low"][2]] == pytest.approx([0.6] * 3)


def test_a_hump_reaches_a_level_twice_or_never():
    x = np.linspace(-3, 3, 13)
    rows = [
        r for r in doses_of(exact_counts(x, 1 - x * x), "poly(x, 2)").rows if r["probability"] > 0.1
    ]
    assert [row["estimate"] for row in rows[:-1]] == pytest.approx([-1, 1], rel=1e-5)
    assert rows[-1]["remark"] == "Not reached in the observed range"


def test_doses_beyond_the_data_are_found_up_to_where_the_term_ends():
    x = np.arange(8.0)
    doses = doses_of(exact_counts(x, 1 + 0.5 * np.log(x + 1)), "log(x + 1)")
    expected = np.exp(2 * (np.log([1 / 9, 1, 9]) - 1)) - 1
    assert column(doses, "estimate") == pytest.approx(expected, rel=1e-4)
    assert all("Extrapolated" in remark for remark in column(doses, "remark"))


def test_a_slope_that_may_be_zero_leaves_the_dose_unbounded():
    doses = doses_of({"x": [1, 2, 3, 4], "n": 40, "y": [10, 12, 9, 13]}, "x")
    assert {(row["low"], row["high"]) for row in doses.rows} == {(None, None)}
    assert all("Too uncertain" in remark for remark in column(doses, "remark"))


def test_a_plot_chosen_in_the_calculator_brings_its_site():
    formula, at = ALIVE + "light + (1 | site / plot)", {"| plot:site": "b:s04", "light": "2"}
    [row] = blocks_of("seedlings.csv", formula, "calculator", view={"at": at})["calculator"].rows
    context = context_of("seedlings.csv", formula)
    assert estimates(context, "site,plot,light\ns04,b,2\n") == [pytest.approx(row["estimate"])]


def test_a_blank_line_is_a_row_and_unnamed_row_names_shift_no_heading():
    context = context_of("plots.csv", "found ~ area")
    assert predicted(context, "area\n1\n\n2\n")[1].cells["remark"] == ["", "area is blank", ""]
    file, found = predicted(context, '"tag" "area"\n"1" "a" 5\n"2" "b" 7\n')
    table = pd.read_csv(io.StringIO(with_columns(file, found.by_label)))
    assert table.area.tolist() == [5, 7]


def cover_table(written):
    """1 of 4 at 20 and 3 of 4 at 80, so that a line through both gives back those shares."""
    return f"cover,y,n\n{written(20)},1,4\n{written(80)},3,4\n"


@pytest.mark.parametrize(
    ("written", "same", "others"),
    [
        (str, "80", ["80%", "80 %", "0.8%"]),
        (lambda cover: cover / 100, "0.8", ["80%"]),
        ("{}%".format, "80%", ["80", "0.8"]),
    ],
)
@pytest.mark.parametrize(
    ("term", "steps"),
    [
        ("cover", ()),
        ("shade", (Rename(column="cover", name="shade"),)),
        ("shade", (Compute(name="shade", expression="2 * cover"),)),
    ],
)
def test_a_percent_sign_in_only_one_file_withholds_the_prediction(
    written, same, others, term, steps
):
    original = table_of(cover_table(written))
    table = prepare(original, steps)
    context = Context(table, read_formula(f"cbind(y, n - y) ~ {term}", table.columns))

    def cells(cover):
        return predicted(context, f"cover,id\n{cover},a\n", original, steps)[1].cells

    assert cells(same)["estimate"] == pytest.approx([0.75])
    for found in map(cells, others):
        assert np.isnan(found["estimate"]).all()
        assert "percent sign here" in found["remark"][0]
    for zero in ("0", "0%"):  # the same on either scale: 20 below the lower point
        assert cells(zero)["estimate"] == pytest.approx([1 / (1 + 3 ** (5 / 3))])


def test_the_doses_of_many_curves_are_drawn_one_a_row():
    counts = {-2: 1, -1: 3, 0: 5, 1: 7, 2: 9}  # symmetric, so each curve is at 50% in its middle
    rows = [
        {"g": f"g{g}", "x": x - g, "y": y, "n": 10} for g in range(9) for x, y in counts.items()
    ]
    figure = blocks_of(rows, "cbind(y, n - y) ~ x + g", "doses")["dose_plot"]
    [mark] = figure.marks
    assert figure.y.categories == mark.y == [f"g{g}" for g in range(8, -1, -1)]
    assert mark.x == pytest.approx(range(-8, 1), abs=1e-6)
