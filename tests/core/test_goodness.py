from itertools import product

import numpy as np
import pytest
from scipy import stats

from logitcore.methods.bootstrap import NullDistribution
from tests.helpers import blocks_of, column

TRAYS = ("trays.csv", "cbind(sprouted, failed) ~ light + warmth", "goodness")


def bootstrap_p(*question, **options):
    blocks = blocks_of(*question, accepted=["bootstrap"], bootstrap=options)
    return column(blocks["fit_tests"], "p_bootstrap")


def test_p_counts_the_observed_table_and_its_ties():
    null = NullDistribution(np.array([5.0]), np.array([[1], [5 - 1e-9], [7], [4.99]]))
    assert null.p_values == pytest.approx([3 / 5])


def test_the_bootstrap_approaches_the_exact_p_of_a_tiny_table():
    """Ties and separated replicates carry much of the probability here."""

    def pearson(counts):
        share = sum(counts) / 9
        spread = 3 * share * (1 - share)
        return sum((y - 3 * share) ** 2 for y in counts) / spread if spread else 0

    tables = (y for y in product(range(4), repeat=3) if pearson(y) >= pearson((0, 0, 2)) - 1e-9)
    exact = sum(stats.binom.pmf(y, 3, 2 / 9).prod() for y in tables)
    question = ({"y": [0, 0, 2], "n": 3}, "cbind(y, n - y) ~ 1", "goodness")
    assert bootstrap_p(*question, replicates=99_999)[1] == pytest.approx(exact, abs=0.004)


def test_the_seed_decides_the_answer():
    assert bootstrap_p(*TRAYS, seed=5) == bootstrap_p(*TRAYS, seed=5) != bootstrap_p(*TRAYS, seed=6)


@pytest.mark.parametrize(("patterns", "withheld"), [(10, False), (11, True)])
def test_one_trial_rows_are_tested_only_if_they_pool_to_half(patterns, withheld):
    data = {"x": np.arange(20) % patterns, "y": [0, 1, 1, 0] * 5}
    blocks = blocks_of(data, "y ~ x", "goodness", accepted=["bootstrap"])
    tests = column(blocks["fit_tests"], "test")
    assert ("fit_tests_withheld" in blocks, "pearson" in tests) == (withheld, not withheld)
    assert ("le Cessie" in str(blocks["fit_verdict"].sentences[0])) == withheld


def test_only_a_quick_bootstrap_starts_by_itself():
    assert blocks_of(*TRAYS)["bootstrap"].automatic
    large = {"x": range(3000), "y": [2, 3, 4] * 1000, "n": 8}
    offer = blocks_of(large, "cbind(y, n - y) ~ x", "goodness", bootstrap={"replicates": 99_999})
    assert not offer["bootstrap"].automatic
