import pytest
from playwright.sync_api import expect

from tests import servers
from tests.browser.person import Person

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with servers.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def signed_in(browser, tmp_path_factory):
    with servers.Logitweb(tmp_path_factory.mktemp("site")) as site:
        person = Person(browser, site.url)
        person.set_up(site.set_up_link)
        yield person
    assert "Traceback" not in site.output


@pytest.fixture
def person(signed_in):
    yield signed_in
    signed_in.page.unroute_all()
    assert signed_in.faults == []
