import pandas as pd
from playwright.sync_api import expect

from tests.helpers import TABLES

SEEDLINGS = pd.read_csv(TABLES / "seedlings.csv")
COUNTS = "cbind(alive, planted - alive) ~ light"
ADD = "Rows are alike if they have the same"


def test_groups_are_clicked_together_and_have_their_own_results(person):
    person.start_model("seedlings.csv", SEEDLINGS.to_csv(index=False))
    person.enter("Formula", COUNTS)
    person.choose(ADD, "site")
    expect(person.page.locator("#headline")).to_contain_text("Gauss–Hermite quadrature")
    expect(person.page.get_by_label("Intervals")).to_have_value("wald")
    person.choose("Own slope (site)", "light")
    person.choose("Effects (site)", "uncorrelated")
    person.choose(ADD, "plot")
    person.choose("Within (plot)", "site")
    expect(person.formula).to_have_value(f"{COUNTS} + (light || site) + (1 | plot:site)")

    person.choose("For", "the mean over groups")
    person.choose("Own curves", "site")
    expect(person.block("curves")).to_contain_text("(mean of groups)")
    expect(person.block("curves")).to_contain_text("Thin lines are the groups of site")

    person.open_tab("Groups")
    assert [row[:3] for row in person.rows("random_effects")] == [
        ["site", "14", "(Intercept)"],
        ["site", "14", "light"],
        ["plot:site", "42", "(Intercept)"],
    ]
    expect(person.block("caterpillar_3").locator(".point")).to_have_count(42)
    person.choose("Test", "light | site")
    person.enter("Replicates", "19")
    expect(person.block("bootstrap_test")).to_contain_text(
        "among site in the effect of light matter?"
    )

    person.tick("plot within site")
    person.tick("light")
    expect(person.formula).to_have_value("cbind(alive, planted - alive) ~ 1 + (1 | site)")


def test_overdispersion_has_two_remedies_at_one_click(person):
    person.open_example("Pleuropneumonia")
    person.open_tab("Fit")
    person.press("Use the beta-binomial")
    expect(person.page.locator("#headline")).to_contain_text("Beta-binomial model")
    person.choose("Method", "binomial")
    person.press("Add an observation-level effect")
    expect(person.formula).to_have_value(
        "cbind(incidence, size - incidence) ~ factor(period) + (1 | .row)"
    )
    expect(person.block("fit_verdict")).to_contain_text("no clear sign")


def test_a_separated_level_is_merged_at_a_click_and_can_be_parted_again(person):
    table = SEEDLINGS.assign(alive=SEEDLINGS.alive * (SEEDLINGS["plot"] != "b"))
    person.start_model("separated.csv", table.to_csv(index=False))
    person.enter("Formula", COUNTS + " + plot + (1 | site)")
    expect(person.block("coefficients")).to_contain_text("no finite estimate")
    person.press("Merge b with")
    expect(person.page.locator("#separation")).to_have_count(0)
    person.page.get_by_role("checkbox", name="b merged with").click()
    expect(person.page.locator("#separation")).to_be_visible()
