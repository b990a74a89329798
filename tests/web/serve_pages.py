"""Serves every page of an analysis, and prints the modules that this has loaded.

A child process stands in for the worker, and has all the results ready first.
"""

import multiprocessing
import sys

import django
from django.core.management import call_command
from django.test import Client
from django.test.utils import setup_test_environment
from django.urls import reverse


def computed_pages():
    from analyses import library
    from labs.models import Lab, Role
    from logitcore.model.formula import read_formula
    from logitcore.results import TABS
    from tests.helpers import TABLES
    from tests.web.conftest import member
    from tests.web.test_access import GUARDED, address

    call_command("migrate", verbosity=0)
    lab = Lab.objects.create(name="Lab")
    owner = member(lab, "owner", Role.OWNER)
    version = library.add_dataset(lab, owner.user, "t.csv", (TABLES / "trays.csv").read_bytes())
    spec = read_formula("cbind(sprouted, failed) ~ warmth", version.overview.by_name)
    run = library.add_analysis(version, owner.user, "Germination", spec)
    urls = [address(route, run) for route in GUARDED]
    urls += [url.replace("summary", tab) for url in urls if "summary" in url for tab in TABS]

    def is_page(url):
        response = owner.get(url)
        return response.status_code == 200 and "Content-Disposition" not in response.headers

    return owner.cookies, [reverse("manual"), *filter(is_page, dict.fromkeys(urls))]


if __name__ == "__main__":
    django.setup()
    setup_test_environment()
    with multiprocessing.get_context("fork").Pool(1) as worker:
        cookies, pages = worker.apply(computed_pages)
    client = Client()
    client.cookies = cookies
    assert len(pages) > 20
    assert {client.get(page).status_code for page in pages} == {200}
    print(*sys.modules)
