"""Guidance, the keyboard, small screens and awkward tables."""

from itertools import pairwise

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.joining import invite, join


def wide_table():
    random = np.random.default_rng(2)
    table = pd.DataFrame(random.random((240, 198)).round(2)).add_prefix("climate_")
    table["habitat"] = [f"Restored blanket bog, compartment {i % 30}" for i in range(240)]
    return table.assign(found=np.arange(240) // 30 % 2).to_csv(index=False)


def test_the_outcome_is_chosen_by_answering_questions(person):
    person.start_model("assay.csv", "dose,dead,tested\n1,2,10\n2,5,10\n4,9,10\n")
    expect(person.page.locator(".export-menu")).to_be_hidden()
    for answer in ("Successes out of trials", "dead", "tested"):
        person.press(answer)
        person.settle()
    expect(person.page.locator("#headline")).to_contain_text("16 of 30 trials")


def test_many_columns_are_searched_and_long_names_do_not_collide(person):
    page = person.page
    person.start_model("wide.csv", wide_table())
    person.choose("Column", "found")
    expect(page.get_by_label("Rows are alike")).to_be_in_viewport()
    person.enter("Find a column", "habi")
    expect(person.formula).to_have_value("found ~ habitat")
    person.settle()
    names = page.locator(".plot .ytick text")
    expect(names).to_have_count(30)
    boxes = sorted((name.bounding_box() for name in names.all()), key=lambda box: box["y"])
    assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(boxes))

    page.get_by_label("Find a column").fill("")
    person.tick("climate_150")
    expect(page.get_by_role("checkbox", name="climate_151")).to_be_in_viewport()


def test_the_focus_survives_redraws_menus_and_dialogs(person):
    page = person.page
    person.open_example("Lobster survival")
    download = person.block("curves").get_by_text("Download", exact=True)
    download.press("Enter")
    page.keyboard.press("Escape")
    expect(person.block("curves").locator(".menu")).to_be_hidden()
    download.press("Enter")
    page.get_by_role("button", name="Options").press("Enter")
    page.get_by_role("dialog").press("Escape")
    expect(download).to_be_focused()

    person.open_tab("Compare")
    person.enter("Another formula", "1")
    expect(person.block("comparison")).to_be_visible()
    expect(page.get_by_label("Another formula")).to_be_focused()


def test_a_setting_far_down_the_page_stays_in_view(person):
    person.open_example("Lobster survival")
    person.open_tab("Check-up")
    setting = person.page.get_by_label("Time or date")
    setting.focus()
    before = setting.bounding_box()["y"]
    person.choose("Time or date", "carapace_mm")
    assert abs(setting.bounding_box()["y"] - before) < 2


def test_a_figure_follows_the_room_that_it_is_given(person):
    page = person.page
    person.open_example("Lizard perches")
    plot = page.locator(".plot").first
    page.set_viewport_size({"width": 820, "height": 1100})
    expect(plot).to_have_js_property("layout.legend.orientation", "h")
    person.press("Hide the choices")
    expect(plot).to_have_js_property("layout.width", plot.evaluate("plot => plot.offsetWidth"))
    assert plot.locator(".legend").bounding_box()["x"] > 400


def test_a_viewer_is_offered_nothing_that_would_be_refused(person, browser):
    person.open_example("Pleuropneumonia")
    address, email = person.page.url, "reader@example.org"
    expect(person.page.locator("#verdict button").first).to_be_visible()
    viewer = join(browser, person.url, invite(person, email, "Viewer"), "Reader", email)
    viewer.page.goto(address)
    for tab in ("Check-up", "Effects", "Contrasts", "Diagnostics"):
        viewer.open_tab(tab)
        controls = "#workbench :is(input:not([type=hidden]), select, [data-key], [form]):enabled"
        expect(viewer.page.locator(controls)).to_have_count(0)
