"""The draft says what was done, with the run's own numbers, and claims no cause."""

import re
from dataclasses import replace

import pytest

from analyses.writeup import draft
from logitcore.wording import ratio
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
    assert f"odds ratio {ratio(row['estimate'])}, " in text
    assert "excluded the rows in which fate was “lost”" in text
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
