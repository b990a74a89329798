"""Faults in space and time, in the layouts that field studies have."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from logitcore.checks.moran import moran
from tests.core.test_checkup import findings

TIME, PLACE = {"time": "when"}, {"x": "east", "y": "north"}
COUNTS = "cbind(k, 8 - k) ~ x"


def drawn(eta, trials=8, **columns):
    random = np.random.default_rng(11)
    x = random.normal(size=len(eta)).round(2)
    return pd.DataFrame({**columns, "x": x, "k": random.binomial(trials, expit(eta + x / 2))})


@pytest.mark.parametrize(("column", "named"), [("when", TIME), ("east", PLACE)])
def test_naming_a_column_does_not_hide_its_trend(column, named):
    steps = np.tile(np.arange(6), 100)
    table = drawn(1.4 - 0.5 * steps, 1, north=0, **{column: 2020 + steps})
    unnamed, found = (findings(table, "k ~ x", checkup=c)["omitted"] for c in ({}, named))
    assert (found.brief, found.verdict) == (f"{column} matters and is not in the model", "caution")
    assert found.p == unnamed.p


def test_one_row_a_year_is_not_taken_for_row_numbers():
    table = drawn(np.linspace(2, -2, 10), year=range(2010, 2020))
    assert findings(table, COUNTS)["omitted"].brief == "year matters and is not in the model"
    assert findings(table, COUNTS)["omitted"].flagged


def test_a_group_for_years_does_not_hide_their_trend():
    years = np.arange(10).repeat(15)
    found = findings(drawn(1.5 - years / 3, year=2010 + years), COUNTS + " + (1 | year)")["omitted"]
    assert found.flagged
    assert found.sentence.startswith("year is in the model only as a group")
    assert [fix.label for fix in found.fixes] == ["Add year as a predictor"]


def test_a_trend_in_years_does_not_hide_good_and_bad_years():
    years = np.arange(20).repeat(30)
    table = drawn(np.random.default_rng(1).normal(size=20)[years], 1, year=2000 + years)
    found = findings(table, "k ~ x + year")["clustering"]
    assert (found.verdict, [fix.label for fix in found.fixes]) == (
        "problem",
        ["Add year as a group"],
    )


def test_revisits_that_are_alike_are_found_from_the_coordinates_alone():
    random, site = np.random.default_rng(1), np.arange(30).repeat(15)
    east, north, effect = random.normal(size=(30, 3)).round(3)[site].T
    found = findings(drawn(1.2 * effect, 1, east=east, north=north), "k ~ x", checkup=PLACE)
    assert found["clustering"].verdict == "problem"


@pytest.mark.parametrize(("waves", "verdict"), [(1, "problem"), (0, "ok")])
def test_sites_are_compared_when_each_row_has_its_own_position(waves, verdict):
    random, site = np.random.default_rng(2), np.arange(60).repeat(10)
    east, north = (random.uniform(0, 1e4, (60, 2))[site] + random.normal(0, 20, (600, 2))).T
    eta = waves * (np.sin(east / 1500) + np.sin(north / 1500)) + random.normal(0, 0.4, 60)[site]
    table = drawn(eta, site=site, east=east.round(), north=north.round())
    found = findings(table, COUNTS + " + (1 | site)", checkup=PLACE)["spatial"]
    assert (found.verdict, "groups of site (60 in all)" in found.sentence) == (verdict, True)


@pytest.mark.parametrize("term", ["(1 | bird)", "bird"])
@pytest.mark.parametrize(("memory", "verdict"), [(0.8, "problem"), (0, "ok")])
def test_short_series_are_judged_against_their_own_chance(term, memory, verdict):
    lags = abs(np.arange(6) - np.arange(6)[:, None])
    eta = np.random.default_rng(3).multivariate_normal(
        np.zeros(6), memory**lags, 90, method="cholesky"
    )
    table = drawn(eta.ravel(), bird=[f"b{i // 6}" for i in range(540)], when=np.tile(range(6), 90))
    assert findings(table, f"{COUNTS} + {term}", checkup=TIME)["temporal"].verdict == verdict


def test_the_expected_likeness_is_the_mean_over_every_shuffle_within_series():
    values, series = np.array([3.0, -1, 0.5, 2, -2, 7, 1]), np.array([0, 0, 0, 1, 1, 1, 1])
    earlier = np.array([0, 1, 3, 4, 5])
    pairs = np.r_[earlier, earlier + 1], np.r_[earlier + 1, earlier]
    shuffles = product(permutations(values[:3]), permutations(values[3:]))
    every = [moran(np.r_[a, b], series, *pairs).observed for a, b in shuffles]
    assert moran(values, series, *pairs).expected == pytest.approx(np.mean(every))


def test_a_check_that_cannot_be_made_gives_the_true_reason():
    table = drawn(np.zeros(200), when=np.arange(20).repeat(10))
    exact = findings(table, COUNTS + " + factor(when)", checkup=TIME)["temporal"]
    assert exact.sentence.startswith("The model fits each time exactly")
    few = findings(table[table.when < 6], COUNTS, checkup=TIME)["temporal"]
    assert few.sentence.endswith("There are 6.")
