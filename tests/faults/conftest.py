import json
from itertools import count
from urllib.parse import urlencode

import numpy as np
import psutil
import pytest

from tests import classroom, set_ups
from tests.faults.scripted import Script, numbers
from tests.helpers import TABLES
from tests.servers import wait_for

FORMULA = "cbind(sprouted, sown - sprouted) ~ light + warmth"


class FaultySite(set_ups.Site):
    def arguments(self, *arguments):
        return super().arguments(*arguments, "--settings=tests.faults.settings")

    def start_worker(self, *queues):
        return super().start_worker(*queues, *["brief"] * ("long" in queues))


@pytest.fixture(scope="package", params=set_ups.SET_UPS)
def site(request, tmp_path_factory):
    with set_ups.running(request.param, tmp_path_factory.mktemp("site"), FaultySite) as site:
        site.people = classroom.enrol(site, TABLES / "trays.csv", [FORMULA] * 2)
        yield site


class Asked:
    """A scripted job, seen from outside."""

    def __init__(self, person, queue, script):
        self.person, self.script = person, script
        query = urlencode({"script": script.model_dump_json()})
        self.key = json.loads(person.fetch(f"/probe/ask/{queue}/?{query}"))["id"]

    def __getitem__(self, name):
        return json.loads(self.person.fetch(f"/probe/look/{self.key}/"))[name]

    @property
    def diary(self):
        """(process, chunk) for each chunk that has been begun."""
        path = self.script.folder / "diary"
        lines = path.read_text().splitlines() if path.exists() else []
        return [tuple(map(int, line.split())) for line in lines]

    @property
    def chunks(self):
        return sorted(chunk for _, chunk in self.diary)

    @property
    def workers(self):
        return [psutil.Process(process) for process in dict(self.diary)]

    def worker_at(self, chunk):
        return psutil.Process(wait_for(lambda: [p for p, c in self.diary if c >= chunk])[-1])

    def open_gate(self):
        (self.script.folder / "open").touch()

    def cancel(self):
        self.person.fetch(f"/probe/cancel/{self.key}/")

    def wait_to_show(self, text):
        wait_for(lambda: text in self["shown"])

    def ending(self):
        wait_for(lambda: self["state"] not in ("queued", "running"), 120)
        return self["state"]

    def ends_right(self):
        assert self.ending() == "done", self["shown"]
        expected = np.concatenate([numbers(chunk) for chunk in range(self.script.chunks)])
        return json.loads(self["result"]) == expected.tolist()


@pytest.fixture
def ask(site, tmp_path):
    asked, folders = [], (tmp_path / str(number) for number in count())

    def request(queue, person=0, **script):
        (folder := next(folders)).mkdir()
        asked.append(Asked(site.people[person], queue, Script(folder=folder, **script)))
        return asked[-1]

    yield request
    for job in asked:
        job.cancel()
