"""What each release stored opens, whole, in this one. No folder here may ever be changed."""

import json
import shutil
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from logitcore import __version__
from logitcore.results import TABS
from tests import servers
from tests.browser.person import PASSWORD, Person
from tests.stored.make import MODELS, STEPS

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/bundle.zip"))


def query(folder, statement):
    address = f"{(folder / 'data/logitweb.sqlite3').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return [value for (value,) in database.execute(statement)]


def stored_slopes(folder):
    """Of the last coefficient, by method, and in the mixed model under its own name."""
    found = {}
    for text in query(
        folder,
        "SELECT json_array(json(question), json(result)) FROM analyses_job WHERE result != ''",
    ):
        question, document = json.loads(text)
        for table in document["sections"].get("coefficients", []):
            name = "mixed" if question["spec"]["groups"] else question["spec"]["method"]
            found[name] = table["rows"][-1]["estimate"]
    return found


def shown_slope(person):
    return float(person.rows("coefficients")[-1][1].replace("−", "-"))


def test_this_release_has_a_folder():
    assert __version__ in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_everything_that_a_release_stored_opens(release, tmp_path):
    shutil.copytree(release / "data", tmp_path / "data")
    slopes = stored_slopes(tmp_path)
    [dataset], [report] = (
        query(tmp_path, f"SELECT id FROM {name}") for name in ("analyses_dataset", "reports_report")
    )
    [token] = query(tmp_path, "SELECT token FROM reports_link")
    with servers.Logitweb(tmp_path) as site, servers.chromium() as browser:
        person = Person(browser, site.url)
        page = person.page
        page.goto(site.run("signin_link").stdout.strip())
        page.get_by_label("New password").fill(PASSWORD)
        with page.expect_navigation():
            person.press("Sign in")
        home = page.url

        jobs = query(tmp_path, "SELECT count(*) FROM analyses_job")
        for title in MODELS:
            page.goto(home)
            with page.expect_navigation():
                page.locator(".listing").get_by_role("link", name=title, exact=True).click()
            assert shown_slope(person) == pytest.approx(slopes[title], abs=5e-4)
            person.settle()
        for tab in TABS:
            assert (
                'class="card stale' not in page.request.get(page.url.replace("summary", tab)).text()
            )
        assert query(tmp_path, "SELECT count(*) FROM analyses_job") == jobs, (
            "a stored run was refitted"
        )
        expect(person.block("effects")).to_contain_text("soil warmth")
        assert person.export("R script").startswith(b"#")
        person.press("Comments")
        expect(page.locator("#thread")).to_contain_text("A stored comment")

        page.goto(f"{site.url}/datasets/{uuid.UUID(dataset)}/prepare/")
        expect(page.locator(".steps li")).to_have_count(len(STEPS))
        with page.expect_navigation():
            person.press(f"Undo step {len(STEPS)}")
        expect(page.get_by_text("30 rows")).to_be_visible()
        page.goto(f"{site.url}/reports/{uuid.UUID(report)}/")
        expect(page.locator(".item")).to_have_count(1 + 2 * len(MODELS))
        assert person.export("PDF").startswith(b"%PDF")
        assert "Germination" in page.request.get(f"{site.url}/shared/{token}/").text()

        person.upload("bundle.zip", (release / "bundle.zip").read_bytes())
        person.settle()
        assert shown_slope(person) == pytest.approx(slopes["mixed"], abs=5e-4)
    assert person.faults == []
    assert "Traceback" not in site.output
