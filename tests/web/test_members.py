import html
import random
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from labs import members
from labs.models import Invitation, Lab, Membership, Role, User
from tests.servers import free_port
from tests.web.conftest import member

NEWCOMER = {"name": "New", "email": "new@example.org", "password": "salt marsh at dawn"}
MARKUP = """<b>"Ö'`$=</b>"""


def shown_link(response):
    page = response.client.get(response.url) if response.status_code == 302 else response
    return re.search(r'id="fresh-link" value="([^"]+)"', page.text)[1]


def invite(owner, lab, email="new@example.org", role=Role.EDITOR):
    return shown_link(owner.post(reverse("invite", args=[lab.pk]), {"email": email, "role": role}))


def about(route, person, lab):
    return reverse(route, args=[lab.memberships.get(user=person.user).pk])


def roles(lab):
    return dict(lab.memberships.values_list("user__name", "role"))


def at_once(*requests):
    barrier = Barrier(len(requests))

    def send(request):
        client, *arguments = request
        connection.ensure_connection()
        barrier.wait()
        try:
            return client.post(*arguments).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def test_an_invitation_makes_one_account(client, lab, owner):
    link = invite(owner, lab)
    assert link not in owner.get(reverse("members", args=[lab.pk])).text
    assert link.split("/")[-2] not in str(Invitation.objects.values())
    assert "Join Coastal lab" in client.get(link).text
    assert "too short" in client.post(link, NEWCOMER | {"password": "a"}).text
    assert client.post(link, NEWCOMER | {"role": Role.OWNER}).url == reverse("lab", args=[lab.pk])
    assert Client().post(link, NEWCOMER | {"email": "next@example.org"}).status_code == 410
    assert roles(lab) == {"owner": Role.OWNER, "New": Role.EDITOR}


def test_an_account_joins_a_second_lab_and_home_is_the_last_used(lab, owner, outsider):
    first = outsider.user.labs.get()
    link = invite(owner, lab, role=Role.VIEWER)
    assert "Join the lab" in outsider.get(link).text
    assert "outsider" not in roles(lab)
    page = outsider.post(link, follow=True)
    assert roles(lab)["outsider"] == Role.VIEWER
    assert (page.context["can_edit"], page.context["is_owner"]) == (False, False)
    assert "Another lab" in page.text
    for visited in (first, lab):
        outsider.get(reverse("lab", args=[visited.pk]))
        assert outsider.get("/").url == reverse("lab", args=[visited.pk])


def test_an_address_gives_neither_a_place_nor_an_account(client, lab, owner, outsider):
    link = invite(owner, lab, "outsider@example.org")
    assert outsider.get(reverse("lab", args=[lab.pk])).status_code == 404
    response = client.post(link, NEWCOMER | {"email": "Outsider@example.org"})
    assert "already an account" in response.text
    assert roles(lab) == {"owner": Role.OWNER}
    assert User.objects.get(name="outsider").password == outsider.user.password


def test_a_member_does_not_spend_an_invitation(lab, owner, viewer):
    link = invite(owner, lab, role=Role.OWNER)
    assert "already in" in viewer.post(link).text
    assert roles(lab)["viewer"] == Role.VIEWER
    assert Client().get(link).status_code == 200


def test_a_replaced_withdrawn_or_expired_invitation_is_refused(client, lab, owner):
    replaced, withdrawn = invite(owner, lab), invite(owner, lab)
    owner.post(reverse("revoke_invitation", args=[Invitation.objects.get().pk]))
    expired = invite(owner, lab, "late@example.org")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    for link in (replaced, withdrawn, expired):
        assert client.post(link, NEWCOMER).status_code == 410
    assert User.objects.count() == 1


def test_names_stay_text_in_pages_and_mail(client, lab, owner, settings, mailoutbox):
    settings.EMAIL_HOST = "localhost"
    User.objects.update(name=MARKUP)
    owner.post(reverse("rename_lab", args=[lab.pk]), {"name": f"{MARKUP}\nBcc: x@example.org"})
    link = invite(owner, lab)
    [mail] = mailoutbox
    assert mail.recipients() == ["new@example.org"]
    assert mail.message()["Bcc"] is None
    assert link in mail.body
    assert mail.body.startswith(MARKUP)
    for page in (client.get(link), owner.get(reverse("members", args=[lab.pk]))):
        assert "<b>" not in page.text
        assert html.escape(MARKUP) in page.text


def test_the_link_is_shown_when_the_mail_server_is_down(client, lab, owner, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    form = {"email": "a@example.org", "role": Role.VIEWER}
    page = owner.post(reverse("invite", args=[lab.pk]), form, follow=True)
    assert "could not be sent" in page.text
    assert client.get(shown_link(page)).status_code == 200


def test_removal_ends_access_and_links_and_keeps_work(client, lab, owner, viewer, run):
    second = member(lab, "second", Role.OWNER)
    made = [invite(owner, lab), shown_link(owner.post(about("password_link", viewer, lab)))]
    spare = members.invite(second.user, lab, "owner@example.org", Role.OWNER)
    second.post(about("remove_member", owner, lab))
    assert [client.get(link).status_code for link in (*made, spare)] == [410] * 3
    work = reverse("workbench", args=[run.pk, "summary"])
    assert (owner.get(work).status_code, second.get(work).status_code) == (404, 200)
    assert "You are not in a lab" in owner.get("/", follow=True).text
    assert "My own" in owner.post(reverse("new_lab"), {"name": "My own"}, follow=True).text
    assert owner.user.memberships.get().role == Role.OWNER


def test_an_owner_who_steps_down_takes_their_links_along(client, lab, owner, viewer):
    member(lab, "second", Role.OWNER)
    made = [invite(owner, lab), shown_link(owner.post(about("password_link", viewer, lab)))]
    owner.post(about("set_role", owner, lab), {"role": Role.EDITOR})
    assert [client.get(link).status_code for link in made] == [410, 410]


def test_only_owners_see_invitations(lab, owner, viewer):
    invite(owner, lab)
    page = reverse("members", args=[lab.pk])
    assert ["new@example.org" in who.get(page).text for who in (owner, viewer)] == [True, False]


def test_the_last_owner_stays(lab, owner, viewer):
    for url in (
        reverse("leave_lab", args=[lab.pk]),
        about("remove_member", owner, lab),
        about("set_role", owner, lab),
    ):
        assert "A lab needs an owner" in owner.post(url, {"role": Role.VIEWER}, follow=True).text
    owner.post(about("set_role", viewer, lab), {"role": Role.OWNER})
    assert "You have left" in owner.post(reverse("leave_lab", args=[lab.pk]), follow=True).text
    assert roles(lab) == {"viewer": Role.OWNER}


@pytest.mark.django_db(transaction=True)
def test_owners_acting_at_once_always_leave_one():
    choose = random.Random(1).choice
    for turn in range(12):
        lab = Lab.objects.create(name="Coastal lab")
        owners = [member(lab, f"{name}{turn}", Role.OWNER) for name in "ab"]
        routes = ["remove_member", "set_role"]
        targets = choose([owners, owners[::-1]])
        urls = [about(choose(routes), target, lab) for target in targets]
        at_once(*((who, url, {"role": 1}) for who, url in zip(owners, urls, strict=True)))
        assert lab.memberships.filter(role=Role.OWNER).count() == 1


@pytest.mark.django_db(transaction=True)
def test_an_invitation_opened_by_several_at_once_admits_one(lab, owner):
    link = invite(owner, lab)
    tries = [(Client(), link, NEWCOMER | {"email": f"{n}@example.org"}) for n in range(4)]
    assert sorted(at_once(*tries)) == [302, 410, 410, 410]
    assert User.objects.count() == lab.memberships.count() == 2


def test_an_owner_lets_a_member_back_in(client, lab, owner, viewer):
    link = shown_link(owner.post(about("password_link", viewer, lab)))
    assert client.post(link, NEWCOMER).url == "/"
    assert User.objects.get(name="viewer").check_password(NEWCOMER["password"])


def test_a_password_link_never_opens_someone_elses_lab(client, lab, owner, viewer, outsider):
    ask = about("password_link", viewer, lab)
    early = shown_link(owner.post(ask))
    elsewhere = outsider.user.labs.get()
    viewer.post(invite(outsider, elsewhere))
    assert client.post(early, NEWCOMER).status_code == 410
    for url in (ask, about("password_link", owner, lab)):
        assert "only if you own every lab" in owner.post(url, follow=True).text
    together = Membership.objects.create(lab=elsewhere, user=owner.user, role=Role.EDITOR)
    assert "only if you own every lab" in owner.post(ask, follow=True).text
    members.set_role(outsider.user, together, Role.OWNER)
    assert client.get(shown_link(owner.post(ask))).status_code == 200
