"""Rules for the whole site, checked by walking its table of URLs."""

import io
import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from analyses.models import Analysis, Dataset, Run
from labs import links
from labs.models import Lab, LabOwned, OneTimeLink, Role, User

SET_UP = {"name": "A", "lab": "Marsh", "email": "A@example.org", "password": "salt marsh at dawn"}


def routes(resolver):
    for pattern in resolver.url_patterns:
        yield from routes(pattern) if isinstance(pattern, URLResolver) else [pattern]


ROUTES = list(routes(get_resolver()))
GUARDED = [route for route in ROUTES if isinstance(route.callback.access, tuple)]


def address(route, run):
    owned = {Lab: run.lab, Dataset: run.analysis.dataset, Analysis: run.analysis, Run: run}
    key = owned[route.callback.access[1]].pk
    values = {"key": key, "tab": "summary", "name": "lobsters", "block_id": "coefficients"}
    return reverse(route.name, kwargs={name: values[name] for name in route.pattern.converters})


def test_only_these_routes_are_outside_a_lab():
    others = {route.name: route.callback.access for route in ROUTES if route not in GUARDED}
    public = dict.fromkeys(["healthz", "sign_in", "sign_out", "welcome"], "public")
    assert others == public | {"home": "signed in"}


def test_everything_stored_belongs_to_a_lab():
    assert all(issubclass(m, LabOwned) for m in apps.get_app_config("analyses").get_models())


@pytest.mark.parametrize("route", GUARDED, ids=lambda route: route.name)
def test_a_route_admits_only_its_lab(route, run, owner, viewer, outsider):
    url, needs_editor = address(route, run), route.callback.access[0] > Role.VIEWER
    for method in ("get", "post"):
        assert getattr(Client(), method)(url).url.startswith("/sign-in/")
        assert getattr(outsider, method)(url).status_code == 404
        assert (getattr(viewer, method)(url).status_code == 403) == needs_editor
    response = owner.post(url, {"part": "summary"}) if needs_editor else owner.get(url)
    assert response.status_code in (200, 302, 422)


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


def test_the_set_up_link_works_once(client, db):
    link = links.new_link(None)
    assert "too short" in client.post(link, SET_UP | {"password": "a"}).text
    assert "Marsh" in client.post(link, SET_UP, follow=True).text
    assert Client().post(link, SET_UP | {"email": "b@example.org"}).status_code == 410
    assert User.objects.get().memberships.get().role == Role.OWNER
    assert Client().login(username="a@EXAMPLE.org", password=SET_UP["password"])


def test_an_old_or_replaced_link_is_refused(client, db):
    replaced, expired = links.new_link(None), links.new_link(None)
    assert [client.get(link).status_code for link in (replaced, expired)] == [410, 200]
    OneTimeLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(expired).status_code == 410


def test_someone_locked_out_gets_back_in_and_old_sessions_end(client, owner, viewer):
    with pytest.raises(CommandError, match=r"owner@example\.org, viewer@example\.org"):
        call_command("signin_link")
    call_command("signin_link", "owner@example.org", stdout=(out := io.StringIO()))
    response = client.post(out.getvalue().strip(), {"password": "a new tide table"}, follow=True)
    assert "Coastal lab" in response.text
    assert owner.get("/").url.startswith("/sign-in/")
