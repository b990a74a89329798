import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from labs import links
from labs.models import OneTimeLink, Role, User

SET_UP = {"name": "A", "lab": "Marsh", "email": "A@example.org", "password": "salt marsh at dawn"}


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
