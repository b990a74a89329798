"""A fixed cast: the owner of a lab, a viewer in it, and the owner of another lab."""

import pytest
from django.test import Client

from analyses import library, tasks  # noqa: F401 (registers the task, so that it runs here)
from labs.models import Lab, Membership, Role, User
from logitcore.model.formula import read_formula
from tests.helpers import TABLES


def member(lab, name, role):
    user = User.objects.create(email=f"{name}@example.org", name=name)
    Membership.objects.create(lab=lab, user=user, role=role)
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def lab(db):
    return Lab.objects.create(name="Coastal lab")


@pytest.fixture
def owner(lab):
    return member(lab, "owner", Role.OWNER)


@pytest.fixture
def viewer(lab):
    return member(lab, "viewer", Role.VIEWER)


@pytest.fixture
def outsider(db):
    return member(Lab.objects.create(name="Another lab"), "outsider", Role.OWNER)


@pytest.fixture
def start(lab, owner):
    """Makes a run of a formula, on a reference table or on CSV text."""

    def make(source, formula):
        raw = (TABLES / source).read_bytes() if source.endswith(".csv") else source.encode()
        version = library.add_dataset(lab, owner.user, "table.csv", raw)
        spec = read_formula(formula, version.overview.by_name)
        return library.add_analysis(version, owner.user, "Germination", spec)

    return make


@pytest.fixture
def run(start):
    return start("trays.csv", "cbind(sprouted, sown - sprouted) ~ light + warmth")
