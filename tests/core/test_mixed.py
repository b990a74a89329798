import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analyses.render.cells import shown_cells
from logitcore.errors import Refusal
from logitcore.fitting.links import LINKS
from logitcore.fitting.marginal import elimination
from logitcore.methods.likelihoods import likelihoods
from tests.core.mixed_designs import laplace_log_likelihood, mixed_design
from tests.core.simulated import one_row_a_trial
from tests.helpers import REFERENCE, TABLES, blocks_of, column, context_of

SEEDLINGS = pd.read_csv(TABLES / "seedlings.csv")
COUNTS = "cbind(alive, planted - alive) ~ light + fenced"
IN_R = json.loads((REFERENCE / "mixed_designs.json").read_text())


@pytest.mark.parametrize("seed", range(len(IN_R)))
def test_hard_designs_reach_the_best_likelihood_that_r_finds(seed):
    assert laplace_log_likelihood(seed) > IN_R[seed] - 0.001


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("random", "options"),
    [
        (" + (1 | site)", {"quadrature": 1}),
        (" + (1 | site)", {"quadrature": 5}),
        (" + (light | site) + (1 | observer)", {}),
        (" + (1 | site / plot)", {}),
        ("", {"method": "betabinomial"}),
    ],
)
def test_the_gradient_is_that_of_the_deviance(link, random, options):
    fit = context_of(SEEDLINGS, COUNTS + random, link=link, **options).fit
    at = fit.minimum.parameters + 0.1
    points = np.vstack([at, at + 1e-5 * np.eye(len(at)), at - 1e-5 * np.eye(len(at))])
    found = fit.objective.evaluate(points, np.tile(fit.whole_successes, (len(points), 1)), None)
    differences = np.subtract(*found.deviance[1:].reshape(2, -1)) / 2e-5
    assert found.gradient[0] == pytest.approx(differences, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("random", ["(1 | site / plot)", "(light | site) + (1 | observer)"])
def test_sparse_and_dense_elimination_agree(random, monkeypatch):
    dense = context_of(SEEDLINGS, f"{COUNTS} + {random}").fit
    monkeypatch.setattr(elimination, "MAX_DENSE_WORK", 0)
    sparse = context_of(SEEDLINGS, f"{COUNTS} + {random}").fit
    assert not sparse.objective.plan.dense
    assert sparse.covariance == pytest.approx(dense.covariance, rel=1e-4, abs=1e-6)


def test_quadrature_gives_the_integral_itself():
    table = SEEDLINGS.assign(group=SEEDLINGS.site + SEEDLINGS["plot"])
    context = context_of(table, "first_alive ~ light + (1 | group)")
    fit = context.fit
    intercept, slope = fit.surface.basis.to_coefficients @ fit.position
    grid = np.linspace(-9, 9, 2001)
    eta = intercept + slope * table.light.to_numpy()[:, None] + fit.spreads * grid
    logs = stats.bernoulli.logpmf(table.first_alive.to_numpy()[:, None], stats.logistic.cdf(eta))
    by_group = np.exp(pd.DataFrame(logs).groupby(table.group).sum()) @ stats.norm.pdf(grid)
    assert likelihoods(fit).log_likelihood == pytest.approx(
        np.log(by_group * 0.009).sum(), abs=1e-3
    )
    many = replace(context, spec=context.spec.replace(quadrature=201)).fit
    assert fit.minimum.parameters == pytest.approx(many.minimum.parameters, abs=1e-4)


def test_grouping_row_order_and_units_change_no_mixed_estimate():
    table = SEEDLINGS.rename(columns={"alive": "y", "planted": "n"})
    rows = (
        one_row_a_trial(table).sample(frac=1, random_state=1).assign(light=lambda t: 2000 + t.light)
    )
    grouped = blocks_of(
        table, "cbind(y, n - y) ~ light + (light | site)", "coefficients", "explained"
    )
    single = blocks_of(rows, "y ~ light + (light | site)", "coefficients", "explained")
    for key in ("estimate", "se"):
        assert single["coefficients"].rows[1][key] == pytest.approx(
            grouped["coefficients"].rows[1][key], rel=1e-4
        )
    assert single["explained"].rows[0]["icc"] == pytest.approx(
        grouped["explained"].rows[0]["icc"], rel=1e-4
    )


def test_adding_a_group_takes_nothing_away():
    plain, mixed = (
        blocks_of(SEEDLINGS, COUNTS + random, view={"without": 5})
        for random in ("", " + (1 | site)")
    )
    assert plain.keys() <= mixed.keys()


@pytest.mark.parametrize(
    ("random", "options"), [(" + (1 | site)", {}), ("", {"method": "betabinomial"})]
)
def test_no_variation_gives_the_plain_binomial_fit(random, options):
    data = {"site": np.repeat([*"abcdef"], 2), "x": [0, 1] * 6, "y": [4, 6] * 6, "n": 10}
    plain = blocks_of(data, "cbind(y, n - y) ~ x", intervals="wald")
    blocks = blocks_of(data, "cbind(y, n - y) ~ x" + random, intervals="wald", **options)
    for key in ("estimate", "se"):
        assert column(blocks["coefficients"], key) == pytest.approx(
            column(plain["coefficients"], key), rel=1e-4
        )
    assert blocks["summary"].rows[0]["aic"] == pytest.approx(plain["summary"].rows[0]["aic"] + 2)
    assert "singular" in blocks


def test_a_runaway_variance_draws_a_caution():
    assert "Do not report" in blocks_of(*mixed_design(111), "summary")["huge_variance"].text


def test_a_number_can_be_both_a_trend_and_a_group():
    blocks = blocks_of(SEEDLINGS, COUNTS + " + planted + (1 | planted)", "patterns")
    assert len(shown_cells(blocks["patterns"])) == len(SEEDLINGS)


def test_an_observation_level_effect_does_not_flatter_the_accuracy():
    plain, loose = (
        blocks_of(SEEDLINGS, "cbind(alive, planted - alive) ~ light" + random, "discrimination")
        for random in ("", " + (1 | .row)")
    )
    assert column(loose["discrimination"], "auc") == pytest.approx(
        column(plain["discrimination"], "auc")
    )


def test_few_groups_draw_a_caution():
    assert (
        "plot has 3" in blocks_of(SEEDLINGS, COUNTS + " + (1 | plot)", "summary")["few_groups"].text
    )


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        (COUNTS + " + (1 | one)", {}, "one group cannot show"),
        (COUNTS + " + (height | site)", {}, "height never varies within a group of site"),
        (COUNTS + " + (1 | site) + (1 | height)", {}, "divide the rows in the same way"),
        ("first_alive ~ light + (1 | .row)", {}, "single trials cannot show"),
        ("first_alive ~ light", {"method": "betabinomial"}, "every row here has one"),
        ("height > 7 ~ light + (1 | site)", {}, "never varies within a group"),
        (COUNTS + " + (1 | site)", {"method": "quasi"}, "only with the binomial"),
        (COUNTS + " + (light | site)", {"quadrature": 9}, "single random intercept"),
        (COUNTS + " + site + (1 | site)", {}, "both a category and a group"),
        (COUNTS + " + (1 | site) + (light | site)", {}, "in two random terms"),
        (
            "cbind(first_alive * 3, 3 - first_alive * 3) ~ 1",
            {"method": "betabinomial"},
            "act as one",
        ),
        (COUNTS + " + (site | observer)", {}, "more than 12"),
    ],
)
def test_a_mixed_model_that_cannot_be_estimated_is_refused(formula, options, message):
    table = SEEDLINGS.assign(one="a", height=SEEDLINGS.site.str[1:].astype(int))
    with pytest.raises(Refusal, match=message):
        blocks_of(table, formula, "summary", **options)


def test_a_model_too_large_for_memory_is_refused_before_it_starts():
    random = np.random.default_rng(1)
    data = {
        name: random.integers(0, most, 30_000)
        for name, most in {"a": 4000, "b": 4000, "y": 2}.items()
    }
    with pytest.raises(Refusal, match="too much memory"):
        blocks_of(data, "y ~ (1 | a) + (1 | b)", "summary")


def test_separation_with_groups_has_no_finite_estimate_and_each_remedy_mends_it():
    table = SEEDLINGS.assign(alive=SEEDLINGS.alive * (SEEDLINGS["plot"] != "b"))
    context = context_of(table, COUNTS + " + plot + (1 | site)")
    blocks = blocks_of(table, COUNTS + " + plot + (1 | site)")
    rest = blocks_of(table[table["plot"] != "b"], COUNTS + " + plot + (1 | site)", "coefficients")
    *before, infinite, after = column(blocks["coefficients"], "estimate")
    assert infinite is None
    assert [*before, after] == pytest.approx(column(rest["coefficients"], "estimate"), abs=1e-4)
    assert blocks["term_tests"].rows[2]["p"] < 1e-6
    remedies = blocks["separation"].remedies
    assert [remedy.label.split()[0] for remedy in remedies] == ["Merge", "Drop", "Remove"]
    for remedy in remedies:
        assert not replace(context, spec=context.spec.replace(**remedy.changes)).fit.separated.any()


def test_merging_levels_equals_renaming_them_in_the_file():
    merged = blocks_of(SEEDLINGS, COUNTS + " + plot", "coefficients", recodes={"plot": {"b": "c"}})
    renamed = blocks_of(
        SEEDLINGS.replace({"plot": {"b": "c + b", "c": "c + b"}}),
        COUNTS + " + plot",
        "coefficients",
    )
    assert merged["coefficients"].rows == renamed["coefficients"].rows


def test_a_groups_own_curve_passes_through_its_fitted_values():
    formula = "cbind(alive, planted - alive) ~ light + (light | site) + (1 | plot:site)"
    blocks = blocks_of(SEEDLINGS, formula, "curves", "patterns", view={"own_curves": "plot:site"})
    [strands] = [mark for mark in blocks["curves"].marks if mark.kind == "strands"]
    own = [row for row in blocks["patterns"].rows if row["at"]["plot:site"] == strands.labels[0]]
    first = min(own, key=lambda row: row["at"]["light"])
    assert (strands.x[0], strands.y[0]) == pytest.approx((first["at"]["light"], first["fitted"]))
