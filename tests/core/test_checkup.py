"""The check-up's statistics against R's, and its verdicts on tables whose truth is known."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.checkup_designs import FAULTS, Design, simulate
from logitcore.checks.autocorrelation import pooled
from logitcore.checks.examination import examine
from logitcore.checks.moran import moran
from logitcore.checks.residuals import residuals
from logitcore.checks.subject import Subject
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.methods.likelihoods import likelihoods
from logitcore.sections.checkup import checkup
from tests.helpers import REFERENCE, TABLES, context_of

R = json.loads((REFERENCE / "checkup.json").read_text())
TRAYS, VISITS = (pd.read_csv(TABLES / name) for name in ("trays.csv", "visits.csv"))
SPROUTING = "cbind(sprouted, failed) ~ light + soaked + warmth"
CATCH = "cbind(caught, traps - caught) ~ depth"
GROUPED, MIXED = Design(100, (10, 30)), Design(120, (10, 30), sites=15)


def subject_of(context):
    return Subject(context.spec, context.fit)


def findings(source, formula, **options):
    return examine(subject_of(context_of(source, formula, **options))).findings


def blocks(context):
    return {block.id: block for block in checkup(context)}


@pytest.mark.parametrize("case", R["sizes"], ids=lambda case: f"{case['check']} {case['file']}")
def test_sizes_are_those_of_r(case):
    found = findings(case["file"], case["formula"], link=case.get("link", "logit"))
    assert found[case["check"]].size == pytest.approx(case["size"], rel=1e-6)


def test_inflation_in_a_mixed_model_is_that_of_car():
    found = findings("seedlings.csv", R["mixed_vif"]["formula"], quadrature=1)
    assert found["collinearity"].size == pytest.approx(R["mixed_vif"]["size"], rel=2e-3)


def test_score_tests_are_raos():
    subject = subject_of(context_of("plots.csv", "found ~ habitat + soil.ph + area + year"))
    squares = subject.fit.design.values["year"][:, None] ** 2
    assert subject.working.test(squares).statistic == pytest.approx(R["rao"]["year_squared"])

    working = subject_of(context_of("trays.csv", SPROUTING, link="probit")).working
    test = working.test(pd.get_dummies(TRAYS.light).mul(TRAYS.warmth, axis=0).to_numpy(float))
    assert (test.df, test.statistic) == (2, pytest.approx(R["rao"]["warmth_by_light"]))


@pytest.mark.parametrize("groups", ["(1 | site)", "(light | site) + (1 | observer)"])
def test_a_score_test_with_groups_is_near_the_likelihood_ratio(groups):
    small, large = (
        context_of("seedlings.csv", f"cbind(alive, planted - alive) ~ {terms} + {groups}")
        for terms in ("light", "light + fenced")
    )
    ratio = 2 * (large.fit.trial_log_likelihood - small.fit.trial_log_likelihood)
    test = subject_of(small).working.test(large.fit.design.values["fenced"][:, None])
    assert test.statistic == pytest.approx(ratio, rel=0.05)


def test_morans_i_is_that_of_ape_with_revisits_pooled():
    found = findings(VISITS, CATCH, checkup={"x": "east", "y": "north", "time": "day"})
    for check in ("spatial", "temporal"):
        assert found[check].size == pytest.approx(R[check]["observed"])
    assert (found["spatial"].verdict, found["temporal"].verdict) == ("problem", "ok")

    working = subject_of(context_of(VISITS, CATCH)).working
    places = pooled(working, VISITS.east.to_numpy(), VISITS.north.to_numpy())
    nearest = np.linalg.norm(places.points - places.points[:, None], axis=2).argsort()[:, 1:9]
    own = moran(places.values, places.series, np.arange(60).repeat(8), nearest.ravel())
    assert {key: getattr(own, key) for key in R["spatial"]} == pytest.approx(R["spatial"])


def test_quantile_residuals_are_places_in_the_fitted_distribution():
    subject = subject_of(context_of(VISITS, CATCH))
    fitted = stats.binom(VISITS.traps, subject.working.chances[0])
    slack = 4 * np.sqrt(0.25 / len(subject.tables.zeros))
    assert (subject.tables.quantiles > fitted.cdf(VISITS.caught - 1) - slack).all()
    assert (subject.tables.quantiles < fitted.cdf(VISITS.caught) + slack).all()


def test_the_luck_of_tie_breaks_raises_no_caution():
    context = simulate(Design(1000, intercept=-3.2), [1])
    for seed in range(1, 21):
        spec = context.spec.replace(bootstrap={"seed": seed})
        assert residuals(Subject(spec, context.fit)).p > 0.5


def test_each_groups_own_series_is_checked_in_time():
    random = np.random.default_rng(3)
    table = pd.DataFrame({"bird": np.arange(30).repeat(20), "week": np.tile(np.arange(20), 30)})
    drift = 1.5 * np.sin(table.week / 2 + random.uniform(0, 7, 30)[table.bird])
    table["fed"] = random.binomial(6, 1 / (1 + np.exp(drift)))
    found = findings(table, "cbind(fed, 6 - fed) ~ (1 | bird)", checkup={"time": "week"})
    assert found["temporal"].verdict == "problem"
    assert "within bird" in found["temporal"].sentence


@pytest.mark.parametrize("design", [GROUPED, MIXED], ids=["grouped", "mixed"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named_and_every_fix_fits(design, fault):
    context, check = simulate(design, [7], fault), FAULTS[fault][0]
    exam = examine(subject_of(context))
    assert check in exam.flagged
    for found in exam.findings.values():
        for fix in found.fixes:
            fit = replace(context, spec=fix.spec).fit
            if fix.gain is not None and fit.has_likelihood and context.fit.has_likelihood:
                fall = likelihoods(context.fit).aic - likelihoods(fit).aic
                assert fix.gain == pytest.approx(fall, abs=1e-6)


def test_correct_models_seldom_draw_a_problem():
    contexts = (simulate(d, [seed]) for d in (Design(200), GROUPED, MIXED) for seed in range(20))
    levels = [blocks(context)["verdict"].level for context in contexts]
    assert levels.count("problem") <= 0.05 * len(levels)


def test_a_missing_group_leads_the_overdispersion_that_it_causes():
    context = simulate(GROUPED, [7], "Plots left out, SD 1")
    shown = blocks(context)
    assert shown["verdict"].text.startswith("Main problem: rows with the same plot are alike")
    assert [remedy.label for remedy in shown["check_dispersion"].remedies] == [
        "Add plot as a group",
        "Add an observation-level effect",
        "Use the beta-binomial",
        "Use quasi-binomial",
    ]
    changes = shown["verdict"].remedies[0].changes
    mended = replace(context, spec=context.spec.replace(**changes, before=context.spec))
    assert isinstance(mended.fit, MixedFit)
    rows = {row["check"]: row for row in blocks(mended)["before_and_after"].rows}
    assert (rows["dispersion"]["before"], rows["dispersion"]["after"]) == ("problem", "ok")


def test_underdispersion_is_only_a_caution():
    table = {"side": ["a", "b"] * 8, "won": [4, 6] * 8}
    found = findings(table, "cbind(won, 10 - won) ~ side")["dispersion"]
    assert (found.verdict, found.fixes) == ("caution", ())


def test_what_cannot_be_checked_is_not_applicable():
    assert findings("plots.csv", "found ~ area")["dispersion"].verdict == "not_applicable"
    assert findings("plots.csv", "found ~ habitat * factor(block) + grazed")["dispersion"].size
    quasi = findings("trays.csv", SPROUTING, method="quasi")
    assert {quasi[c].verdict for c in ("dispersion", "zeros", "residuals")} == {"not_applicable"}


def test_columns_that_restate_the_outcome_are_never_suggested():
    plots = pd.read_csv(TABLES / "plots.csv").filter(["found", "fate", "area"])
    plots["seen"] = plots.found * np.arange(1, 241)
    trays = TRAYS.assign(percent=(100 * TRAYS.share).round())
    for found in (
        findings(plots, "found ~ area"),
        findings(trays, "cbind(sprouted, sown - sprouted) ~ light + soaked + warmth"),
    ):
        assert not found["omitted"].flagged and not found["clustering"].flagged


def test_nests_with_one_fate_each_should_be_one_row_each():
    random = np.random.default_rng(2)
    nests = pd.DataFrame({"nest": range(30), "cover": random.normal(size=30).round(2)})
    nests["hatched"] = random.integers(2, size=30)
    eggs = nests.loc[nests.index.repeat(6)].assign(mass=random.normal(size=180).round(2))
    verdict = blocks(context_of(eggs, "hatched ~ cover + mass"))["verdict"]
    assert (verdict.level, "nest always share their outcome" in verdict.text) == ("problem", True)

    eggs["cause"] = np.where(eggs.hatched, "none", random.choice(list("abcde"), 180))
    assert not findings(eggs.drop(columns="nest"), "hatched ~ mass")["clustering"].flagged


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_the_one_row_that_prevents_separation_is_influential(link):
    table = {"x": range(1, 41), "y": [1] + [0] * 19 + [1] * 20}
    exam = examine(subject_of(context_of(table, "y ~ x", link=link)))
    assert exam.flagged[0] == "influence"
    assert exam.findings["influence"].sentence.startswith("Without row 2,")


def test_a_category_of_middling_size_is_offered_both_ways():
    found = examine(subject_of(simulate(Design(24, (30, 60)), [7], "Plots left out, SD 1")))
    labels = [fix.label for fix in found.findings["clustering"].fixes]
    assert labels == ["Add plot as a group", "Add plot as a predictor"]


def test_a_square_or_an_interaction_is_no_collinearity():
    found = findings("plots.csv", "found ~ year + I(year^2) + soil.ph * area")["collinearity"]
    assert found.verdict == "ok"


def test_percent_cover_is_the_wrong_tool():
    cover = np.random.default_rng(1).beta(2, 3, 40) * 100
    table = {"moss_cover": cover.round(), "shade": np.arange(40) % 7}
    verdict = blocks(context_of(table, "cbind(moss_cover, 100 - moss_cover) ~ shade"))["verdict"]
    assert (verdict.level, "wrong tool" in verdict.text) == ("problem", True)
    quasi = findings(table, "cbind(moss_cover, 100 - moss_cover) ~ shade", method="quasi")
    assert quasi["suitability"].verdict == "ok"


def test_the_check_up_is_the_same_every_time():
    first, second = (blocks(simulate(MIXED, [1], "A cycle in time, SD 1")) for _ in range(2))
    assert first == second
