"""What mathematics says must hold for any table."""

import numpy as np
import pytest

from logitcore.fitting.links import LINKS
from logitcore.model.design import group_rows
from tests.core.simulated import GROUPED, grouped_table, one_row_a_trial
from tests.helpers import blocks_of, column

pytestmark = pytest.mark.parametrize("seed", range(8))
LIMITS = ("estimate", "low", "high")
TESTS = ("statistic", "df", "p")


def numbers(table, keys=LIMITS):
    return np.array([column(table, key) for key in keys], float)


def same(first, second, keys=LIMITS):
    return numbers(first, keys) == pytest.approx(numbers(second, keys), rel=1e-5, nan_ok=True)


def link_for(seed):
    return list(LINKS)[seed % len(LINKS)]


def test_grouping_and_row_order_change_no_estimate(seed):
    table, link = grouped_table(seed), link_for(seed)
    grouped = blocks_of(table, GROUPED, link=link)
    rows = one_row_a_trial(table).sample(frac=1, random_state=seed)
    single = blocks_of(rows, "y ~ g * h + x", link=link)
    for name in ("coefficients", "link_effects", "probability_effects", "probabilities"):
        assert same(single[name], grouped[name])
    assert same(single["term_tests"], grouped["term_tests"], TESTS)
    assert single["discrimination"].rows[0] == pytest.approx(grouped["discrimination"].rows[0])
    by_trial, by_row = (numbers(b["fit_tests"], TESTS)[:, -2:] for b in (single, grouped))
    assert by_trial == pytest.approx(by_row, rel=1e-5, nan_ok=True)


def test_swapping_the_event_mirrors_a_logit_fit(seed):
    table = grouped_table(seed)
    forward, swapped = blocks_of(table, GROUPED), blocks_of(table, "cbind(n - y, y) ~ g * h + x")
    mirrored = -numbers(swapped["coefficients"], ("estimate", "high", "low"))
    assert mirrored == pytest.approx(numbers(forward["coefficients"]), rel=1e-6)
    assert same(swapped["term_tests"], forward["term_tests"], TESTS)
    assert swapped["discrimination"].rows[0] == pytest.approx(forward["discrimination"].rows[0])


@pytest.mark.parametrize("formula", [GROUPED, "cbind(y, n - y) ~ 0 + h + g + x"])
@pytest.mark.parametrize("method", ["binomial", "quasi", "firth"])
def test_row_order_units_and_reference_levels_change_no_test(seed, formula, method):
    table = grouped_table(seed)
    plain = blocks_of(table, formula, method=method, view={"held": {"x": "1"}})
    moved = blocks_of(
        table.assign(x=6_500_000 + 100 * table.x)[::-1],
        formula,
        method=method,
        references={"g": "c", "h": "v"},
        view={"held": {"x": "6500100"}},
    )
    assert numbers(moved["term_tests"], TESTS)[:, :-1] == pytest.approx(
        numbers(plain["term_tests"], TESTS)[:, :-1], rel=1e-4
    )
    assert method == "quasi" or same(moved["fit_tests"], plain["fit_tests"], TESTS)
    assert moved["summary"].rows[0] == pytest.approx(plain["summary"].rows[0])
    for blocks in (plain, moved):
        blocks["probabilities"].rows.sort(key=lambda row: sorted(row["at"].items()))
    assert same(moved["probabilities"], plain["probabilities"])


def test_intervals_contain_their_estimates_even_in_sparse_tables(seed):
    blocks = blocks_of(grouped_table(seed, rows=18, most_trials=2), GROUPED)
    for name in ("coefficients", "odds_ratios", "probabilities", "marginal_means"):
        estimate, low, high = numbers(blocks[name])
        assert ((low < estimate) & (estimate < high)).all()


def test_flipping_inverts_exactly_the_odds_ratios_below_one(seed):
    table = grouped_table(seed)
    coded, flipped = (blocks_of(table, GROUPED, view={"flip": flip}) for flip in (False, True))
    estimate, low, high = numbers(coded["odds_ratios"])
    expected = np.where(estimate < 1, [1 / estimate, 1 / high, 1 / low], [estimate, low, high])
    assert numbers(flipped["odds_ratios"]) == pytest.approx(expected)
    labels = (np.array(column(b["odds_ratios"], "comparison")) for b in (coded, flipped))
    assert np.not_equal(*labels).tolist() == (estimate < 1).tolist()
    assert min(flipped["forest"].marks[-1].x) > 0


def test_leverages_sum_to_the_number_of_coefficients(seed):
    blocks = blocks_of(grouped_table(seed), GROUPED, "patterns", link=link_for(seed))
    assert sum(column(blocks["patterns"], "leverage")) == pytest.approx(7)


def test_term_tests_match_separate_fits_of_the_smaller_models(seed):
    table, link = grouped_table(seed, rows=30 * 4 ** (seed // 2)), link_for(seed)

    def deviance(*terms):
        formula = f"cbind(y, n - y) ~ {' + '.join(terms)}"
        return blocks_of(table, formula, "summary", link=link)["summary"].rows[0]["deviance"]

    tests = blocks_of(table, "cbind(y, n - y) ~ g + h + x", "term_tests", link=link)["term_tests"]
    rises = np.array([deviance(*kept) for kept in ("hx", "gx", "gh")]) - deviance(*"ghx")
    assert column(tests, "statistic")[:3] == pytest.approx(rises, abs=1e-7)


@pytest.mark.parametrize("values", [2, 12, 10_000])
def test_rows_are_grouped_only_when_alike_in_every_column(seed, values):
    random = np.random.default_rng(seed)
    rows = random.integers(values, size=(200, 70)).astype(float)
    rows[:100, :-1] = rows[100:, :-1]
    if seed % 2:
        rows[:50] = rows[100:150]
    first_seen = {}
    expected = [first_seen.setdefault(tuple(row), len(first_seen)) for row in rows]
    found = group_rows(rows.T, len(rows))
    assert found.group.tolist() == expected
    assert found.first.tolist() == [expected.index(group) for group in range(len(first_seen))]
