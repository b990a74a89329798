"""People with an analysis each, who use a running site over HTTP as their browsers would."""

import html
import json
import math
import re
import time
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import Request, urlopen

CSRF_TOKEN = "t" * 32
POLLER = re.compile(r'hx-get="([^"]*/progress/[^"]*)" hx-trigger="load(?: delay:(\d+)ms)?')
SWITCHED_ON = re.compile(r'type="checkbox" id="\w+" name="(\w+)" checked')
PREDICTOR = re.compile(r'data-name="([^"]*)".*?name="predictor" value="(\d+)"( checked)?', re.S)


def enrol(site, table, formulas):
    """One person for each formula, all in a new lab that has that file."""
    call = f"from tests.classroom import register; register({str(table)!r}, {formulas!r})"
    done = site.run("shell", "--no-imports", "--command", call)
    assert not done.returncode, done.stderr
    return [Visitor(site.url, session, page) for session, page in json.loads(done.stdout)]


def register(table, formulas):
    """Runs with the site's settings."""
    from django.test import Client
    from django.urls import reverse

    from analyses import library
    from labs.models import Lab, Membership, Role, User
    from logitcore.model.formula import read_formula

    lab, people = Lab.objects.create(name="Class"), []
    for number, formula in enumerate(formulas):
        user = User.objects.create(email=f"{number}.{lab.pk}@example.org", name=f"No. {number}")
        Membership.objects.create(lab=lab, user=user, role=Role.EDITOR)
        if not people:
            version = library.add_dataset(lab, user, "table.csv", Path(table).read_bytes())
        spec = read_formula(formula, version.overview.by_name)
        run = library.add_analysis(version, user, "Exercise", spec)
        (client := Client()).force_login(user)
        people.append([client.session.session_key, reverse("workbench", args=[run.pk, "summary"])])
    print(json.dumps(people))


class Visitor:
    def __init__(self, url, session, page):
        self.url, self.page, self.reply, self.controls = url, page, "", ""
        self.cookies = f"logitweb_session={session}; logitweb_csrf={CSRF_TOKEN}"

    def fetch(self, address, form=None, whole=False):
        """Relative to the page that they are on, which the reply may change."""
        request = Request(
            urljoin(self.url + self.page, address),
            None if form is None else urlencode(form, doseq=True).encode(),
            {"Cookie": self.cookies, "X-CSRFToken": CSRF_TOKEN}
            | ({} if whole else {"HX-Request": "true"}),
        )
        with urlopen(request, timeout=60) as response:
            self.page = response.headers.get("HX-Push-Url", self.page)
            return response.read().decode()

    def act(self, address, form=None):
        self.reply = self.fetch(address, form)
        return self.reply

    def open(self):
        self.controls = self.reply = self.fetch("", whole=True)

    def tick(self, column):
        """Or untick, if it is in the model."""
        boxes = PREDICTOR.findall(self.controls)
        ticked = [value for name, value, checked in boxes if bool(checked) != (name == column)]
        switches = dict.fromkeys(SWITCHED_ON.findall(self.controls), "on")
        self.controls = self.act("edit/", {"predictor": ticked, **switches})

    def poll(self):
        """The next reply that the page would ask for by itself, or None if it asks for none."""
        if not (asks := POLLER.search(self.reply)):
            return None
        time.sleep(int(asks[2] or 0) / 1000)
        return self.act(html.unescape(asks[1]))

    def settle(self, until=math.inf):
        while time.monotonic() < until and self.poll():
            pass

    def wait_to_see(self, text, seconds=60):
        deadline = time.monotonic() + seconds
        while text not in self.reply:
            assert time.monotonic() < deadline, f"gave up waiting for {text!r}: {self.reply}"
            assert self.poll(), f"the page stopped before showing {text!r}: {self.reply}"
        return self.reply

    def start_bootstrap(self, replicates):
        """On the Fit tab. Gives the time at which the button was pressed."""
        self.act("../fit/")
        self.act("setting/", {"field": "bootstrap.replicates", "value": replicates})
        self.settle()
        pressed = time.monotonic()
        self.act("job/", {"part": "bootstrap"})
        return pressed
