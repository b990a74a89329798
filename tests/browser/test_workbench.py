import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.helpers import TABLES


@pytest.fixture
def plots(person):
    person.start_model("plots.csv", (TABLES / "plots.csv").read_bytes())
    person.choose("Column", "found")
    return person


def test_clicks_write_the_formula(plots):
    for name in ("habitat", "area", "block", "canopy %"):
        plots.tick(name)
    plots.choose("Use as (area)", "log")
    plots.choose("Use as (block)", "category")
    plots.choose("Reference (habitat)", "wood")
    plots.press("Add the interaction")
    plots.settle()
    expect(plots.formula).to_have_value(
        "found ~ habitat + log(area) + factor(block) + `canopy %` + habitat:log(area)"
    )
    assert [row[0] for row in plots.rows("coefficients")][1:3] == ["habitatbog", "habitatHeath"]
    expect(plots.page.locator("#rows_dropped")).to_contain_text(
        "habitat is missing in rows 58 and 91"
    )
    plots.tick("habitat")
    plots.tick("Intercept")
    expect(plots.formula).to_have_value("found ~ 0 + log(area) + factor(block) + `canopy %`")


def test_the_formula_sets_the_clicks(plots):
    page = plots.page
    plots.enter("Formula", "cbind(found, block - found) ~ grazed * sqrt(area) + I(area^2)")
    expect(page.get_by_label("Kind")).to_have_value("trials")
    expect(page.get_by_label("Trials")).to_have_value("block")
    expect(page.get_by_role("checkbox", name="grazed", exact=True)).to_be_checked()
    expect(page.get_by_label("Use as (area)")).to_have_value("sqrt(area)")
    plots.tick("grazed × sqrt(area)")
    expect(plots.formula).to_have_value(
        "cbind(found, block - found) ~ grazed + sqrt(area) + I(area^2)"
    )


def test_a_formula_is_applied_on_leaving_it_or_with_the_next_click(plots):
    plots.formula.fill("found ~ area")
    plots.tick("grazed")
    expect(plots.formula).to_have_value("found ~ area + grazed")
    plots.formula.fill("found ~ year")
    plots.page.locator("#headline").click()
    expect(plots.block("coefficients")).to_contain_text("year")


def test_a_faulty_formula_is_kept_with_its_message(plots):
    plots.enter("Formula", "found ~ habbitat + area")
    box = plots.page.locator("fieldset.formula")
    expect(box).to_contain_text("Did you mean habitat?")
    plots.tick("grazed")
    expect(plots.formula).to_have_value("found ~ habbitat + area")
    plots.press("Go back to that")
    expect(plots.formula).to_have_value("found ~ grazed")


def test_a_fault_in_the_data_appears_beside_its_control_until_mended(plots):
    page = plots.page
    plots.start_model("zero.csv", "y,x,fate\n0,2,dead\n1,0,alive\n1,3,dead\n0,1,alive\n")
    plots.choose("Column", "y")
    plots.tick("x")
    plots.choose("Use as (x)", "log")
    message = page.locator("#message-predictors")
    expect(message).to_contain_text("row 3, where x is 0")
    page.reload()
    expect(message).to_contain_text("above zero")
    plots.choose("Use as (x)", "number")
    expect(message).to_be_empty()
    plots.choose("Column", "fate")
    expect(page.locator("#status")).to_contain_text("Which value is the event?")
    expect(page.locator("#results")).to_be_empty()
    plots.press("dead")
    expect(page.locator("#headline")).to_contain_text("fate is dead")


def test_quick_clicks_all_count_and_back_undoes_one(plots):
    page = plots.page
    page.evaluate("[0, 1, 4].forEach((i) => document.getElementById(`predictor-${i}`).click())")
    plots.settle()
    expect(plots.formula).to_have_value("found ~ habitat + grazed + area")
    assert len(plots.rows("coefficients")) == 5
    plots.tick("year")
    page.go_back()
    expect(plots.formula).to_have_value("found ~ habitat + grazed + area")


def test_typing_during_a_slow_reply_is_not_lost(plots):
    held = []
    plots.page.route("**/edit/", lambda route: held.append(route))
    plots.page.get_by_role("checkbox", name="area").click()
    plots.formula.fill("found ~ half typed")
    held[0].continue_()
    expect(plots.block("coefficients")).to_contain_text("area")
    expect(plots.formula).to_have_value("found ~ half typed")
    expect(plots.formula).to_be_focused()


def test_a_held_value_moves_the_curve_and_a_faulty_setting_says_so(plots):
    plots.enter("Formula", "found ~ soil.ph + area")
    plots.enter("Hold area at", "50")
    expect(plots.block("curves")).to_contain_text("Held at area = 50.")
    plots.open_tab("Effects")
    plots.enter("Step in area", "-1")
    expect(plots.block("odds_ratios")).to_contain_text("should be greater than 0")
    expect(plots.page.get_by_label("Step in area")).to_have_value("-1")


def test_a_long_bootstrap_waits_shows_progress_and_can_be_cancelled(person):
    random = np.random.default_rng(1)
    table = pd.DataFrame({"x": random.random(9000), "z": random.random(9000), "n": 9})
    person.start_model(
        "large.csv", table.assign(y=random.binomial(9, 0.4, 9000)).to_csv(index=False)
    )
    person.enter("Formula", "cbind(y, n - y) ~ x")
    person.open_tab("Fit")
    person.enter("Replicates", "99999")
    person.press("Run the bootstrap")
    offer = person.block("bootstrap")
    expect(offer).to_contain_text(re.compile(r"[1-9][\d,]* of 99,999"))
    running = person.page.url

    person.open_tab("Summary")
    person.tick("z")
    assert len(person.rows("coefficients")) == 3

    person.page.goto(running)
    person.press("Cancel")
    expect(offer).to_contain_text("Cancelled")
    person.enter("Replicates", "99")
    expect(person.block("null_pearson")).to_be_visible()


def test_a_dropped_file_is_uploaded(person):
    person.page.goto(person.url)
    files = person.page.evaluate_handle(
        """() => { const held = new DataTransfer();
                   held.items.add(new File(["y,x\\n0,1\\n1,2\\n"], "dropped.csv")); return held }"""
    )
    person.page.dispatch_event(".dropzone", "drop", {"dataTransfer": files})
    expect(person.page.get_by_role("heading", name="dropped.csv")).to_be_visible()


def test_changing_the_kind_of_outcome_keeps_only_what_still_means_the_same(person):
    person.start_model("cover.csv", "percent,n,x\n20,5,1\n50,4,2\n75,8,3\n")
    person.choose("Kind", "proportion")
    person.choose("Proportion", "percent")
    expect(person.page.locator("#status")).to_contain_text("Now choose the trials")
    person.choose("Trials", "n")
    expect(person.page.locator("#message-outcome")).to_contain_text("write percent / 100")
    person.enter("Formula", "percent / 100 ~ x")
    expect(person.page.locator("#headline")).to_contain_text("9 of 17 trials")
    person.choose("Kind", "failures")
    expect(person.page.get_by_label("Failures", exact=True)).to_have_value("")
