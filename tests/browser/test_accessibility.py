"""axe-core finds nothing serious on any kind of page."""

from axe_playwright_python.sync_playwright import Axe

from logitcore.results import TABS
from tests.browser.person import Person
from tests.browser.test_reports import add_to_a_new_report

MESSY = "Nests\n\nsite,mass,day,ok\n" + "".join(
    f"{['Bog', 'bog', 'Fen'][i % 3]},{i or '<0.5'},{13 + i % 9}/04/2024,{i * 7 % 5 // 3}\n"
    for i in range(40)
)


def test_no_page_has_a_serious_violation(person, browser):
    page, axe, found = person.page, Axe(), {}

    def check(page):
        options = {"resultTypes": ["violations"]}
        for violation in axe.run(page, options=options).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found[page.title(), violation["id"]] = violation["nodes"][0]["html"][:200]

    def visit(address):
        page.goto(address)
        check(page)

    person.upload("nests.csv", MESSY)
    dataset = page.url
    for part in (
        "",
        "columns/",
        "column/?name=site",
        "column/?name=mass",
        "prepare/",
        "explore/",
        "versions/",
    ):
        visit(dataset + part)
    person.upload("notes.csv", "")
    check(page)

    person.open_example("Pleuropneumonia")
    person.choose("Rows are alike if they have the same", "herd")
    for tab in TABS.values():
        person.open_tab(tab)
        check(page)
    analysis = page.get_by_role("link", name="History").get_attribute("href")
    person.open_tab("Summary")
    add_to_a_new_report(person, "coefficients")
    check(page)

    page.goto(person.url)
    lab = page.url
    for address in (
        lab,
        f"{lab}members/",
        f"{lab}bin/",
        person.url + analysis,
        f"{person.url}/help/files.md",
    ):
        visit(address)
    stranger = Person(browser, person.url).page
    stranger.goto(person.url)
    check(stranger)
    assert found == {}
