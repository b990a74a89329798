import csv
import io

from playwright.sync_api import expect

from tests.helpers import TABLES

SEEDS = "cbind(sprouted, sown - sprouted) ~ "


def open_trays(person, terms):
    person.start_model("trays.csv", (TABLES / "trays.csv").read_bytes())
    person.enter("Formula", SEEDS + terms)


def test_models_are_picked_typed_compared_and_averaged(person):
    open_trays(person, "warmth")
    person.tick("light")
    person.tick("soaked")
    person.open_tab("Compare")
    person.press("Add warmth + light")
    expect(person.block("comparison")).to_contain_text("n is 30, the number of rows")
    person.enter("Another formula", "wamrth")
    expect(person.page.locator("#rivals .message")).to_contain_text("Did you mean warmth?")
    expect(person.page.get_by_label("Another formula")).to_have_value("wamrth")
    person.enter("Another formula", "1")
    assert {row[1] for row in person.rows("comparison")} == {
        "warmth + light + soaked",
        "warmth + light",
        "intercept only",
    }
    assert len(person.rows("nested_tests")) == len(person.rows("cross_validation")) == 3
    person.choose("Hold out", "whole light")
    expect(person.block("cross_validation")).to_contain_text("Cannot predict most held-out rows")

    person.tick("Hold in warmth")
    person.press("Fit 4 models")
    expect(person.block("averaged_plot_1")).to_be_visible()
    person.press("Remove intercept only")
    expect(person.block("comparison").locator("tbody tr")).to_have_count(2)
    person.settle()
    assert all("warmth" in row[1] for row in person.rows("subsets"))
    person.tick("Hold in warmth")
    expect(person.block("all_subsets")).to_contain_text("Fit 8 models")


def test_the_calculator_doses_and_a_file_of_new_rows(person):
    open_trays(person, "light + warmth")
    person.open_tab("Predict")
    person.enter("Probability", "0.4")
    light, _, dose, *_ = next(
        row for row in person.rows("effective_doses") if row[:2] == ["full", "0.4"]
    )
    calculator = person.block("calculator")
    calculator.get_by_label("light").select_option(light)
    person.settle()
    person.enter("warmth", dose)
    expect(calculator.locator("dd").first).to_have_text("0.400")

    new = f"tag,warmth,light\n=A1,{dose},full\nb,,full\nc,12,dusk\nd,90,dark\n"
    file = {"name": "new.csv", "mimeType": "text/csv", "buffer": new.encode()}
    person.page.get_by_label("Upload new rows").set_input_files(file)
    expect(person.page.locator("#new-rows")).to_contain_text("Predicted 2 of 4 rows")
    text = person.download(person.page.get_by_role("link", name="Download with predictions"))
    rows = list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))
    assert [row["tag"] for row in rows] == ["'=A1", "b", "c", "d"]
    assert round(float(rows[0]["Probability"]), 3) == 0.4
    assert "extrapolated in warmth" in rows[3]["Remark"]

    person.tick("soaked")
    person.press("Predict new.csv")
    expect(person.page.locator("#new-rows")).to_contain_text("no column “soaked”")


def test_an_overdispersed_fit_is_fixed_at_a_click_and_compared_with_what_it_was(person):
    person.open_example("Pleuropneumonia")
    person.open_tab("Check-up")
    person.page.get_by_role("button", name="Use the beta-binomial").first.click()
    expect(person.page.locator("#headline")).to_contain_text("Beta-binomial model")
    person.open_tab("Compare")
    terms = [row[1] for row in person.rows("comparison")]
    assert terms == ["factor(period); beta-binomial", "factor(period)"]
    expect(person.block("comparison")).to_contain_text("model 2 is the one before the fix")
