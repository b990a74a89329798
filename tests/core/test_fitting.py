import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import logit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from logitcore.fitting.sampling import BinomialSampler
from tests.core.simulated import GROUPED, grouped_table
from tests.helpers import blocks_of, column, context_of


def separable_rows(matrix, successes, trials):
    """By the definition: one linear program a row, with no shortcut."""
    signed = np.vstack([matrix[successes > 0], -matrix[successes < trials]])
    margins = (
        -optimize.linprog(-sign * row, -signed, np.zeros(len(signed)), bounds=(-1, 1)).fun
        for row, sign in zip(matrix, np.where(successes > 0, 1, -1), strict=True)
    )
    return [margin > 1e-7 for margin in margins]


@pytest.mark.parametrize("seed", range(40))
def test_separation_is_found_exactly(seed):
    table = grouped_table(seed, rows=12 + seed, most_trials=1 + seed % 2)
    fit = context_of(table, GROUPED).fit
    design = fit.design
    expected = separable_rows(design.matrix, design.by_pattern.successes, design.by_pattern.trials)
    assert fit.separated.tolist() == expected


def test_separation_is_named_and_firth_adds_a_half_to_each_count():
    blocks = blocks_of({"g": [*"ab"], "y": [3, 0], "n": [8, 6]}, "cbind(y, n - y) ~ g")
    assert "no successes for g “b”" in blocks["separation"].text
    assert column(blocks["probabilities"], "estimate") == pytest.approx([3.5 / 9, 0.5 / 7])
    assert blocks["summary"].rows[0]["aic"] is None


def test_a_threshold_that_separates_is_named():
    blocks = blocks_of({"x": range(8), "y": [0] * 4 + [1] * 4}, "y ~ x")
    assert "Complete separation: a threshold in x" in blocks["separation"].text


def test_steep_or_saturated_fits_are_not_called_separated():
    steep = {"x": [*range(200), 99.01], "y": [0] * 100 + [1] * 100 + [0]}
    steep["y"][99] = 1
    assert "separation" not in blocks_of(steep, "y ~ x")
    saturated = blocks_of({"g": [*"ab"], "y": [3, 7], "n": 10}, "cbind(y, n - y) ~ g")
    assert "separation" not in saturated
    assert column(saturated["coefficients"], "estimate") == pytest.approx(
        [logit(0.3), 2 * logit(0.7)]
    )
    assert "a coefficient for every row" in saturated["fit_tests_withheld"].text


def test_an_empty_cell_has_no_estimate_and_spoils_no_other():
    data = {"g": [*"aab"], "h": [*"uvu"], "y": [2, 5, 9], "n": 10}
    blocks = blocks_of(data, "cbind(y, n - y) ~ g * h")
    assert "gb:hv" in blocks["aliased"].text
    *known, empty = column(blocks["probabilities"], "estimate")
    assert (known, empty) == (pytest.approx([0.2, 0.5, 0.9]), None)
    ratios = {(r["variable"], r["where"]): r["estimate"] for r in blocks["odds_ratios"].rows}
    assert ratios["g", "h = u"] == pytest.approx(36)
    assert ratios["g", "h = v"] is None


def test_raw_powers_of_the_year_fit_as_well_as_centred_ones():
    raw = blocks_of("plots.csv", "found ~ year + I(year^2) + I(year^3)")
    centred = blocks_of(
        "plots.csv", "found ~ I(year - 2015) + I((year - 2015)^2) + I((year - 2015)^3)"
    )
    assert raw["summary"].rows[0] == pytest.approx(centred["summary"].rows[0], rel=1e-9)
    assert raw["curves"].marks[0].high == pytest.approx(centred["curves"].marks[0].high, rel=1e-6)


@pytest.mark.parametrize("batch", [1, 3, 400])
def test_batched_refits_agree_with_statsmodels(batch):
    fit = context_of("trays.csv", "cbind(sprouted, failed) ~ light + soaked").fit
    design, trials = fit.design, fit.design.counts.trials
    outcomes = (
        np.random.default_rng(1).binomial(trials.astype(int), 0.3, (batch, len(trials))) * 1.0
    )
    refitted = fit.refit(outcomes)
    for index in {0, batch - 1}:
        counts = np.column_stack([outcomes[index], trials - outcomes[index]])
        expected = GLM(counts, design.matrix[design.patterns.group], Binomial()).fit(tol=1e-12)
        assert refitted[index] == pytest.approx(logit(expected.mu), abs=1e-6)


@pytest.mark.parametrize("trials", [1, 7, 8, 300, 5000])
def test_simulated_counts_are_binomial(trials):
    sizes, chances = np.array([trials, 1.0]), np.array([0.37, 0.9])
    draws = BinomialSampler(sizes, (chances, 1 - chances)).draw(np.random.default_rng(2), 40_000)
    for size, chance, drawn in zip(sizes, chances, draws.T, strict=True):
        support = np.arange(size + 1)
        empirical = np.searchsorted(np.sort(drawn), support, "right") / len(drawn)
        # The Dvoretzky-Kiefer-Wolfowitz bound at a level of 0.001.
        assert np.abs(empirical - stats.binom.cdf(support, size, chance)).max() < 0.00975
