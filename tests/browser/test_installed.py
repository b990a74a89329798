import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.person import Person
from tests.helpers import TABLES
from tests.servers import ROOT, Logitweb


def wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    """Into a new environment that borrows this one's libraries, so that nothing is downloaded."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "--python", folder, "install"]
    subprocess.run(
        [*pip, "--no-deps", "--no-build-isolation", source], check=True, capture_output=True
    )
    return Path(paths["scripts"], "logitweb")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_works_away_from_the_checkout(source, tmp_path, browser):
    program = install(source(tmp_path), tmp_path / "environment")
    question = [TABLES / "trays.csv", "--formula", "cbind(sprouted, failed) ~ warmth"]
    subprocess.run([program, "analyse", *question, "--out", "a.html"], cwd=tmp_path, check=True)
    assert "Fitted probability by warmth" in (tmp_path / "a.html").read_text(encoding="utf-8")

    with Logitweb(tmp_path, [program]) as site:
        person = Person(browser, site.url)
        person.set_up(site.set_up_link)
        person.open_example("Lizard perches")
        expect(person.block("probability_plot").locator(".trace").first).to_be_attached()
        assert person.export("PDF").startswith(b"%PDF")
        assert person.page.goto(f"{site.url}/help/").ok
    assert person.faults == []
