"""What a read-only link shows, and what it does not."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from pypdf import PdfReader

from labs.models import Membership, Role
from logitcore.document import Table
from reports import quoting
from reports.models import Link, Report
from tests.reports.helpers import quote, text_of, write
from tests.web.conftest import member

RANDOM = np.random.default_rng(4)
DEPTHS = RANDOM.integers(100_001, 999_999, 40) / 1000
SECRET = pd.DataFrame({"y": RANDOM.binomial(9, 0.4, 40), "n": 9, "depth": DEPTHS, "tag": "unused"})


@pytest.fixture
def secret(start):
    return start(SECRET.to_csv(index=False), "cbind(y, n - y) ~ depth")


def share(person, report, **fields):
    person.post(reverse("report_links", args=[report.pk]), fields)
    return Link.objects.latest("created_at").get_absolute_url()


def depths_in(text):
    return sum(str(depth) in text for depth in DEPTHS)


def test_whatever_a_report_quotes_a_guest_gets_no_rows_of_the_data(owner, report, secret):
    every = quoting.available(secret, quoting.PLACES, owner.user.pk)
    figures = [name for name, each in every.items() if each.block.kind == "figure"]
    assert sum(isinstance(each.block, Table) for each in every.values()) > 10
    quote(
        owner, report, secret, *every.keys() - figures, "summary:curves", "diagnostics:residuals_1"
    )
    assert depths_in(owner.get(report.get_absolute_url()).text) == 40

    url, guest = share(owner, report), Client()
    page = guest.get(url).text
    files = {
        suffix: guest.get(f"{url}export/{suffix}/").content for suffix in ("html", "docx", "pdf")
    }
    for text in (page, files["html"].decode(), *(text_of(raw, s) for s, raw in files.items())):
        assert "Coefficients" in text
        assert depths_in(text) <= 5  # a result may name a few, such as the least and the greatest
        assert "data-figure=" not in text
    assert sum(len(p.images) for p in PdfReader(io.BytesIO(files["pdf"])).pages) == 2
    assert not re.search("Coastal|owner|table.csv|[0-9a-f]{8}-[0-9a-f]{4}-", page)
    assert guest.get(f"{url}data/{secret.version_id}/").status_code == 404
    assert guest.get(f"{url}export/zip/").status_code == 404


def test_only_an_owner_shares_data_and_only_those_quoted_then(owner, lab, report, secret, run):
    editor, guest = member(lab, "editor", Role.EDITOR), Client()
    quote(owner, report, secret, "diagnostics:patterns", "summary:curves")
    asked = editor.post(reverse("report_links", args=[report.pk]), {"with_data": "on"})
    assert (asked.status_code, Link.objects.count()) == (403, 0)

    url = share(owner, report, with_data="on")
    quote(editor, report, run, "diagnostics:patterns")
    page = guest.get(url).text
    assert (depths_in(page), page.count("data-figure="), page.count("is not shared")) == (40, 1, 1)
    table = pd.read_csv(io.BytesIO(guest.get(f"{url}data/{secret.version_id}/").content))
    assert table[SECRET.columns].equals(SECRET)
    assert guest.get(f"{url}data/{run.version_id}/").status_code == 404

    heir = member(lab, "heir", Role.OWNER)
    heir.post(reverse("set_role", args=[owner.user.memberships.get().pk]), {"role": Role.EDITOR})
    assert guest.get(f"{url}data/{secret.version_id}/").status_code == 404


@pytest.mark.parametrize("ending", ["revoked", "binned", "its maker left"])
def test_a_link_ends_at_once(ending, owner, lab, report):
    write(owner, report, "Some words")
    editor, guest = member(lab, "editor", Role.EDITOR), Client()
    url = share(editor, report)
    addresses = [url, f"{url}export/html/"]
    assert all("Some words" in guest.get(address).text for address in addresses)
    assert "no-store" in guest.get(url).headers["Cache-Control"]
    assert guest.post(url).status_code == 405
    if ending == "revoked":
        owner.post(reverse("revoke_link", args=[report.pk, Link.objects.get().pk]))
    elif ending == "binned":
        Report.objects.update(binned_at=timezone.now())
    else:
        Membership.objects.get(user=editor.user).delete()
    assert [guest.get(address).status_code for address in addresses] == [404, 404]


def test_a_viewer_is_offered_nothing_that_changes_or_shares_a_report(owner, viewer, report):
    write(owner, report, "Some words")
    url = share(owner, report)
    page = viewer.get(report.get_absolute_url()).text
    assert "Some words" in page
    assert not re.search(f"hx-post|hx-get|{url}", page)
