import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy.special import expit

from tests.helpers import TABLES


def overdispersed_trays():
    random = np.random.default_rng(4)
    warmth = np.tile([8, 12, 16, 20, 24], 12)
    sprouted = random.binomial(25, expit(0.15 * warmth - 2.4 + random.normal(0, 0.9, 60)))
    return pd.DataFrame({"warmth": warmth, "sown": 25, "sprouted": sprouted}).to_csv(index=False)


def test_an_overdispersed_fit_is_mended_at_a_click_and_compared(person):
    person.start_model("trays.csv", overdispersed_trays())
    person.enter("Formula", "cbind(sprouted, sown - sprouted) ~ warmth")
    verdict = person.page.locator("#verdict")
    expect(verdict).to_contain_text("(overdispersion)")
    expect(verdict.get_by_role("button")).to_have_text(
        ["Add an observation-level effect", "Use the beta-binomial", "Use quasi-binomial"]
    )
    verdict.get_by_role("link", name="See the check-up").click()
    expect(person.block("check_dispersion").locator(".verdict-badge")).to_have_text("problem")
    expect(person.block("evidence_residuals").locator(".point")).to_have_count(60)

    person.block("check_dispersion").get_by_role("button", name="Use the beta-binomial").click()
    expect(verdict).to_contain_text("No problems found")
    check, before, _, after, _ = person.rows("before_and_after")[0]
    assert (check, before, after) == ("Dispersion", "problem", "ok")
    _, _, se_before, _, _, se_after, _ = person.rows("estimates_before_and_after")[1]
    assert float(se_after) > 1.5 * float(se_before)

    person.open_tab("Compare")
    expect(person.block("comparison")).to_contain_text("model 2 is the one before the fix")
    best, other = person.rows("comparison")
    assert "beta-binomial" in best[1].lower() and "beta" not in other[1].lower()


def test_naming_the_coordinates_brings_the_correlogram(person):
    person.start_model("visits.csv", (TABLES / "visits.csv").read_bytes())
    person.enter("Formula", "cbind(caught, traps - caught) ~ depth")
    person.open_tab("Check-up")
    person.choose("East or longitude", "east")
    person.choose("North or latitude", "north")
    person.choose("Time or date", "day")
    expect(person.block("check_spatial")).to_contain_text("nearby places (60 in all) are alike")
    expect(person.block("evidence_spatial")).to_contain_text("Distance")
    expect(person.block("check_temporal").locator(".verdict-badge")).to_have_text("ok")


def test_a_miscoded_row_is_left_out_side_by_side(person):
    table = pd.read_csv(TABLES / "trays.csv")
    table.loc[3, "warmth"] = 80
    person.start_model("typo.csv", table.to_csv(index=False))
    person.enter("Formula", "cbind(sprouted, failed) ~ light + soaked + warmth")
    person.page.locator("#verdict").get_by_role("button", name="Refit without row 5").click()
    expect(person.page.locator("#verdict")).to_contain_text("The check-up shows the fit with and")
    person.open_tab("Check-up")
    expect(person.block("without")).to_contain_text("Without row 5")
