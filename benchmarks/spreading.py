"""One long bootstrap on one worker and on two, from pressing the button to seeing the result.

The time includes starting the workers, which wait until there is long work.
"""

import tempfile
import time

from benchmarks.common import formula_for, saved, show, simulated
from tests import classroom, set_ups

TABLE, REPLICATES = simulated(5_000, 5, (5, 30)), 99_999


def bootstrap(set_up: str, workers: int) -> tuple[float, str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        set_ups.running(set_up, folder, LOGITWEB_LONG_WORKERS=str(workers)) as site,
        saved(TABLE) as table,
    ):
        (person,) = classroom.enrol(site, table, [formula_for(TABLE)])
        pressed = person.start_bootstrap(REPLICATES)
        person.settle()
        return time.monotonic() - pressed, person.fetch("fit_tests.csv")


def main() -> None:
    rows = []
    for set_up in set_ups.SET_UPS:
        (one, alone), (two, shared) = (bootstrap(set_up, workers) for workers in (1, 2))
        assert "bootstrap" in alone
        rows.append([set_up, one, two, one / two, "yes" if alone == shared else "NO"])
    show(["Set-up", "One worker (s)", "Two (s)", "Speed-up", "Same numbers"], rows)
