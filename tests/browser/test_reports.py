"""Composing, sharing and exporting a report, and saving a figure or a table, in the browser."""

import io

import docx
from PIL import Image
from playwright.sync_api import expect

from tests.browser.person import Person

LOBSTERS = "Lobster"


def dialog(person):
    return person.page.get_by_role("dialog")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def order(page):
    page.wait_for_selector(".htmx-request", state="detached")
    return page.locator(".item").evaluate_all("items => items.map(item => item.ariaLabel)")


def add_to_a_new_report(person, block):
    press(person.block(block), "+ Report")
    dialog(person).get_by_label("Report").select_option("")
    press(dialog(person), "Add")
    with person.page.expect_navigation():
        person.page.locator(".toast a").click()


def test_a_figure_is_saved_as_a_journal_asks_and_a_table_is_copied(person):
    page = person.page
    person.open_example(LOBSTERS)
    person.downloads_of("curves").get_by_text("Options").click()
    dialog(person).get_by_label("Horizontal axis").fill("Carapace <i>length</i> ($mm$)")
    dialog(person).get_by_label("Width").select_option("single")
    dialog(person).get_by_label("Greyscale").check()
    svg = person.download(dialog(person).get_by_role("link", name="SVG"))
    assert b"Carapace &lt;i&gt;length&lt;/i&gt; ($mm$)" in svg
    png = Image.open(io.BytesIO(person.download(dialog(person).get_by_role("link", name="PNG"))))
    assert abs(png.width - 85 / 25.4 * 300) < 1
    page.keyboard.press("Escape")

    page.context.grant_permissions(["clipboard-read"])
    press(person.block("coefficients"), "Copy")
    pasted = page.evaluate("""async () => {
        const [item] = await navigator.clipboard.read();
        const html = await (await item.getType("text/html")).text();
        const rows = new DOMParser().parseFromString(html, "text/html").querySelector("table").rows;
        return [...rows].map((row) => [...row.cells].map((cell) => cell.textContent));
    }""")
    assert (pasted[0][0], pasted[1:]) == ("Term", person.rows("coefficients"))


def test_a_report_is_composed_exported_shared_and_unshared(person, browser):
    page = person.page
    person.open_example(LOBSTERS)
    shown = person.rows("coefficients")
    add_to_a_new_report(person, "coefficients")
    press(page.locator(".adders.last"), "Add results")
    dialog(person).locator(".options button").first.click()
    dialog(person).get_by_label("Forest plot").check()
    press(dialog(person), "Add")
    press(page.locator(".adders.last"), "Add text")
    dialog(person).get_by_label("Text").fill("# Survival\n\nOf *Homarus* <script>x</script>")
    press(dialog(person), "Save")
    assert order(page) == ["Table 1", "Figure 1", "Text"]
    press(page.locator(".item").last, "Move up")
    assert order(page) == ["Table 1", "Text", "Figure 1"]
    page.locator(".handle").nth(1).drag_to(page.locator(".adders").first)
    assert order(page) == ["Text", "Table 1", "Figure 1"]

    page.locator(".export-menu summary").click()
    word = docx.Document(io.BytesIO(person.download(page.get_by_role("link", name="Word"))))
    assert [[cell.text for cell in row.cells] for row in word.tables[0].rows[1:]] == shown

    press(page, "Share")
    press(dialog(person), "Make a link")
    address = dialog(person).locator(".shared-link input").input_value()
    page.context.grant_permissions(["clipboard-read"])
    press(dialog(person), "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == address
    guest = Person(browser, person.url)
    guest.page.goto(address)
    expect(guest.page.get_by_text("Of Homarus <script>x</script>")).to_be_visible()
    guest.page.locator(".export-menu summary").click()
    assert guest.download(guest.page.get_by_role("link", name="PDF")).startswith(b"%PDF")
    press(dialog(person), "Revoke")
    expect(dialog(person).locator(".shared-link")).to_have_count(0)
    assert (guest.page.goto(address).status, guest.faults) == (404, [])


def test_words_typed_in_two_windows_are_both_shown_before_either_is_lost(person):
    person.open_example(LOBSTERS)
    add_to_a_new_report(person, "effects")
    first, second = person.page, person.page.context.new_page()
    second.goto(first.url)
    for page, words in ((first, "Mine"), (second, "Theirs")):
        press(page, "Edit")
        page.get_by_role("textbox").fill(words)
    press(second, "Save")
    expect(second.locator(".item .paper")).to_have_text("Theirs")
    second.close()
    press(first, "Save")
    expect(first.locator(".theirs")).to_have_text("Theirs")
    expect(first.get_by_role("textbox")).to_have_value("Mine")
    press(first, "Save")
    expect(first.locator(".item .paper")).to_have_text("Mine")
