"""Each fault in the data is refused beside the right control, naming the cell and the remedy."""

import pytest

from logitcore.errors import Refusal
from logitcore.model.outcome import out_of_trials
from logitcore.model.spec import Outcome
from tests.helpers import blocks_of, context_of, table_of

X = [1, 2, 3, 4]
SHARE = {"outcome": {"form": "proportion", "partner": "n"}}


@pytest.mark.parametrize(
    ("data", "formula", "options", "control", "words"),
    [
        ({"y": [1, 1, 1, 1]}, "y ~ x", {}, "outcome", ["y", "“1” in every row"]),
        ({"y": [*"abab"[:3], "c"]}, "y ~ x", {}, "outcome", ["3 values", "“c”", "row 5"]),
        ({"y": [1, 2, 2, 1]}, "y ~ x", {}, "outcome", ["event", "“1” or “2”"]),
        ({"y": [*"abab"]}, "y ~ x", {"outcome": {"event": "z"}}, "outcome", ["never “z”"]),
        ({"y": [0, 0.5, 1, 1]}, "y ~ x", {}, "outcome", ["0.5", "trials"]),
        ({"y": [1, 9, 2, 3], "n": 5}, "cbind(y, n - y) ~ x", {}, "outcome", ["row 3", "9", "5"]),
        (
            {"y": [1, 1, -2, 3], "n": 5},
            "cbind(y, n) ~ x",
            {},
            "outcome",
            ["row 4", "-2", "negative"],
        ),
        (
            {"y": [1.5, 1, 2, 3], "n": 5},
            "cbind(y, n) ~ x",
            {},
            "outcome",
            ["row 2", "1.5", "whole"],
        ),
        ({"y": 0, "n": 5}, "cbind(y, n) ~ x", {}, "outcome", ["0 successes in 20 trials"]),
        ({"y": [*"abab"], "n": 5}, "cbind(y, n) ~ x", {}, "outcome", ["y holds text", "“a”"]),
        ({"y": [20, 40, 60, 0], "n": 5}, "y ~ x", SHARE, "outcome", ["row 2", "y / 100"]),
        ({"y": [0.2, 0.5, 0.4, 0], "n": 5}, "y ~ x", SHARE, "outcome", ["row 3", "0.5 of 5"]),
        (
            {"y": [0, 1, 1, 0]},
            "y ~ log(x - 1)",
            {},
            "predictors",
            ["row 2", "x is 1", "above zero"],
        ),
        ({"y": [0, 1, 1, 0]}, "y ~ sqrt(2 - x)", {}, "predictors", ["row 4", "1 more row"]),
        ({"y": [0, 1, 1, 0], "z": "bog"}, "y ~ z", {}, "predictors", ["z is “bog” in every row"]),
        ({"y": [0, 1, 1, 0]}, "y ~ x + y", {}, "predictors", ["y is the outcome"]),
        ({"y": [0, 1, None, None], "z": [None, None, 1, 2]}, "y ~ z", {}, "predictors", ["No row"]),
        ({"y": [0, 1, 1, 0]}, "y ~ 0", {}, "formula", ["no intercept"]),
    ],
)
def test_refusal(data, formula, options, control, words):
    with pytest.raises(Refusal) as refusal:
        blocks_of({"x": X} | data, formula, **options)
    assert refusal.value.control == control
    assert [word for word in words if word not in refusal.value.message] == []


def test_a_model_past_the_limit_is_refused_before_it_is_built():
    data = {"y": [0, 1] * 600, "tag": [f"t{i}" for i in range(1200)]}
    with pytest.raises(Refusal, match=r"1,200 coefficients.*500.*tag"):
        blocks_of(data, "y ~ tag")


def test_rows_left_out_keep_their_spreadsheet_numbers():
    text = "y,n,x\n1,4,1\n2,4,\n0,0,3\n\n3,4,4\n,4,5\n1,4,2\n"
    blocks = blocks_of(text, "cbind(y, n - y) ~ x")
    reasons = {row["reason"]: row["rows"] for row in blocks["rows_left_out"].rows}
    assert reasons == {"y is missing": "7", "x is missing": "3", "there are no trials": "4"}
    assert blocks["summary"].rows[0]["rows"] == 3


def test_a_log_of_zero_in_a_row_that_is_left_out_does_no_harm():
    data = {"y": [None, 0, 1, 0, 1], "x": [0, 1, 2, 3, 4]}
    assert blocks_of(data, "y ~ log(x)")["summary"].rows[0]["rows"] == 4


def test_rounded_proportions_stand_for_whole_counts():
    context = context_of({"y": [0.33, 0.67, 0.14], "n": [3, 3, 7]}, "y ~ 1", **SHARE)
    assert context.fit.design.counts.successes.tolist() == [1, 2, 1]


def test_zeros_and_ones_out_of_several_trials_are_ambiguous():
    with pytest.raises(Refusal, match="counts or proportions"):
        out_of_trials(table_of({"y": [0, 1], "n": [5, 5]}), Outcome(response="y"), "n")
