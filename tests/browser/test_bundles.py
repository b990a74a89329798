from playwright.sync_api import expect

from tests.helpers import TABLES


def test_a_bundle_is_exported_and_dropped_on_the_home_page(person):
    page = person.page
    person.start_model("nests.csv", (TABLES / "nests.csv").read_bytes())
    person.formula.fill("survived ~ cover")
    person.formula.press("Enter")
    expect(person.block("coefficients")).to_contain_text("cover")
    before = person.rows("coefficients")
    assert b"survived ~ cover" in person.export("R script")
    raw = person.export("Submission bundle")

    page.goto(person.url)
    cut_short = {"name": "cut short.zip", "mimeType": "application/zip", "buffer": raw[:-100]}
    page.locator("#upload input[type=file]").set_input_files(cut_short)
    expect(page.get_by_text("it cannot be unzipped")).to_be_visible()
    person.upload("nests.zip", raw)
    expect(person.formula).to_have_value("survived ~ cover")
    expect(person.block("coefficients")).to_contain_text("cover")
    assert person.rows("coefficients") == before
