"""The draft says what was done, with the run's own numbers, and claims no cause."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analyses.manuscript import manuscript
from analyses.render.paper.parts import Tabulation
from analyses.writeup import draft
from tests.exports.studies import TIDYING, field_notes, study_of
from tests.exports.test_r_script import MARGINAL, PLAIN, SEEDLINGS, TRAYS

QUICK = ("term_tests", "summary", "rows_left_out", "effect_tables", "random_effects", "explained")
CAUSAL = r"\b(cause[ds]?|increased|decreased|reduced|raised|led to|affected|due to)\b"


def text_of(study):
    return " ".join(str(sentence) for block in draft(study) for sentence in block.sentences)


def drafted(source, formula, *sections, **options):
    return text_of(study_of(source, formula, sections=QUICK + sections, **options))


def test_a_two_by_two_table_gets_its_cross_product_ratio_and_woolf_limits():
    text = drafted(
        "soil,up,down\nclay,10,20\nsand,30,10", "cbind(up, down) ~ soil", intervals="wald"
    )
    # 30 × 20 / (10 × 10) = 6, and exp(log 6 ± 1.96 √(1/10 + 1/20 + 1/30 + 1/10)).
    assert "higher with soil “sand” than “clay” (odds ratio 6.00, 95% CI 2.11 to 17.03" in text
    assert "40 of 70 trials (57.1%) in 2 rows" in text
    assert "95% Wald confidence intervals" in text


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("an interaction", ["the light × warmth interaction", "Where light was shade"]),
        ("an offset", ["complementary log-log link", "the natural log of area as an offset"]),
        ("merged levels and steps", ["merged “wood” with “bog”", "Holm's method", "90% CI"]),
        ("shapes learnt before rows go", ["spline with 3 df in area", "habitat was “bog”"]),
        ("quasi on pooled rows", ["(Wedderburn 1974)", "Type II F test", "were pooled"]),
        ("infinite under quasi", ["df = 2 and 17", "no estimate for habitat “c” against “a”"]),
        ("Firth by choice", ["We estimated the parameters by Firth's"]),
        ("Firth under separation", ["Because the data showed separation", "Heinze"]),
        ("no predictors", ["no predictor but the intercept"]),
        ("three points", ["quadrature, 3 points", "intercepts for the 14 levels of site"]),
        ("nested, with single rows", ["observation-level random effect", "Laplace"]),
        ("|| with a category", ["uncorrelated random intercepts and slopes", "Marginal R²"]),
        ("beta-binomial", ["beta-binomial regression", "correlation between trials"]),
    ],
)
def test_each_kind_of_model_is_described_and_its_citations_listed(name, phrases):
    source, formula, options = (PLAIN | MARGINAL)[name]
    *blocks, references = draft(study_of(source, formula, sections=QUICK, **options))
    text = " ".join(str(sentence) for block in blocks for sentence in block.sentences)
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search(rf"{CAUSAL}|None|nan", text)
    cited = set(re.findall(r"([A-Z]\w+)(?: & \w+| et al\.)? (\d{4})[;)]", text))
    listed = {re.match(r"(\w+),.*?\((\d{4})\)", str(s)).groups() for s in references.sentences}
    assert cited == listed


def test_labels_units_steps_and_exclusions_are_used_without_the_data():
    labels = {"depth": {"name": "water depth", "unit": "m"}, "alive": {"name": "survival"}}
    view = {"labels": labels, "per": {"depth": 2}}
    study = study_of(field_notes(), "alive ~ depth", steps=TIDYING, sections=QUICK, view=view)
    text = text_of(replace(study, original=None, load_as_read=None))
    [row] = next(block for block in study.document.blocks if block.id == "odds_ratios").rows
    assert "the probability that survival is 1" in text
    assert "The predictor was water depth (m)." in text
    assert "An increase of 2 m in water depth" in text
    assert f"odds ratio {row['estimate']:.2f}, " in text
    lost = field_notes().count(";lost;")
    assert f"excluded the rows in which fate was “lost”, which removed {lost} of 400 rows" in text
    assert "dividing water depth into classes at 2.5 and 6" in text
    assert (
        f"{study.prepared.columns['alive'].missing.sum()} rows in which survival was missing"
        in text
    )


HUMP = "age,y,n\n" + "\n".join(f"{age},{40 - 2 * age**2},50" for age in range(-4, 5))


def test_a_part_of_a_curve_is_not_called_unrelated():
    text = drafted(HUMP, "cbind(y, n - y) ~ age + I(age^2)")
    assert "associated with age squared" in text
    assert "no clear evidence of an association" not in text


def test_a_failed_check_is_reported_without_its_advice():
    text = drafted("seedlings.csv", SEEDLINGS + "light", "checkup")
    assert "The check for clustering by omitted groups found a problem. Rows with the same" in text
    assert not re.search("Add it|best cure|Look for", text)


def test_rivals_and_the_median_dose_are_reported():
    doses = "dose,y,n\n1,2,20\n2,6,20\n3,10,20\n4,14,20\n5,18,20"
    text = drafted(doses, "cbind(y, n - y) ~ dose", "doses", "comparison", compare={"rivals": [{}]})
    assert "The fitted probability was 0.5 where dose was 3.00 (Fieller's" in text  # by symmetry
    assert "by AICc, with the number of rows as the sample size" in text
    assert "the best supported was “dose” (weight 1.00)" in text


def test_a_case_control_study_claims_no_probability():
    text = drafted("trays.csv", TRAYS + "warmth", "doses", case_control=True)
    assert "We modelled the relative odds of success" in text
    assert "fitted probability was" not in text


def test_a_lack_of_fit_is_never_followed_by_reassurance():
    sections = (*QUICK, "goodness", "checkup")
    study = study_of(HUMP, "cbind(y, n - y) ~ age", sections=sections)
    [checks] = (block for block in study.document.blocks if block.id == "checkup")
    as_checked = text_of(study)
    for row in checks.rows:
        row["verdict"] = "ok"
    for text in as_checked, text_of(study):
        assert "There was evidence of lack of fit" in text
        assert "no cause for concern" not in text


def test_a_ranking_under_separation_says_which_likelihoods_it_used():
    options = {"accepted": ["all_subsets"], "compare": {"always": {"site": "in"}}}
    text = drafted("nests.csv", "survived ~ site + cover", "subsets", **options)
    assert "We ranked 2 subsets of the model's terms by AICc" in text
    assert "Every subset kept site." in text
    assert "The ranking used unpenalised likelihoods" in text


def test_a_ranking_gives_its_size_its_dispersion_and_a_runner_up_that_adds_nothing():
    # Each row is 4 from the 10 or 30 of 40 that g predicts, and h explains none of that.
    rows = zip("aaaabbbb", "uuvvuuvv", (6, 14, 6, 14, 26, 34, 26, 34), strict=True)
    table = "g,h,y\n" + "".join(f"{g},{h},{y}\n" for g, h, y in rows)
    options = {"method": "quasi", "accepted": ["all_subsets"], "compare": {"size": "trials"}}
    text = drafted(
        table, "cbind(y, 40 - y) ~ g + h", "subsets", "comparison", rivals=["g"], **options
    )
    assert "We ranked 2 candidate models by QAICc" in text
    assert "We ranked 4 subsets" in text
    assert text.count("(ĉ = 3.41)") == 2  # 8 × 4² / 7.5 on 5 df
    assert text.count("(ΔQAICc = 2.1), which only added an uninformative term") == 2
    assert "160 of 320 trials" in text


def test_cross_validation_states_its_folds_and_their_pooling():
    table = "site,x,y\n" + "".join(f"s{s},0,{s}\ns{s},1,{10 - s}\n" for s in (1, 2, 3))
    options = {"accepted": ["cross_validate"], "compare": {"by": "site"}}
    text = drafted(table, "cbind(y, 10 - y) ~ x", "cross_validation", **options)
    assert "3 folds that held out whole levels of site" in text
    assert "with folds pooled, and averaged 0.800 within the 3 folds." in text  # 0.9, 0.8 and 0.7


@pytest.mark.parametrize("outcome", ["cbind(pct, 100 - pct)", "cbind(10 * pct, 1000 - 10 * pct)"])
def test_a_fractional_logit_claims_no_trials(outcome):
    text = drafted("x,pct\n1,10\n2,40\n3,30\n4,80", f"{outcome} ~ x", "accuracy", method="quasi")
    assert "The outcome averaged 40.0% over 4 rows." in text
    assert not re.search("trials|ROC|the probability", text)


def test_an_interaction_of_a_transformed_predictor_has_one_article():
    text = drafted("trays.csv", TRAYS + "log10(warmth) * light")
    assert "the interaction of the base-10 log of warmth with light" in text
    assert "the the" not in text


def test_an_estimate_and_its_limits_have_the_same_decimals():
    table = "x,up,down\n0,10,20\n100,30,10\n50,0,0"
    options = {"intervals": "wald", "view": {"per": {"x": 1}}}
    study = study_of(table, "cbind(up, down) ~ x", sections=(*QUICK, "sentences"), **options)
    [effects] = (block for block in study.document.blocks if block.id == "effects")
    # The hundredth roots of 6, and of Woolf's limits 2.11 and 17.03.
    assert "odds ratio 1.0181, 95% CI 1.0075 to 1.0288" in text_of(study)
    assert "1.0181 (95% CI 1.0075 to 1.0288)" in str(effects.sentences[0])


@pytest.mark.parametrize(
    ("term", "words", "step"),
    [
        ("height", "An increase of 500 in height", 500),
        ("log(height)", "A 2-fold increase in height", math.log(2)),
    ],
)
def test_an_effect_is_for_a_step_on_the_scale_of_the_data(term, words, step):
    table = "height,y,n\n200,3,20\n600,9,20\n1000,11,20\n1400,16,20\n1800,18,20"
    study = study_of(table, f"cbind(y, n - y) ~ {term}")
    _, slope = next(b for b in study.document.blocks if b.id == "coefficients").rows
    odds, low, high = (math.exp(step * slope[key]) for key in ("estimate", "low", "high"))
    numbers = f"odds ratio {odds:.2f}, 95% CI {low:.2f} to {high:.2f}"
    assert f"{words} was associated with higher odds ({numbers}" in text_of(study)


@pytest.mark.parametrize(("levels", "more", "in_main"), [(2, "", True), (20, " + z", False)])
def test_the_main_tables_are_those_that_a_paper_would_print(levels, more, in_main):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(800, 2)).round(2), columns=["x", "z"])
    table["g"] = [f"site {row % levels}" for row in range(800)]
    table["y"] = (table.x + random.logistic(size=800) > 0).astype(int)
    parts = manuscript(study_of(table.to_csv(index=False), f"y ~ x + g{more}")).parts
    captions = [part.caption for part in parts if isinstance(part, Tabulation) and part.caption]
    main = {caption.title.rstrip(".") for caption in captions if "S" not in caption.label}
    assert "Coefficients" in main
    assert ("Odds ratios" in main, "Effective doses of x" in main) == (in_main, in_main)
