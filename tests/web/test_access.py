"""Rules for the whole site, checked by walking its table of URLs."""

import re

import pytest
from django.apps import apps
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from labs.models import LabOwned, Role
from tests.web import samples
from tests.web.conftest import member


def routes(resolver):
    for pattern in resolver.url_patterns:
        yield from routes(pattern) if isinstance(pattern, URLResolver) else [pattern]


ROUTES = list(routes(get_resolver()))
GUARDED = [route for route in ROUTES if isinstance(route.callback.access, tuple)]


def address(route, run):
    values = samples.stated("ARGUMENTS") | {
        "key": samples.stated("OBJECTS")[route.callback.access[1]](run).pk
    }
    chosen = {
        name: values.get((route.name, name), values.get(name)) for name in route.pattern.converters
    }
    return reverse(route.name, kwargs={k: v(run) if callable(v) else v for k, v in chosen.items()})


def test_only_these_routes_are_outside_a_lab():
    others = {route.name: route.callback.access for route in ROUTES if route not in GUARDED}
    assert others == samples.stated("OUTSIDE")


@pytest.mark.parametrize("app", ["analyses", "reports"])
def test_everything_stored_belongs_to_a_lab(app):
    assert all(issubclass(model, LabOwned) for model in apps.get_app_config(app).get_models())


@pytest.mark.parametrize("route", GUARDED, ids=lambda route: route.name)
def test_a_route_admits_only_its_lab_and_its_roles(route, run, lab, owner, viewer, outsider):
    url, needed = address(route, run), route.callback.access[0]
    members = {
        Role.VIEWER: viewer,
        Role.EDITOR: member(lab, "editor", Role.EDITOR),
        Role.OWNER: owner,
    }
    for method in ("get", "post"):
        assert getattr(Client(), method)(url).url.startswith("/sign-in/")
        assert getattr(outsider, method)(url).status_code == 404
        for role, person in members.items():
            if role < needed:
                assert getattr(person, method)(url).status_code == 403
    for role, person in members.items():
        if role >= needed:
            run.author = person.user  # some things are only for their author to change
            url = address(route, run)
            response = person.get(url)
            if response.status_code == 405:
                response = person.post(url, samples.stated("POSTED").get(route.name, {}))
            assert response.status_code in (200, 202, 204, 302, 422)


@pytest.mark.parametrize("route", GUARDED, ids=lambda route: route.name)
def test_no_page_has_or_allows_inline_scripts(route, run, owner):
    response = owner.get(address(route, run))
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "script-src" not in policy
    if "Content-Disposition" not in response.headers:
        assert not re.search(r"<script(?! src=)|\son[a-z]+=", response.content.decode())


def test_a_post_from_another_site_is_refused(run, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    assert client.post(reverse("edit", args=[run.pk, "summary"])).status_code == 403
