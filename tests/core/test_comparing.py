"""What holds by mathematics, and what is said where a comparison makes no sense."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from logitcore.errors import Refusal
from logitcore.methods.crossvalidation import random_folds, whole_folds
from logitcore.model.rivals import read_rival, rival_of, with_rivals
from logitcore.model.spec import Spec
from logitcore.model.subsets import subsets_of
from logitcore.results import SECTIONS, compute, spec_for
from tests.core.simulated import GROUPED, grouped_table, one_row_a_trial
from tests.helpers import TABLES, blocks_of, column, context_of

SEEDS = "cbind(sprouted, sown - sprouted) ~ "


def compared(source, formula, *rivals, accepted=(), **options):
    """A rival is a formula, or changes to the first model."""
    context = context_of(source, formula, accepted=accepted, **options)
    spec, columns = context.spec, context.table.columns
    models = [
        read_rival(r, columns, spec) if isinstance(r, str) else rival_of(spec.replace(**r))
        for r in rivals
    ]
    sections = [section for section in SECTIONS if section.tab == "compare"]
    document = compute(replace(context, spec=with_rivals(spec, models)), sections)
    return {block.id: block for block in document.blocks}


def by_model(table):
    return {row["model"]: row for row in table.rows}


def pairs(blocks):
    return {(row["smaller"], row["larger"]) for row in blocks["nested_tests"].rows}


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
@pytest.mark.parametrize("seed", range(3))
def test_each_subset_is_the_model_that_its_formula_gives(seed, link):
    """With a redundant term, so that subsets differ in which columns count."""
    table = grouped_table(seed)
    blocks = compared(table, GROUPED + " + I(2 * x)", accepted=["all_subsets"], link=link)
    rows = blocks["subsets"].rows
    assert len(rows) == 5 * 4
    assert sum(column(blocks["subsets"], "weight")) == pytest.approx(1)
    assert "averaged" not in blocks
    for row in rows[::3]:
        formula = "cbind(y, n - y) ~ " + row["terms"].replace("intercept only", "1")
        [alone] = blocks_of(table, formula, "summary", link=link)["summary"].rows
        assert row["aic"] == pytest.approx(alone["aic"], abs=1e-7)


def test_averages_do_not_depend_on_how_the_work_is_cut(monkeypatch):
    def averaged():
        blocks = compared(grouped_table(4), GROUPED, accepted=["all_subsets"], method="quasi")
        return blocks["averaged"].rows[-1]

    whole = averaged()
    monkeypatch.setattr("logitcore.methods.subsets.CHUNK_SECONDS", 0)
    assert averaged() == pytest.approx(whole)


def test_with_every_term_held_in_the_average_is_the_model_itself():
    formula, always = SEEDS + "light * soaked", {"always": {"light:soaked": "in"}}
    options = {"method": "quasi", "intervals": "wald"}
    blocks = compared("trays.csv", formula, accepted=["all_subsets"], compare=always, **options)
    own = blocks_of("trays.csv", formula, "coefficients", **options)["coefficients"]
    for key in ("estimate", "se", "low"):
        assert column(blocks["averaged"], key) == pytest.approx(column(own, key), rel=1e-6)


def test_subsets_are_counted_with_marginality_up_to_the_limit():
    random = np.random.default_rng(1)
    table = {f"x{i}": random.normal(size=60) for i in range(16)} | {"y": np.resize([0, 1], 60)}
    assert len(subsets_of(context_of(table, "y ~ x0 * x1 * x2").fit.design.recipe, [])) == 19
    recipe = context_of(table, "y ~ .").fit.design.recipe
    assert len(subsets_of(recipe, [("x0",)])) == 32_768
    with pytest.raises(Refusal, match="Hold some terms in"):
        subsets_of(recipe, [])


@pytest.mark.parametrize(
    ("terms", "options", "reason"),
    [
        ("0 + light", {}, "need the intercept"),
        ("light:soaked + light:factor(warmth)", {}, "need the main effects"),
        ("light", {"method": "firth"}, "has no AIC"),
    ],
)
def test_all_subsets_say_why_they_do_not_apply(terms, options, reason):
    blocks = compared("trays.csv", SEEDS + terms, accepted=["all_subsets"], **options)
    assert reason in str(blocks["subsets_withheld"].sentences[0])


def test_separated_subsets_are_ranked_and_not_averaged():
    blocks = compared("nests.csv", "survived ~ site + cover", "cover", accepted=["all_subsets"])
    ranked = {row["terms"]: row["aicc"] for row in blocks["subsets"].rows}
    for row in blocks["comparison"].rows:
        assert ranked[row["terms"]] == pytest.approx(row["aicc"], abs=1e-6)
    assert "averaging_withheld" in blocks
    assert not {"averaged", "averaged_predictions"} & blocks.keys()


def test_a_model_that_only_adds_noise_is_pointed_out():
    blocks = compared(
        "trays.csv", SEEDS + "light + warmth + soaked", "light + warmth", accepted=["all_subsets"]
    )
    assert by_model(blocks["comparison"])[1]["only_adds_to"] == 2
    assert blocks["subsets"].rows[1]["remark"] == "Only adds soaked to rank 1"


def test_grouping_or_pooling_the_rows_changes_no_difference_when_n_is_trials():
    table, options = grouped_table(5), {"compare": {"size": "trials"}}
    grouped = compared(table, "cbind(y, n - y) ~ g + x", "g", "h", **options)
    pooled = compared(one_row_a_trial(table), "y ~ g + x", "g", "h", pool=True, **options)
    assert column(pooled["comparison"], "delta") == pytest.approx(
        column(grouped["comparison"], "delta")
    )


def test_nesting_goes_by_what_the_columns_span():
    merged = {"recodes": {"light": {"shade": "dark"}}}
    rivals = merged, "light + factor(warmth)", "light + log(warmth)", {"link": "probit"}
    blocks = compared("trays.csv", SEEDS + "light + warmth", *rivals)
    assert pairs(blocks) == {(2, 1), (1, 3), (2, 3), (4, 3)}


def test_groups_are_nested_only_within_the_same_groups():
    rivals = "fenced + (1 | observer)", "light + (light || site)", "light + (light | site)"
    blocks = compared("seedlings.csv", "first_alive ~ 1 + (1 | site)", *rivals)
    assert pairs(blocks) == {(1, 3), (1, 4), (3, 4)}
    assert "Laplace" in " ".join(blocks["comparison"].notes)


def test_the_model_before_a_remedy_is_a_rival():
    before = context_of("trays.csv", SEEDS + "warmth").spec
    blocks = compared("trays.csv", SEEDS + "warmth", method="betabinomial", before=before)
    assert {row["model"]: row["k"] for row in blocks["comparison"].rows} == {1: 3, 2: 2}
    assert blocks["nested_tests"].rows[0]["remark"] == "Conservative"
    quasi = compared("trays.csv", SEEDS + "warmth", method="quasi", before=before)
    assert by_model(quasi["comparison"])[2]["remark"] == "The same estimates as model 1"


def test_a_rival_that_cannot_be_ranked_says_why_and_costs_the_others_nothing():
    rivals = {"terms": [["gone"]]}, {"method": "quasi"}, {"method": "betabinomial"}
    rows = by_model(compared("trays.csv", SEEDS + "warmth", *rivals)["comparison"])
    assert "no column “gone”" in rows[2]["remark"]
    assert "no likelihood" in rows[3]["remark"]
    assert rows[1]["weight"] + rows[4]["weight"] == pytest.approx(1)


def test_models_with_no_row_in_common_are_not_compared():
    table = "y,a,b\n0,1,\n1,2,\n0,3,\n1,,1\n0,,2\n1,,3\n"
    assert "No row is complete" in compared(table, "y ~ a", "b")["comparison_withheld"].text


def test_a_rival_must_model_the_same_outcome():
    with pytest.raises(Refusal, match="one outcome"):
        compared("plots.csv", "found ~ area", "grazed ~ area")


@pytest.mark.parametrize("seed", range(3))
def test_folds_share_out_the_successes_and_keep_sites_whole(seed):
    counts = context_of("plots.csv", "found ~ area").fit.design.counts
    assert np.ptp(np.bincount(random_folds(counts, 7, seed), counts.successes)) <= 1
    sites = np.random.default_rng(seed).integers(-1, 20, 300)
    fold = whole_folds(sites, 6, seed)
    assert len(set(zip(sites, fold, strict=True))) == len(set(sites))
    assert set(fold) == set(range(6))


def test_cross_validation_sees_through_a_model_of_noise():
    random = np.random.default_rng(2)
    table = {f"x{i}": random.normal(size=120) for i in range(20)} | {"y": np.resize([0, 1], 120)}
    [row] = compared(table, "y ~ .", accepted=["cross_validate"])["cross_validation"].rows
    assert row["auc"] < 0.6 < row["fitted_auc"]
    assert row["slope"] < 0.5
    assert row["brier"] > 0.25


def test_a_level_that_no_other_fold_has_is_scored_for_no_model():
    table = grouped_table(6)
    table.loc[0, "g"] = "rare"
    blocks = compared(table, "cbind(y, n - y) ~ x + g", "x", accepted=["cross_validate"])
    assert "1 row could not be predicted" in " ".join(blocks["cross_validation"].notes)


def test_a_part_is_not_computed_again_for_choices_that_it_ignores():
    plain = Spec(terms=[["x"]])
    changed = with_rivals(plain, [rival_of(Spec())]).replace(view={"at": {"x": "1"}})
    parts = ("summary", "bootstrap", "all_subsets", "compare", "cross_validate", "predict")
    redone = [part for part in parts if spec_for(part, plain) != spec_for(part, changed)]
    assert redone == ["compare", "cross_validate", "predict"]


@pytest.mark.parametrize("level", ["a", "b", "c"])
@pytest.mark.parametrize(
    ("groups", "method"), [(" + (1 | site)", "binomial"), ("", "betabinomial")]
)
def test_a_long_search_under_separation_stays_within_its_subset(level, groups, method):
    table = pd.read_csv(TABLES / "seedlings.csv")
    table["alive"] *= table["plot"] != level
    outcome = "cbind(alive, planted - alive) ~ "
    blocks = compared(
        table, outcome + "light + plot" + groups, accepted=["all_subsets"], method=method
    )
    [subset] = (row for row in blocks["subsets"].rows if row["terms"] == "plot")
    alone = blocks_of(table, outcome + "plot" + groups, "summary", method=method)["summary"]
    assert subset["aic"] == pytest.approx(alone.rows[0]["aic"], abs=1e-2)


def test_a_quasi_rival_needs_no_dispersion_of_its_own():
    cells = {("a", "u"): 2, ("a", "v"): 6, ("b", "u"): 7, ("b", "v"): 5}  # successes of 10
    rows = [(g, h, int(i < y)) for (g, h), y in cells.items() for i in range(10)]
    table = pd.DataFrame(rows, columns=["g", "h", "y"])
    options = {"method": "quasi", "pool": True, "accepted": ["cross_validate"]}
    blocks = compared(table, "y ~ g + h", "g", "g * h", **options)
    ranked = by_model(blocks["comparison"])
    pearson = 3.7962037962  # on 1 df, from R's glm(cbind(y, 10 - y) ~ g + h, binomial)
    assert ranked[2]["dispersion"] == pytest.approx(pearson, rel=1e-6)
    log_likelihood = 2 * (8 * np.log(0.4) + 12 * np.log(0.6))
    assert ranked[2]["qaicc"] == pytest.approx(-2 * log_likelihood / pearson + 6 + 24 / 36)
    assert ranked[3]["qaicc"] is not None
    assert None not in column(blocks["cross_validation"], "brier")


def test_the_auc_within_folds_is_not_misled_by_unlike_sites():
    """In every site the treated row does better, so each fold's AUC is a count of pairs."""
    sites = [(1, 3), (4, 6), (7, 9), (10, 10)]
    table = "site,x,y,n\n" + "".join(
        f"s{site},{x},{y},10\n" for site, ys in enumerate(sites) for x, y in enumerate(ys)
    )

    def scores(formula, **compare):
        blocks = compared(table, formula, accepted=["cross_validate"], compare=compare)
        return blocks["cross_validation"].rows[0]

    row = scores("cbind(y, n - y) ~ x", by="site")
    areas = [(1 + b / (a + b) - (10 - b) / (20 - a - b)) / 2 for a, b in sites[:3]]
    assert (row["folds"], row["scored_folds"]) == (4, 3)
    assert row["fold_auc"] == pytest.approx(np.mean(areas))
    assert row["auc"] < 0.5
    assert scores("cbind(y, n - y) ~ x", folds=8)["fold_auc"] is None  # one row a fold
    assert scores("cbind(y, n - y) ~ 1", by="site")["fold_auc"] is None


def test_a_subset_with_random_slopes_escapes_the_optimum_nearest_the_full_model():
    random, size = np.random.default_rng(17), 80
    g, x, z = random.choice(list("abc"), size), *random.normal(size=(2, size))
    site, n = random.integers(0, 10, size), random.integers(2, 9, size)
    eta = 2 * random.normal() * x + 2 * random.normal(size=10)[site]
    y = random.binomial(n, 1 / (1 + np.exp(-eta))) * (g != "b")
    table = {"g": g, "x": x, "z": z, "site": site, "n": n, "y": y}
    blocks = compared(table, "cbind(y, n - y) ~ g + x + z + (x | site)", accepted=["all_subsets"])
    found = {row["terms"]: row["aic"] for row in blocks["subsets"].rows}
    in_glmmtmb = {"intercept only": 228.6303155, "z": 230.5888304}
    assert {terms: found[terms] for terms in in_glmmtmb} == pytest.approx(in_glmmtmb, abs=1e-4)
