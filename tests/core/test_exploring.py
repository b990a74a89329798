import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcore.data.differences import differences
from logitcore.sections.exploring import observed_proportions, pairwise_correlations
from tests.helpers import context_of, table_of


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_correlations_use_the_rows_that_each_pair_has(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(30, 4)).cumsum(axis=1)).mask(
        random.random((30, 4)) < 0.3
    )
    found, _ = pairwise_correlations(list(frame.to_numpy().T + 5e6))
    assert found == pytest.approx(frame.corr(min_periods=3).to_numpy(), abs=1e-7, nan_ok=True)


def test_observed_proportions_count_trials_and_have_wilsons_limits():
    data = {"g": ["a", "a", "b"], "y": [1, 4, 0], "n": [2, 8, 5]}
    [figure] = observed_proportions(context_of(data, "cbind(y, n - y) ~ g"))
    [mark] = figure.marks
    assert mark.y == [0.5, 0]
    # prop.test(5, 10, correct = FALSE) and prop.test(0, 5, correct = FALSE)
    assert mark.high == pytest.approx([0.7634069, 0.4344825])


@pytest.mark.parametrize(
    ("new", "removed", "added", "edited"),
    [
        ("g,x\nb,2\na,1.0\na,1\n", [], [], []),
        ("g,x\nc,0\na,1\na,1\nb,2\n", [], [0], []),
        ("g,x\na,1\nb,2\n", [1], [], []),
        ("g,x\na,7\na,1\nb,\n", [], [], [0, 2]),
    ],
)
def test_rows_are_matched_by_what_they_hold(new, removed, added, edited):
    found = differences(table_of("g,x\na,1\na,1\nb,2\n"), table_of(new))
    assert [part.tolist() for part in (found.removed, found.added, found.edited[0])] == [
        removed,
        added,
        edited,
    ]
