import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from logitcore.wording import alike, number, p_value, probability, ratio, round_step
from tests.helpers import TABLES, blocks_of, column

PLOTS = pd.read_csv(TABLES / "plots.csv")
TRAYS = "cbind(sprouted, failed) ~ "


def marks(figure, kind):
    return {mark.series: mark for mark in figure.marks if mark.kind == kind}


def test_each_curve_spans_only_what_its_group_observed():
    figure = blocks_of("plots.csv", "found ~ soil.ph + habitat + grazed")["curves"]
    spans = PLOTS.groupby(["habitat", "grazed"])["soil.ph"].agg(["min", "max"])
    drawn = {name: [mark.x[0], mark.x[-1]] for name, mark in marks(figure, "line").items()}
    assert drawn == {", ".join(group): list(span) for group, span in spans.iterrows()}


def test_bands_are_wald_intervals_on_the_link_scale():
    blocks = blocks_of("trays.csv", TRAYS + "I(warmth - 8)")
    intercept, band = blocks["coefficients"].rows[0], marks(blocks["curves"], "band")[""]
    expected = expit(intercept["estimate"] + np.array([-1, 1]) * 1.959964 * intercept["se"])
    assert [band.x[0], band.low[0], band.high[0]] == pytest.approx([8, *expected])


def test_points_are_the_rows_sized_by_their_trials():
    trays = pd.read_csv(TABLES / "trays.csv")
    points = marks(blocks_of("trays.csv", TRAYS + "warmth")["curves"], "points")[""]
    assert (points.size, points.y) == (trays.sown.tolist(), pytest.approx(trays.share.tolist()))


def test_a_large_table_is_binned_and_says_so():
    data = {"x": np.arange(5000), "y": np.arange(5000) % 3 == 0}
    figure = blocks_of(data, "y ~ x", "curves")["curves"]
    points = marks(figure, "points")[""]
    assert (len(points.x), sum(points.size)) == (50, 5000)
    assert "pooled in bins" in " ".join(figure.notes)


def test_other_predictors_are_held_where_stated():
    formula = "found ~ soil.ph + log(area)"
    near, far = (blocks_of("plots.csv", formula, view={"held": {"area": a}}) for a in ("1", "20"))
    shift = logit(marks(far["curves"], "line")[""].y) - logit(marks(near["curves"], "line")[""].y)
    assert shift == pytest.approx(far["coefficients"].rows[2]["estimate"] * np.log(20))
    assert "Held at area = 20." in far["curves"].notes
    undefined = blocks_of("plots.csv", formula, view={"held": {"area": "0"}})["curves"]
    assert "no value where area is 0" in " ".join(undefined.notes)


def test_the_forest_uses_a_round_step_and_the_table_does_not():
    blocks = blocks_of("plots.csv", "found ~ `canopy %` + log(area)")
    _, canopy, area = column(blocks["coefficients"], "estimate")
    drawn = marks(blocks["forest"], "interval")[""]
    assert drawn.y == ["canopy %: + 20", "area: × 3"]
    assert drawn.x == pytest.approx([20 * canopy, np.log(3) * area])
    assert column(blocks["odds_ratios"], "estimate") == pytest.approx(np.exp([canopy, area]))


def test_a_curved_effect_is_given_between_stated_values():
    blocks = blocks_of("trays.csv", TRAYS + "warmth + I(warmth^2)")
    _, linear, square = column(blocks["coefficients"], "estimate")
    table, starts = blocks["odds_ratios"], np.array([8, 13, 18])
    assert column(table, "comparison") == [f"{start} to {start + 5}" for start in starts]
    expected = np.exp(5 * linear + ((starts + 5) ** 2 - starts**2) * square)
    assert column(table, "estimate") == pytest.approx(expected)


def test_a_hump_is_described_with_its_rise_fall_and_peak():
    x = np.arange(41)
    blocks = blocks_of(
        {"x": x, "n": 999, "y": (999 * expit(1 - (x - 9) ** 2 / 99)).round()},
        "cbind(y, n - y) ~ poly(x, 2)",
    )
    first, *_, last = column(blocks["odds_ratios"], "estimate")
    assert first > 1 > last
    assert str(blocks["effects"].sentences[-1]) == "The fitted curve in x is highest near 9."


def test_a_category_too_crowded_to_vary_shows_only_the_rows_of_the_level_held():
    rows = np.arange(200)
    data = {"site": [f"s{i // 4:02}" for i in rows], "x": rows, "y": rows % 3 + 1, "n": 5}
    figure = blocks_of(data, "cbind(y, n - y) ~ x + site", "curves")["curves"]
    assert marks(figure, "points")[""].x == [0, 1, 2, 3]
    assert marks(figure, "line")[""].x[-1] == 3


def test_a_number_that_the_category_decides_is_not_held_apart_from_it():
    data = {
        "site": [*"aabbcc"],
        "height": [5, 5, 9, 9, 2, 2],
        "x": [1, 2] * 3,
        "y": [1, 2, 3, 5, 4, 4],
        "n": 9,
    }
    both, site = (
        blocks_of(data, f"cbind(y, n - y) ~ x + site{more}") for more in (" + height", "")
    )
    assert column(both["probabilities"], "estimate") == pytest.approx(
        column(site["probabilities"], "estimate")
    )
    assert marks(both["curves"], "line")["b"].y == pytest.approx(
        marks(site["curves"], "line")["b"].y
    )
    assert "cannot tell the effects of site and height apart" in both["aliased"].text
    assert column(both["coefficients"], "remark")[2:] == ["includes what was left out"] * 2 + [
        "not estimable"
    ]


def test_the_printed_equation_is_precise_enough_to_use():
    blocks = blocks_of("plots.csv", "found ~ year + I(year^2)")
    lines = blocks["equation"].text.removeprefix("logit(p) = ").splitlines()
    printed = [float(x.split("×")[0].translate(str.maketrans("−", "-", ", "))) for x in lines]
    powers = 2023.0 ** np.arange(3)
    assert powers @ printed == pytest.approx(
        powers @ column(blocks["coefficients"], "estimate"), abs=0.005
    )


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (number, 0.19586, "0.196"),
        (number, -9.996, "−10.0"),
        (number, 12345.6, "12,346"),
        (number, 2.5e-9, "2.50e−9"),
        (ratio, 2.6626, "2.66"),
        (ratio, 1.00034, "1.00034"),
        (ratio, 0.00888, "0.0089"),
        (probability, 0.99996, "0.999960"),
        (p_value, 0.00004, "<0.0001"),
        (p_value, 0.0496, "0.0496"),
        (round_step, 6.7, 5),
        (round_step, 0.016, 0.02),
    ],
)
def test_rounding_hides_nothing_that_matters(write, value, text):
    assert write(value) == text


def test_an_estimate_near_one_is_no_more_exact_than_its_wide_limits():
    assert alike(ratio, 0.99952, 0.29, 3.49) == ["1.00", "0.29", "3.49"]
