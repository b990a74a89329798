import io
import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.utils import timezone

from labs import links
from labs.models import OneTimeLink, Role, User

SET_UP = {"name": "A", "lab": "Marsh", "email": "A@example.org", "password": "salt marsh at dawn"}
PASSWORD, NEW_PASSWORD = SET_UP["password"], "a new tide table"


def sign_in(email, password, sender="192.0.2.1"):
    form = {"username": email, "password": password}
    return Client(REMOTE_ADDR=sender).post("/sign-in/", form)


def test_the_set_up_link_works_once(client, db):
    link = links.new_link(None)
    assert "too short" in client.post(link, SET_UP | {"password": "a"}).text
    assert "Marsh" in client.post(link, SET_UP, follow=True).text
    assert Client().post(link, SET_UP | {"email": "b@example.org"}).status_code == 410
    assert User.objects.get().memberships.get().role == Role.OWNER
    assert sign_in("a@EXAMPLE.org", SET_UP["password"]).url == "/"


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


@pytest.fixture
def known(owner):
    """The owner, signed in, with a password."""
    owner.user.set_password(PASSWORD)
    owner.user.save()
    owner.force_login(owner.user)
    return owner


def twice(password):
    return {"new_password1": password, "new_password2": password}


def guess_until_paused():
    spellings = ["owner@example.org", "Owner@Example.org", " OWNER@example.org "]
    return [sign_in(spellings[n % 3], f"guess {n}").status_code for n in range(10)]


def test_ten_wrong_passwords_pause_that_sender_alone(known):
    assert guess_until_paused() == [200] * 9 + [429]
    assert "Too many tries" in sign_in("owner@example.org", PASSWORD).text
    assert sign_in("owner@example.org", PASSWORD, sender="192.0.2.2").url == "/"
    assert sign_in("classmate@example.org", "a slip").status_code == 200


def test_a_pause_ends_however_often_it_is_tried(known):
    guess_until_paused()
    for status in (429, 429, 302):
        assert sign_in("owner@example.org", PASSWORD).status_code == status
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=8))


def test_a_password_link_works_during_a_pause(known):
    guess_until_paused()
    client = Client(REMOTE_ADDR="192.0.2.1")
    response = client.post(links.new_link(known.user), {"password": NEW_PASSWORD}, follow=True)
    assert "Coastal lab" in response.text
    assert sign_in("owner@example.org", NEW_PASSWORD).url == "/"


@pytest.mark.parametrize("email", ["", "é" * 5000])
def test_an_impossible_address_is_a_form_error(known, email):
    assert sign_in(email, PASSWORD).status_code == 200


def test_a_null_character_is_refused_before_it_reaches_the_database(known):
    assert sign_in("a\0b@example.org", PASSWORD).status_code == 400


def test_a_new_password_ends_other_sessions_and_links(known):
    elsewhere, link = Client(), links.new_link(known.user)
    elsewhere.force_login(known.user)
    form = twice(NEW_PASSWORD)
    assert "incorrectly" in known.post("/account/password/", form | {"old_password": "x"}).text
    changed = known.post("/account/password/", form | {"old_password": PASSWORD}, follow=True)
    assert "Your password is changed" in changed.text
    assert elsewhere.get("/").url.startswith("/sign-in/")
    assert Client().get(link).status_code == 410
    assert sign_in("owner@example.org", NEW_PASSWORD).url == "/"


def test_a_new_email_takes_the_password_and_a_free_address(known, viewer):
    def save(**fields):
        return known.post("/account/", {"name": "Renamed"} | fields, follow=True).text

    assert "Saved" in save(email="owner@example.org")
    assert "Enter your password" in save(email="new@example.org")
    assert "already an account" in save(email="VIEWER@example.org", password=PASSWORD)
    assert "Saved" in save(email="New@example.org", password=PASSWORD)
    assert User.objects.get(name="Renamed").email == "new@example.org"


def test_without_mail_the_reset_page_says_whom_to_ask(client, known, mailoutbox):
    page = client.post("/forgot-password/", {"email": "owner@example.org"}).text
    assert "Ask an owner" in page
    assert "<form" not in page
    assert mailoutbox == []


def test_a_mailed_reset_works_once_and_tells_strangers_nothing(client, known, settings, mailoutbox):
    settings.EMAIL_HOST, settings.SITE_URL = "localhost", "https://logit.example.org"
    for email in ("nobody@example.org", "OWNER@example.org", "owner@example.org"):
        response = client.post("/forgot-password/", {"email": email}, follow=True)
        assert "If that address has an account" in response.text
    [mail] = mailoutbox
    assert mail.to == ["owner@example.org"]
    link = re.search(r"https://logit\.example\.org(\S+)", mail.body)[1]
    assert "Coastal lab" in client.post(client.get(link).url, twice(NEW_PASSWORD), follow=True).text
    assert "no longer works" in Client().get(link).text
    assert known.get("/").url.startswith("/sign-in/")
