import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller

from tests.server.visitor import OWNER, Visitor
from tests.servers import Logitweb, free_port

URL = "https://logit.example.org"


def through_proxy(site, sender="192.0.2.1"):
    headers = {"Host": "logit.example.org", "Origin": URL, "X-Forwarded-Proto": "https"}
    return Visitor(site, headers | {"X-Forwarded-For": sender})


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def last_link(self):
        return re.search(rf"{URL}\S+", self[-1].get_content())[0]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    mail = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    mail.start()
    site = Logitweb(
        tmp_path_factory.mktemp("site"),
        LOGITWEB_URL=URL,
        LOGITWEB_MAIL_HOST="127.0.0.1",
        LOGITWEB_MAIL_PORT=str(mail.port),
        LOGITWEB_MAIL_SECURITY="none",
    ).start("--no-workers")
    site.inbox, site.owner = mail.handler, through_proxy(site)
    site.owner.set_up(site)
    yield site
    site.stop()
    mail.stop()
    assert "Traceback" not in site.output


def test_the_server_settings_pass_djangos_checks(tmp_path, postgresql):
    site = Logitweb(tmp_path, LOGITWEB_URL=URL, DATABASE_URL=postgresql)
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


def test_an_address_that_cannot_work_is_refused(tmp_path):
    for address in ("logit.example.org", f"{URL}/logitweb"):
        assert (
            "LOGITWEB_URL must be" in Logitweb(tmp_path, LOGITWEB_URL=address).run("check").stderr
        )


def test_only_the_health_check_is_served_without_https(site):
    assert Visitor(site).send("/healthz").status == 200
    assert Visitor(site).send("/sign-in/").headers["Location"] == f"{URL}/sign-in/"
    assert "max-age" in site.owner.send("/account/").headers["Strict-Transport-Security"]
    assert [cookie["secure"] for cookie in site.owner.cookies.values()] == [True, True]


def test_mail_goes_out_with_the_public_address(site):
    site.owner.send(f"{site.owner.lab}invite/", {"email": "new@example.org", "role": 2})
    assert site.inbox[-1]["From"] == "logitweb@logit.example.org"
    visitor = through_proxy(site)
    joined = visitor.submit(site.inbox.last_link(), OWNER | {"email": "new@example.org"})
    assert "Marsh" in joined.text
    visitor.headers["Host"] = "localhost"
    visitor.submit("/forgot-password/", {"email": "new@example.org"})
    assert "Choose a new password" in through_proxy(site).follow(site.inbox.last_link()).text


def test_guesses_count_against_the_sender_the_proxy_saw_and_outlive_the_process(site):
    for number in range(10):
        through_proxy(site, f"198.51.100.{number}, 192.0.2.66").sign_in("a guess")
    site.stop()
    site.start("--no-workers")
    assert through_proxy(site, "192.0.2.66").sign_in().status == 429
    assert "Marsh" in through_proxy(site).sign_in().text
