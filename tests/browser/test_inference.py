import pytest
from playwright.sync_api import expect

from tests.helpers import TABLES


@pytest.fixture
def trays(person):
    person.start_model("trays.csv", (TABLES / "trays.csv").read_bytes())
    person.enter("Formula", "cbind(sprouted, failed) ~ light + soaked + warmth")
    return person


def test_the_model_is_chosen_by_clicking(trays):
    page = trays.page
    trays.choose("Use as (warmth)", "quadratic curve")
    trays.tick("sown")
    trays.choose("Use as (sown)", "offset, logged")
    expect(trays.formula).to_have_value(
        "cbind(sprouted, failed) ~ light + soaked + poly(warmth, 2) + offset(log(sown))"
    )
    trays.choose("Link", "cloglog")
    trays.choose("Confidence", "90%")
    trays.choose("Method", "quasi")
    expect(page.locator("#headline")).to_contain_text("Quasi-binomial model with a cloglog link")
    expect(trays.block("coefficients")).to_contain_text("90% Wald intervals")
    trays.tick("Case-control or used/available")
    expect(page.locator("#message-model")).to_contain_text("needs the logit link")
    trays.choose("Link", "logit")
    expect(trays.block("forest")).to_be_visible()
    expect(trays.block("curves")).to_have_count(0)


def test_quasi_on_single_trials_offers_to_pool(person):
    person.start_model("plots.csv", (TABLES / "plots.csv").read_bytes())
    person.enter("Formula", "found ~ habitat + grazed")
    person.choose("Method", "quasi")
    expect(person.page.locator("#message-model")).to_be_in_viewport()
    person.tick("Pool rows of one trial")
    expect(person.page.locator("#headline")).to_contain_text("pooled into 6 groups")


def test_odds_ratios_flip_and_adjust(trays):
    trays.open_tab("Effects")
    assert trays.rows("odds_ratios")[2][1] == "shade vs full"
    trays.block("odds_ratios").get_by_label("Direction").select_option("All above 1")
    expect(trays.block("odds_ratios")).to_contain_text("full vs shade")
    trays.choose("Adjustment", "Tukey")
    expect(trays.block("odds_ratios")).to_contain_text("Tukey's method")


def test_a_combination_entered_in_the_grid_equals_the_odds_ratio(trays):
    trays.open_tab("Effects")
    expected = trays.rows("odds_ratios")[2][2:5]
    trays.open_tab("Contrasts")
    trays.page.get_by_label("A: lightshade").fill("1")
    trays.enter("A: lightfull", "-1")
    [row] = trays.rows("combinations")
    assert (row[1], row[-3:]) == ("− lightfull + lightshade", expected)


def test_the_worst_row_is_found_by_sorting_and_left_out_with_a_click(trays):
    trays.open_tab("Diagnostics")
    expect(trays.block("half_normal")).to_contain_text("99 simulations")
    table = trays.block("patterns")
    table.get_by_role("button", name="Δβ").click()
    rows = trays.rows("patterns")
    influence = [float(row[10]) for row in rows]
    assert influence == sorted(influence, reverse=True)
    table.get_by_role("button", name="Refit without").first.click()
    expect(trays.block("without")).to_contain_text(f"Without row {rows[0][1]}")
    expect(trays.block("without")).to_be_in_viewport()


def test_a_point_shows_its_row_and_refits_when_clicked(trays):
    trays.open_tab("Diagnostics")
    box = trays.block("residuals").locator(".point").first.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    trays.page.mouse.move(*centre)
    expect(trays.block("residuals").locator(".hovertext")).to_contain_text("Row 2")
    trays.page.mouse.click(*centre)
    expect(trays.block("without")).to_contain_text("Without row 2")


def test_the_slider_moves_the_classification(trays):
    trays.open_tab("Accuracy")
    trays.page.get_by_label("Threshold slider").press("Home")
    expect(trays.block("classification").locator("h2")).to_have_text("Classification at 0")
    assert trays.rows("classification") == [["Success", "207", "0"], ["Failure", "232", "0"]]


def test_typing_carries_on_through_the_redraw_that_the_box_before_caused(trays):
    trays.enter("Formula", "cbind(sprouted, failed) ~ warmth + sown")
    trays.open_tab("Effects")
    trays.page.get_by_label("Step in warmth").fill("4")
    trays.page.keyboard.press("Tab")
    trays.page.keyboard.type("2")
    expect(trays.block("odds_ratios")).to_contain_text("per 4")
    trays.page.keyboard.type("5")
    trays.page.keyboard.press("Tab")
    expect(trays.block("odds_ratios")).to_contain_text("per 25")


def test_a_figure_is_drawn_again_only_if_it_changed(trays):
    def drawn_afresh():
        plot = trays.block("forest").locator(".js-plotly-plot")
        expect(plot.locator(".main-svg").first).to_be_visible()
        return plot.evaluate("plot => !plot.wasSeen && (plot.wasSeen = true)")

    trays.open_tab("Effects")
    assert drawn_afresh()
    trays.enter("Hold warmth at", "12")
    assert not drawn_afresh()
    trays.choose("Scale", "Odds ratios")
    assert drawn_afresh()
