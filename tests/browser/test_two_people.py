import io

import docx
from playwright.sync_api import expect

from tests.browser.joining import invite, join


def test_two_people_share_comment_edit_and_export(person, browser):
    person.open_example("Lizard perches")
    shared = person.page.url
    other = join(
        browser, person.url, invite(person, "student@example.org"), "Student", "student@example.org"
    )
    other.page.get_by_role("link", name="Lizard perches").first.click()
    other.page.wait_for_load_state()
    other.press("Comments")
    other.page.get_by_label("Your comment").fill("Does time of day matter?")
    other.press("Post the comment")
    expect(other.page.get_by_role("button", name="Comments (1)")).to_be_visible()

    person.page.goto(shared)
    other.tick("time")
    person.tick("light")
    expect(person.page.locator("#standing")).to_contain_text("Student removed time")
    with person.page.expect_navigation():
        person.page.get_by_role("link", name="Open the current run").click()
    person.settle()
    expect(person.formula).to_have_value("cbind(grahami, opalinus) ~ height + diameter + light")

    word = docx.Document(io.BytesIO(person.export("Word")))
    tables = [
        [[cell.text for cell in row.cells] for row in table.rows[1:]] for table in word.tables
    ]
    assert other.rows("coefficients") in tables
    person.press("Comments")
    expect(person.page.locator("#thread")).to_contain_text("Does time of day matter?")
    assert b"glm(" in person.export("R script")  # the open panel does not cover the menu
    assert other.faults == []
