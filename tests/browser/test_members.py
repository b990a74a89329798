from playwright.sync_api import expect

from tests.browser.joining import invite, join, open_lab_menu
from tests.browser.person import PASSWORD

STUDENT = "student@example.org"


def test_an_invitation_is_copied(person):
    link = invite(person, STUDENT)
    person.page.context.grant_permissions(["clipboard-read"])
    person.press("Copy")
    assert person.page.evaluate("navigator.clipboard.readText()") == link


def test_someone_is_invited_promoted_removed_and_invited_elsewhere(person, browser):
    student = join(browser, person.url, invite(person, STUDENT, "Viewer"), "Student", STUDENT)
    open_lab_menu(student, "Members")
    expect(student.page.locator("#members li")).to_have_count(2)
    expect(student.page.get_by_label("Their email")).to_have_count(0)

    open_lab_menu(person, "Members")
    row = person.page.locator("#members li", has_text=STUDENT)
    row.get_by_label("Role of Student").select_option("Editor")
    person.press("Save")
    expect(person.page.get_by_role("status")).to_contain_text("role of editor")
    row.get_by_role("link", name="Remove").click()
    person.press("Remove from the lab")
    expect(person.page.locator("#members li")).to_have_count(1)
    assert student.page.reload().status == 404
    student.page.goto(student.url)
    expect(student.page.get_by_role("heading")).to_have_text("You are not in a lab")
    student.press("Your account")
    student.press("Sign out")

    open_lab_menu(person, "New lab")
    person.page.get_by_label("Name of the lab").fill("Field course")
    with person.page.expect_navigation():
        person.press("Create the lab")
    student.page.goto(invite(person, STUDENT))
    student.page.get_by_role("link", name="Sign in to join").click()
    student.page.get_by_label("Email").fill(STUDENT)
    student.page.get_by_label("Password").fill(PASSWORD)
    student.press("Sign in")
    student.press("Join the lab")
    expect(student.page).to_have_title("Field course · Logitweb")

    open_lab_menu(person, "Coastal lab")
    expect(person.page).to_have_title("Coastal lab · Logitweb")
    assert student.faults == []
