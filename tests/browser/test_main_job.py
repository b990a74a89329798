"""From the set-up link to the export, on each way of running Logitweb."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests import servers
from tests.browser.person import Person
from tests.helpers import REFERENCE, TABLES

CASES = {case["name"]: case["tables"] for case in json.loads((REFERENCE / "fits.json").read_text())}


@pytest.fixture(params=["embedded", "redis and postgresql"])
def site(request, tmp_path):
    with ExitStack() as stack:
        settings = {}
        if request.param != "embedded":
            settings["REDIS_URL"] = stack.enter_context(servers.redis())
            settings["DATABASE_URL"] = stack.enter_context(servers.postgresql())
        yield stack.enter_context(servers.Logitweb(tmp_path, **settings))


def number(text):
    return float(text.replace("−", "-"))


def check_figure(person, name):
    block = person.block(name)
    expect(block.locator(".plot .trace").first).to_be_attached()

    def saved(kind):
        links = block if person.page.url.startswith("file:") else person.downloads_of(name)
        return person.download(links.get_by_text(kind))

    assert saved("PNG").startswith(b"\x89PNG")
    assert b"<svg" in saved("SVG")
    assert b"Lower,Upper" in saved("CSV")


def test_the_main_job(site, browser, tmp_path):
    person = Person(browser, site.url)
    page = person.page
    person.set_up(site.set_up_link)
    person.start_model("trays.csv", (TABLES / "trays.csv").read_bytes())
    person.choose("Kind", "trials")
    person.choose("Successes", "sprouted")
    person.choose("Trials", "sown")
    for name in ("light", "soaked", "warmth"):
        person.tick(name)

    expect(person.formula).to_have_value(
        "cbind(sprouted, sown - sprouted) ~ light + soaked + warmth"
    )
    expect(page.locator("#headline")).to_contain_text("sprouted out of sown")
    in_r = CASES["successes out of trials"]["coefficients"]
    for shown, row in zip(person.rows("coefficients"), in_r, strict=True):
        expected = [row[key] for key in ("estimate", "se", "low", "high")]
        assert list(map(number, shown[1:5])) == pytest.approx(expected, abs=0.0005)
    check_figure(person, "curves")

    person.open_tab("Effects")
    check_figure(person, "probability_plot")
    person.choose("Scale", "ratio")
    expect(person.block("forest")).to_contain_text("Odds ratio (95% CI)")
    check_figure(person, "forest")

    person.open_tab("Fit")
    tests = person.rows("fit_tests")
    for shown, row in zip(tests, CASES["tests of fit on grouped rows"]["fit_tests"], strict=False):
        assert number(shown[4]) == pytest.approx(row["p_bootstrap"], abs=0.05)
    expect(person.block("null_deviance")).to_contain_text("Observed")

    report = tmp_path / "report.html"
    report.write_bytes(person.export("HTML"))
    assert site.stop() == 0
    reader = Person(browser, "no server", offline=True)
    reader.page.goto(report.as_uri())
    assert reader.rows("fit_tests") == tests
    for name in ("curves", "probability_plot", "forest"):
        check_figure(reader, name)

    # With no worker, results can only come from the database.
    site.start("--no-workers")
    page.reload()
    assert person.rows("fit_tests") == tests
    assert person.faults == reader.faults == []
    assert "Traceback" not in site.output
