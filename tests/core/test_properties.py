"""What mathematics says must hold for any table."""

import numpy as np
import pytest

from tests.core.simulated import GROUPED, grouped_table, one_row_a_trial
from tests.helpers import blocks_of, column

pytestmark = pytest.mark.parametrize("seed", range(8))
LIMITS = ("estimate", "low", "high")


def numbers(table, keys=LIMITS):
    return np.array([column(table, key) for key in keys], float)


def test_grouping_and_row_order_change_no_estimate(seed):
    table = grouped_table(seed)
    grouped = blocks_of(table, GROUPED)
    single = blocks_of(one_row_a_trial(table).sample(frac=1, random_state=seed), "y ~ g * h + x")
    for name in ("coefficients", "odds_ratios", "probabilities"):
        assert numbers(single[name]) == pytest.approx(numbers(grouped[name]), rel=1e-6)


def test_swapping_the_event_mirrors_the_fit(seed):
    table = grouped_table(seed)
    forward = numbers(blocks_of(table, GROUPED)["coefficients"])
    swapped = blocks_of(table, "cbind(n - y, y) ~ g * h + x")["coefficients"]
    assert -numbers(swapped, ("estimate", "high", "low")) == pytest.approx(forward, rel=1e-6)


def test_units_and_reference_levels_change_no_probability(seed):
    table = grouped_table(seed)
    plain = blocks_of(table, GROUPED, view={"held": {"x": "1"}})
    moved = blocks_of(
        table.assign(x=6_500_000 + 100 * table.x),
        GROUPED,
        references={"g": "c"},
        view={"held": {"x": "6500100"}},
    )
    by_cell = {str(row["at"]): row for row in moved["probabilities"].rows}
    for row in plain["probabilities"].rows:
        assert [by_cell[str(row["at"])][k] for k in LIMITS] == pytest.approx(
            [row[k] for k in LIMITS]
        )
    assert moved["summary"].rows[0] == pytest.approx(plain["summary"].rows[0])


def test_intervals_contain_their_estimates_even_in_sparse_tables(seed):
    blocks = blocks_of(grouped_table(seed, rows=18, most_trials=2), GROUPED)
    for name in ("coefficients", "odds_ratios", "probabilities"):
        estimate, low, high = numbers(blocks[name])
        assert ((low < estimate) & (estimate < high)).all()
