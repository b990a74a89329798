"""The exported script, run in real R, gives Logitweb's numbers."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.exports.real_r import SECTIONS, assert_same_numbers, run_scripts, write_script
from tests.exports.studies import study_of
from tests.servers import program

TRAYS = "cbind(sprouted, sown - sprouted) ~ "
SEEDLINGS = "cbind(alive, planted - alive) ~ "
SHARE = {"form": "proportion", "partner": "sown"}
SEPARATED = "habitat,x,y,n\n" + "".join(
    f"{'abc'[i % 3]},{i * 7 % 11},{(i * 5 % 7) * (i % 3 != 2)},8\n" for i in range(30)
)


def blocks_in_natural_units():
    random, block = np.random.default_rng(5), np.arange(16).repeat(8)
    table = pd.DataFrame({"block": [f"B{b}" for b in block], "trt": list("CN") * 64, "n": 25})
    table["year"], table["rain"] = random.integers((2010, 500), (2023, 2500), (128, 2)).T
    table["area"] = random.lognormal(10, 1, 128).round()
    level, by_year, by_rain = random.normal(0, (0.6, 0.12, 0.0004), (16, 3))[block].T
    eta = level + (0.1 + by_year) * (table.year - 2016) + (0.0005 + by_rain) * (table.rain - 1000)
    table["k"] = random.binomial(25, expit(eta + random.normal(0, 0.3, 128)))
    return table.to_csv(index=False)


def case(source, formula, **options):
    return source, formula, options


PLAIN = {
    "an interaction": case(
        "trays.csv", TRAYS + "light * warmth + soaked", references={"light": "shade"}
    ),
    "no predictors": case("trays.csv", TRAYS + "1"),
    "no intercept": case("trays.csv", "cbind(sprouted, failed) ~ 0 + light + soaked + warmth"),
    "a proportion": case("trays.csv", "share ~ poly(warmth, 2)", outcome=SHARE, link="probit"),
    "an offset": case(
        "plots.csv", "found ~ log(area) + offset(log(area)) + grazed", link="cloglog"
    ),
    "shapes learnt before rows go": case(
        "plots.csv",
        "fate ~ ns(area, 3) + scale(`canopy %`) + poly(year, 2) + soil.ph + habitat",
        outcome={"event": "dead"},
        recodes={"habitat": {"bog": ""}},
        intervals="wald",
    ),
    "merged levels and steps": case(
        "plots.csv",
        "found ~ habitat + factor(block) + log2(area) + scale(soil.ph) + I(`canopy %` > 40)",
        recodes={"habitat": {"wood": "bog"}, "block": {"1": "3"}},
        references={"block": "2"},
        view={"per": {"soil.ph": 0.5}, "flip": True, "adjustment": "holm"},
        confidence=0.9,
    ),
    "a comparison as outcome": case(
        "plots.csv", "area > 10 ~ year + I(year > 2012)", outcome={"event": "FALSE"}, link="cauchit"
    ),
    "Tukey": case("trays.csv", TRAYS + "light * soaked", view={"adjustment": "tukey"}),
    "a redundant column": case("trays.csv", TRAYS + "warmth + factor(warmth) + light"),
    "quasi": case("trays.csv", TRAYS + "light * soaked", method="quasi", intervals="profile"),
    "quasi on pooled rows": case(
        "plots.csv", "found ~ habitat + scale(block) + grazed", method="quasi", pool=True
    ),
    "Firth by choice": case("trays.csv", TRAYS + "light + offset(warmth / 20)", method="firth"),
    "Firth under separation": case("nests.csv", "survived ~ site + cover"),
    "infinite estimates": case(SEPARATED, "cbind(y, n - y) ~ habitat + x", link="probit"),
    "infinite under quasi": case(SEPARATED, "cbind(y, n - y) ~ habitat + x", method="quasi"),
}
MARGINAL = {
    "quadrature": case("seedlings.csv", "first_alive ~ light + (1 | site:plot)"),
    "three points": case("seedlings.csv", SEEDLINGS + "fenced + (1 | site)", quadrature=3),
    "Laplace": case("seedlings.csv", SEEDLINGS + "light + (1 | site)", quadrature=1, link="probit"),
    "nested, with single rows": case(
        "seedlings.csv", SEEDLINGS + "light + offset(log(planted) / 5) + (1 | site) + (1 | .row)"
    ),
    "|| with a category": case("seedlings.csv", SEEDLINGS + "fenced + (fenced || site)"),
    "|| under cauchit": case(
        "seedlings.csv", SEEDLINGS + "fenced + (fenced || site)", link="cauchit"
    ),
    "beta-binomial": case("seedlings.csv", SEEDLINGS + "light * fenced", method="betabinomial"),
    "beta-binomial under cauchit": case(
        "seedlings.csv", SEEDLINGS + "light", method="betabinomial", link="cauchit"
    ),
    "a profile": case("trays.csv", TRAYS + "1", method="betabinomial", intervals="profile"),
}
BLOCKS, COUNTS = blocks_in_natural_units(), "cbind(k, n - k) ~ "
NATURAL_UNITS = {
    "quadrature": case(BLOCKS, COUNTS + "trt + area + (1 | block)"),
    "nested": case(BLOCKS, COUNTS + "trt + year + rain + (1 | block) + (1 | block:trt)"),
    "beta-binomial": case(BLOCKS, COUNTS + "trt * year + area", method="betabinomial"),
    "a square and an offset": case(
        BLOCKS, COUNTS + "year + I(year^2) + offset(log(area) / 9) + (1 | block)", quadrature=1
    ),
    "a redundant column": case(BLOCKS, COUNTS + "rain + I(rain / 10) + trt + (1 | block)"),
    "a random slope": case(BLOCKS, COUNTS + "year + (year | block)", rivals=["year + (1 | block)"]),
    "a slope with ||": case(BLOCKS, COUNTS + "rain + (rain || block)"),
    "a profile": case(BLOCKS, COUNTS + "year + (1 | block)", intervals="profile", quadrature=1),
    "an area as offset": case(
        BLOCKS, COUNTS + "trt + offset(log(area)) + (1 | block)", link="cloglog"
    ),
    "a trend and a group": case(BLOCKS, COUNTS + "year + (1 | year)"),
    "a slope alone": case(BLOCKS, COUNTS + "trt + (0 + rain | block)"),
    "a slope under cauchit": case(BLOCKS, COUNTS + "year + (year | block)", link="cauchit"),
    "|| under cauchit": case(BLOCKS, COUNTS + "rain + (rain || block)", link="cauchit"),
}
COMPARED = {
    "common rows": case(
        "plots.csv",
        "found ~ habitat + area",
        rivals=[
            "ns(area, 3) + soil.ph",
            "`canopy %`",
            {"recodes": {"habitat": {"bog": ""}}},
            {"link": "probit"},
            {"method": "firth"},
            {"terms": [["gone"]]},
        ],
        compare={"criterion": "bic"},
    ),
    "QAICc": case(
        "trays.csv",
        TRAYS + "warmth",
        rivals=["light * warmth"],
        compare={"criterion": "qaicc", "size": "trials"},
    ),
    "pooled": case(
        "plots.csv", "found ~ habitat + grazed", rivals=["habitat", "1"], method="quasi", pool=True
    ),
    "separated": case("nests.csv", "survived ~ site + cover", rivals=["cover"]),
    "quadrature": case(
        "seedlings.csv",
        SEEDLINGS + "light + (1 | site)",
        rivals=[
            "light",
            {"groups": [], "method": "betabinomial"},
            {"groups": [], "method": "betabinomial", "link": "cauchit"},
        ],
    ),
    "Laplace for all": case(
        "seedlings.csv",
        SEEDLINGS + "light + (1 | site)",
        rivals=["light + (1 | site) + (1 | observer)"],
    ),
}


@pytest.mark.parametrize(
    "cases",
    [PLAIN, MARGINAL, NATURAL_UNITS, COMPARED],
    ids=["plain", "marginal", "natural units", "compared"],
)
def test_r_gives_the_same_numbers_with_every_estimator(cases, tmp_path):
    studies = {
        tmp_path / name: study_of(source, formula, sections=SECTIONS, **options)
        for name, (source, formula, options) in cases.items()
    }
    run_scripts(*(write_script(study, folder) for folder, study in studies.items()))
    for folder, study in studies.items():
        assert_same_numbers(study, folder)


@pytest.mark.parametrize(
    ("fault", "differing"),
    [("b <- b * 1.04", "estimates"), ("V <- V * 1.04", "standard errors")],
)
def test_the_script_says_which_of_its_numbers_differ(fault, differing, tmp_path):
    study = study_of("trays.csv", TRAYS + "warmth", sections=SECTIONS, intervals="wald")
    script = write_script(study, tmp_path) / "analysis.R"
    script.write_text(script.read_text().replace("each <- diag", f"{fault}\neach <- diag"))
    said = subprocess.run([program("Rscript"), script], capture_output=True, text=True).stderr
    assert said.count("differ from") == 1
    assert f"R's {differing} differ from Logitweb's" in said
