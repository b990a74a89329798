"""Bringing a second person into a lab."""

from playwright.sync_api import expect

from tests.browser.person import PASSWORD, Person


def open_lab_menu(person, item):
    person.press("Switch lab")
    with person.page.expect_navigation():
        person.page.locator("#lab-menu").get_by_role("link", name=item).click()


def invite(owner, email, role="Editor"):
    """The link of an invitation to the lab that `owner` last used."""
    owner.page.goto(owner.url)
    open_lab_menu(owner, "Members")
    owner.page.get_by_label("Their email").fill(email)
    owner.page.get_by_label("Role", exact=True).select_option(role)
    owner.page.get_by_label("Their email").press("Enter")
    return owner.page.get_by_label("The link").input_value()


def join(browser, url, link, name, email):
    """A new person, in a browser of their own, at the home of the lab that they joined."""
    person = Person(browser, url)
    person.page.goto(link)
    person.page.get_by_label("Your name").fill(name)
    person.page.get_by_label("Email").fill(email)
    person.page.get_by_label("New password").fill(PASSWORD)
    person.press("Make my account and join")
    expect(person.page.get_by_role("button", name="Your account")).to_be_visible()
    return person
