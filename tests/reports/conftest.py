import pytest
from django.urls import reverse

from reports.models import Report
from tests.web.conftest import lab, outsider, owner, run, start, viewer  # noqa: F401


@pytest.fixture
def report(lab, owner):  # noqa: F811
    owner.post(reverse("new_report", args=[lab.pk]))
    return Report.objects.get()
