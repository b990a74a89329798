"""What is withheld, flagged or refused, where R would print a number regardless."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from logitcore.errors import Refusal
from logitcore.fitting.links import LINKS
from logitcore.methods.goodness import le_cessie_z
from tests.helpers import TABLES, blocks_of, column, context_of

TRAYS = "cbind(sprouted, failed) ~ light * soaked + warmth"
ETA = np.linspace(-3, 2, 11)


def all_text(blocks):
    return json.dumps([block.model_dump() for block in blocks.values()])


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_a_links_functions_agree_with_each_other(link):
    def derivative(function):
        return (function(ETA + 1e-6) - function(ETA - 1e-6)) / 2e-6

    assert np.add(*link.chances(ETA)) == pytest.approx(1)
    assert link.quantile(link.probability(ETA)) == pytest.approx(ETA)
    assert link.slope(ETA) == pytest.approx(derivative(link.probability), rel=1e-6)
    assert link.bend(ETA) * link.slope(ETA) == pytest.approx(derivative(link.slope), abs=1e-8)
    assert np.min(link.chances(np.array([-np.inf, np.inf]))) > 0


@pytest.mark.parametrize("link", ["probit", "cloglog", "cauchit"])
def test_only_the_logit_speaks_of_odds_ratios(link):
    blocks = blocks_of("trays.csv", TRAYS, link=link, view={"combinations": {"A:warmth": 1}})
    assert not re.search("odds.ratio|log odds|multiplies", all_text(blocks), re.IGNORECASE)


def test_an_extreme_outlier_is_fitted_with_exact_tails():
    """Past 8 standard deviations R and statsmodels round the chance to zero."""
    x = np.r_[np.linspace(-2, 2, 9), -12]
    n = np.r_[np.full(9, 4000), 1]
    y = np.r_[(4000 * stats.norm.cdf(x[:9])).round(), 1]
    table = blocks_of(
        {"x": x, "y": y, "n": n}, "cbind(y, n - y) ~ x", "coefficients", link="probit"
    )
    intercept, slope = column(table["coefficients"], "estimate")
    eta, density = intercept + slope * x, stats.norm.pdf(intercept + slope * x)
    residuals = y * density / stats.norm.cdf(eta) - (n - y) * density / stats.norm.sf(eta)
    assert [residuals.sum(), residuals @ x] == pytest.approx([0, 0], abs=1e-4)


@pytest.mark.parametrize("options", [{"link": "cloglog"}, {"link": "cauchit"}, {"method": "quasi"}])
def test_an_infinite_estimate_is_never_printed_as_finite(options):
    data = {"g": [*"aabbcc"], "y": [2, 5, 0, 0, 4, 7], "n": 9}
    blocks = blocks_of(data, "cbind(y, n - y) ~ g", **options)
    assert "no successes for g “b”" in blocks["separation"].text
    assert column(blocks["coefficients"], "remark") == ["", "no finite estimate", ""]
    assert column(blocks["probabilities"], "estimate") == pytest.approx([7 / 18, None, 11 / 18])
    assert [value is None for value in column(blocks["link_effects"], "estimate")] == [
        True,
        False,
        True,
    ]
    assert "equation" not in blocks


def test_separation_by_several_terms_together_names_only_those():
    random = np.random.default_rng(4)
    x, z, other = random.integers(-3, 4, (3, 150))
    y = np.where(x == z, random.integers(0, 2, 150), x > z)
    text = blocks_of({"x": x, "z": z, "other": other, "y": y}, "y ~ x + z + other", "summary")[
        "separation"
    ].text
    assert "Quasi-complete separation: the outcome is given without error by x and z (" in text


def test_an_empty_cell_is_named():
    blocks = blocks_of(
        {"g": [*"aab"], "h": [*"uvu"], "y": [2, 5, 9], "n": 10}, "cbind(y, n - y) ~ g * h"
    )
    assert "no rows for g “b” with h “v”" in blocks["aliased"].text


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("found ~ habitat + grazed", {}, "Pool the rows, to treat them as 6 groups"),
        ("found ~ soil.ph + area", {"pool": True}, "Pooling would not help"),
        ("found ~ habitat * grazed", {"pool": True}, "nothing to estimate dispersion from"),
    ],
)
def test_quasi_is_refused_where_dispersion_cannot_be_estimated(formula, options, message):
    with pytest.raises(Refusal, match=message) as refusal:
        blocks_of("plots.csv", formula, method="quasi", **options)
    assert refusal.value.control == "model"


def test_a_case_control_study_keeps_its_odds_ratios_and_has_no_probabilities():
    formula = "found ~ habitat + grazed + area"
    usual, sampled = (blocks_of("plots.csv", formula, case_control=on) for on in (False, True))
    assert sampled["odds_ratios"].rows == usual["odds_ratios"].rows
    withheld = {
        "curves",
        "probabilities",
        "probability_plot",
        "probability_effects",
        "marginal_means",
        "calibration",
        "dose_plot",
        "effective_doses",
    }
    assert usual.keys() - sampled.keys() == withheld
    assert sampled["discrimination"].rows[0]["brier"] is None
    assert sampled["classification_rates"].rows[0].keys() == {"sensitivity", "specificity"}
    assert "odds" not in sampled["contingency"].rows[0]


def test_under_an_interaction_every_odds_ratio_says_where_it_holds():
    blocks = blocks_of(
        "trays.csv", "cbind(sprouted, failed) ~ soaked * warmth", view={"held": {"warmth": "10"}}
    )
    _, soaked, _, both = column(blocks["coefficients"], "estimate")
    assert column(blocks["odds_ratios"], "where") == ["warmth = 10", "soaked = no", "soaked = yes"]
    assert blocks["odds_ratios"].rows[0]["estimate"] == pytest.approx(np.exp(soaked + 10 * both))


def test_a_probability_outside_its_categorys_range_is_flagged():
    data = {"g": [*"aabb"], "x": [1, 4, 3, 9], "y": [1, 3, 2, 4], "n": 6}
    blocks = blocks_of(data, "cbind(y, n - y) ~ g + x", view={"held": {"x": "8"}})
    assert column(blocks["probabilities"], "remark") == ["extrapolated in x (observed 1 to 4)", ""]


def test_hosmer_lemeshow_declines_under_three_bins():
    tests = blocks_of("trays.csv", "cbind(sprouted, failed) ~ soaked", "goodness")["fit_tests"]
    assert column(tests, "test") == ["deviance", "pearson"]
    assert "it needs 3" in " ".join(tests.notes)


@pytest.mark.parametrize("link", LINKS)
def test_the_le_cessie_statistic_is_standard_normal_under_every_link(link):
    random, x = np.random.default_rng(5), np.linspace(-2, 2, 40)
    outcomes = random.binomial(30, LINKS[link].probability(0.8 * x - 0.3), (150, 40))
    fits = (
        context_of({"x": x, "y": y, "n": 30}, "cbind(y, n - y) ~ x", link=link).fit
        for y in outcomes
    )
    assert stats.kstest([le_cessie_z(fit) for fit in fits], "norm").pvalue > 0.01


def test_the_bootstrap_leads_when_expected_counts_are_small():
    waiting, done = (
        blocks_of("trays.csv", TRAYS, "goodness", accepted=a) for a in ([], ["bootstrap"])
    )
    assert "needs the bootstrap" in str(waiting["fit_verdict"].sentences[0])
    assert "bootstrapped Pearson" in str(done["fit_verdict"].sentences[0])


def test_diagnostics_name_spreadsheet_rows_after_others_are_dropped():
    plots = pd.read_csv(TABLES / "plots.csv")
    blocks = blocks_of("plots.csv", "found ~ habitat + soil.ph")
    for row in blocks["patterns"].rows:
        first = plots.loc[row["key"] - 2]
        assert row["rows"].startswith(str(row["key"]))
        assert row["at"] == {"habitat": first.habitat, "soil.ph": first["soil.ph"]}
    points = blocks["residuals"].marks[-1]
    assert points.keys == column(blocks["patterns"], "key")
    assert points.labels[0].split()[1].rstrip(",") == "2"


def test_the_envelope_holds_a_true_model_and_not_an_overdispersed_one():
    random, x = np.random.default_rng(6), np.linspace(-1, 1, 80)

    def share_outside(noise):
        data = {"x": x, "n": 40, "y": random.binomial(40, expit(x + random.normal(0, noise, 80)))}
        figure = blocks_of(data, "cbind(y, n - y) ~ x", "half_normal", accepted=["envelope"])
        points, band, _ = figure["half_normal"].marks
        return np.mean(np.greater(points.y, band.high))

    # A table's points leave the envelope together, so the 2.5% holds only over many tables.
    assert np.mean([share_outside(0) for _ in range(100)]) == pytest.approx(0.03, abs=0.025)
    assert share_outside(0.8) > 0.8


def test_thinning_keeps_the_outlier():
    x = np.linspace(-1, 1, 5000)
    y = np.where(np.arange(5000) == 1234, 50, (50 * expit(x)).round())
    blocks = blocks_of(
        {"x": x, "y": y, "n": 50}, "cbind(y, n - y) ~ x", "residual_plots", "patterns"
    )
    assert "Row 1236" in blocks["residuals"].marks[-1].labels
    assert blocks["patterns"].rows[0]["rows"] == "1236"


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
@pytest.mark.parametrize("far", [-5000, -60, 60, 5000])
def test_a_far_row_that_agrees_with_the_rest_changes_nothing(link, far):
    near = {"x": [-1, 0, 1, 2], "y": [1, 4, 6, 9], "n": 10}
    wide = near | {
        "x": [*near["x"], far],
        "y": [*near["y"], 10 * (far > 0)],
    }
    first, second = (blocks_of(data, "cbind(y, n - y) ~ x", link=link) for data in (near, wide))
    for key in ("estimate", "se"):
        assert column(second["coefficients"], key) == pytest.approx(
            column(first["coefficients"], key), rel=1e-5
        )


def test_a_wrong_shape_that_pearson_misses_is_still_a_poor_fit():
    # Counts that follow a curve with no noise at all: less scatter than Pearson expects.
    x = np.linspace(-2, 2, 300)
    data = {"x": x, "n": 6, "y": (6 * expit(x + 0.4 * x**2 - 1)).round()}
    blocks = blocks_of(data, "cbind(y, n - y) ~ x", "goodness", accepted=["bootstrap"])
    assert blocks["fit_tests"].rows[1]["p_bootstrap"] > 0.05
    assert "fits poorly (le Cessie" in str(blocks["fit_verdict"].sentences[0])


@pytest.mark.parametrize("flip", [False, True])
def test_a_number_with_two_values_changes_from_one_to_the_other(flip):
    blocks = blocks_of(
        {"x": [0, 1], "y": [8, 3], "n": [10, 30]}, "cbind(y, n - y) ~ x", view={"flip": flip}
    )
    [row] = blocks["probability_effects"].rows
    assert [row["start"], row["end"]] == pytest.approx([0.8, 0.1][:: -1 if flip else 1])


def test_separated_rows_add_no_degrees_of_freedom():
    data = pd.DataFrame({"g": [*"aaabbbccc"], "y": [2, 7, 4, 0, 0, 0, 4, 1, 8], "n": 9})
    whole, rest = (
        blocks_of(d, "cbind(y, n - y) ~ g", method="quasi") for d in (data, data[data.g != "b"])
    )
    assert whole["coefficients"].rows[2] == pytest.approx(rest["coefficients"].rows[1])


def test_a_refit_that_separates_is_compared_with_a_fit_by_the_same_method():
    data = {"x": range(10), "y": [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]}
    shown = blocks_of(data, "y ~ x", "without", view={"without": 7})["without"]
    firth = blocks_of(data, "y ~ x", "coefficients", method="firth")["coefficients"]
    assert column(shown, "before") == pytest.approx(column(firth, "estimate"))


def test_case_control_without_an_intercept_is_refused():
    with pytest.raises(Refusal, match="needs the intercept"):
        blocks_of("plots.csv", "found ~ 0 + area", case_control=True)


def test_a_step_in_a_scaled_number_is_in_its_own_units():
    plain, scaled = (
        blocks_of("plots.csv", f"found ~ {term}", view={"per": {"area": 3}})
        for term in ("area", "scale(area)")
    )
    assert column(scaled["odds_ratios"], "estimate") == pytest.approx(
        column(plain["odds_ratios"], "estimate")
    )


def test_a_combination_that_lost_a_coefficient_has_no_value():
    view = {"combinations": {"A:lightfull": 1, "A:warmth": 2}}
    table = blocks_of("trays.csv", TRAYS, view=view, references={"light": "full"})["combinations"]
    assert column(table, "estimate") == [None]
    assert "A weights lightfull, which is no longer a coefficient" in table.notes[0]
