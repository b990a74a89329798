"""Reading, looking at and preparing a table, by clicking."""

import math

import pandas as pd
from playwright.sync_api import expect

HABITATS = {
    "open": ["dune", "heath", "meadow", "scree"],
    "wet": ["bog", "fen", "marsh"],
    "wooded": ["beech", "oak", "pine"],
}
NAMES = [name for names in HABITATS.values() for name in names]
# Of twenty plots in each habitat, the first 3, 4, 5, … have the species.
PLOTS = pd.DataFrame(
    [
        (name, 10 + plot, int(plot < place + 3))
        for place, name in enumerate(NAMES)
        for plot in range(20)
    ],
    columns=["habitat", "depth", "found"],
)


def follow(person, name, role="link"):
    with person.page.expect_navigation():
        person.page.get_by_role(role, name=name, exact=True).click()


def press(person, name):
    follow(person, name, "button")


def fit(person, formula):
    press(person, "Build a model")
    person.enter("Formula", formula)


def log_odds(names):
    found = PLOTS[PLOTS.habitat.isin(names)].found
    return math.log(found.mean() / (1 - found.mean()))


def test_ten_levels_merged_into_three_give_the_right_fit(person):
    person.upload("plots.csv", PLOTS.to_csv(index=False))
    follow(person, "Open the column habitat")
    for merged, names in HABITATS.items():
        for name in names:
            person.page.get_by_role("checkbox", name=name, exact=True).check()
        person.page.get_by_label("New name").fill(merged)
        press(person, "Merge or rename")
    press(person, "Move wet up")
    fit(person, "found ~ habitat")
    wet, open_, wooded = (log_odds(HABITATS[name]) for name in ("wet", "open", "wooded"))
    expected = {"(Intercept)": wet, "habitatopen": open_ - wet, "habitatwooded": wooded - wet}
    shown = {row[0]: float(row[1].replace("−", "-")) for row in person.rows("coefficients")}
    assert shown == {term: round(value, 3) for term, value in expected.items()}


def test_a_question_holds_up_the_fit_until_it_is_answered_and_labels_follow(person):
    table = PLOTS.assign(depth=PLOTS.depth.mask(PLOTS.index == 4, -999))
    person.upload("coded.csv", table.to_csv(index=False))
    data_page = person.page.url
    fit(person, "found ~ depth")
    expect(person.page.locator("#message-predictors")).to_contain_text("-999 in row 6")
    follow(person, "Open the data page")
    press(person, "Treat as missing")
    follow(person, "Columns")
    person.page.get_by_label("Label of depth").fill("soil depth")
    person.page.get_by_label("Unit of depth").fill("cm")
    with person.page.expect_response(lambda reply: "unit=cm" in (reply.request.post_data or "")):
        person.page.get_by_label("Unit of depth").press("Enter")
    person.page.goto(data_page)
    press(person, "Rerun, and show what changed")
    expect(person.block("changed_cells")).to_contain_text("-999")
    follow(person, "Open coded: model 1")
    expect(person.block("effects")).to_contain_text("rise of 5 cm in soil depth")
    expect(person.block("curves")).to_contain_text("soil depth (cm)")


def test_pasted_cells_can_be_sorted_explored_corrected_and_rerun(person):
    page = person.page
    page.goto(person.url)
    page.get_by_text("Paste cells from a spreadsheet").click()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate(
        "text => navigator.clipboard.writeText(text)", PLOTS.to_csv(index=False, sep="\t")
    )
    with page.expect_navigation():
        page.get_by_label("Pasted cells").press("ControlOrMeta+V")
    data_page = page.url
    follow(person, "depth")
    follow(person, "depth ↑")
    expect(page.locator(".grid tbody tr").first).to_have_text("21dune290")
    follow(person, "Explore")
    page.get_by_label("Against", exact=True).select_option("depth")
    expect(person.block("observed")).to_contain_text("Observed proportion by depth")
    expect(person.block("observed").locator(".point")).to_have_count(20)

    fit(person, "found ~ depth")
    page.goto(f"{data_page}versions/")
    corrected = PLOTS.assign(found=PLOTS.found.mask(PLOTS.index == 19, 1)).to_csv(index=False)
    with page.expect_navigation():
        page.locator("input[type=file]").set_input_files(
            {"name": "better.csv", "mimeType": "text/csv", "buffer": corrected.encode()}
        )
    press(person, "Rerun, and show what changed")
    assert person.rows("changed_cells") == [["21", "found", "0", "1"]]
    expect(page.get_by_role("heading", name="Coefficients before and after")).to_be_visible()


def test_new_rows_that_could_be_in_either_form_are_asked_about(person):
    person.upload("ages.csv", "age,y,n\nadult,1,4\nold,3,4\n")
    data_page = person.page.url
    follow(person, "Open the column age")
    for level, name in (("adult", "middle"), ("old", "adult")):
        person.page.get_by_role("checkbox", name=level, exact=True).check()
        person.page.get_by_label("New name").fill(name)
        press(person, "Merge or rename")
    person.page.goto(data_page)
    fit(person, "cbind(y, n - y) ~ age")
    person.open_tab("Predict")
    panel = person.page.locator("#new-rows")
    panel.locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": b"age\nadult\n"}
    )
    for answer, share in (("prepared table", "0.750"), ("original file", "0.250")):
        person.press(f"As in the {answer}")
        expect(panel.locator("tbody")).to_contain_text(share)
