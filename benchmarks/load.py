"""A class at work: 30 people each change a model every 5 s, beside a long bootstrap.

Each change makes a model that nobody has fitted before. People follow their pages as a browser
does, and afterwards every stored result is compared with statsmodels' fit of that model.
"""

import io
import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm

from benchmarks.common import formula_for, saved, show, simulated
from tests import classroom, set_ups
from tests.classroom import Visitor

PEOPLE, EVERY_SECONDS, LONGEST_POLL_SECONDS = 30, 5, 1
SECONDS = int(os.environ.get("LOAD_SECONDS", "120"))
ROWS, PREDICTORS, MOST_IN_MODEL = 500, 24, 6
TABLE = simulated(ROWS, PREDICTORS, (1, 1)).drop(columns="n")
COLUMNS = list(TABLE.columns.drop("y"))
LONG_TABLE = simulated(50_000, 5, (5, 30))


@dataclass
class Change:
    model: frozenset[str]
    page: str
    shown: str
    first_results: float  # seconds after the click was due
    verdict: float = np.inf  # if it came while they still waited for it


def walks() -> list[list[frozenset[str]]]:
    """For each person, models that differ by one tick, and that no other step shares."""
    random, seen, people = np.random.default_rng(1), set(), []
    for _ in range(PEOPLE):
        models = [frozenset(map(str, random.choice(COLUMNS, 4, replace=False)))]
        for _ in range(SECONDS // EVERY_SECONDS):
            seen.add(models[-1])
            near = (models[-1] ^ {column} for column in COLUMNS)
            new = [model for model in near if model not in seen and 1 < len(model) <= MOST_IN_MODEL]
            models.append(new[random.integers(len(new))])
        seen.add(models[-1])
        people.append(models)
    return people


def work(person: Visitor, models: list[frozenset[str]], start: float) -> list[Change]:
    changes = []
    for step, model in enumerate(models[1:]):
        due = start + step * EVERY_SECONDS
        time.sleep(max(due - time.monotonic(), 0))
        (column,) = model ^ models[step]
        person.tick(column)
        shown = person.wait_to_see('id="block-coefficients"')
        changes.append(change := Change(model, person.page, shown, time.monotonic() - due))
        # A browser would drop its poll at the next click; this one must be over by then.
        person.settle(until=due + EVERY_SECONDS - LONGEST_POLL_SECONDS)
        if "See the check-up" in person.reply:
            change.verdict = time.monotonic() - due
    return changes


def is_right(person: Visitor, change: Change) -> bool:
    columns = sorted(change.model)
    family = sm.families.Binomial()
    expected = sm.GLM(TABLE["y"], sm.add_constant(TABLE[columns]), family).fit().params[columns]
    stored = pd.read_csv(io.StringIO(person.fetch(change.page + "coefficients.csv")), index_col=0)
    table = change.shown.partition('id="block-coefficients"')[2].partition("</table>")[0]
    return set(re.findall(r">(x\d+)<", table)) == change.model and np.allclose(
        stored.iloc[:, 0][columns], expected, atol=1e-6
    )


def watch(person: Visitor, until: float) -> str:
    """How far the bootstrap has got by then."""
    person.settle(until)
    found = re.search(r"[\d,]+ of 99,999", person.reply)
    return found[0] if found else "ended"


def measure(set_up: str) -> list[object]:
    plans = walks()
    with (
        tempfile.TemporaryDirectory() as folder,
        set_ups.running(set_up, folder) as site,
        saved(TABLE) as table,
        saved(LONG_TABLE) as long_table,
        ThreadPoolExecutor(PEOPLE + 1) as threads,
    ):
        people = classroom.enrol(site, table, ["y ~ " + " + ".join(sorted(p[0])) for p in plans])
        for person in people:
            person.open()
            person.settle()
        (patient,) = classroom.enrol(site, long_table, [formula_for(LONG_TABLE)])
        patient.start_bootstrap(99_999)
        patient.wait_to_see("of 99,999</span>")
        starts = time.monotonic() + np.random.default_rng(2).uniform(0, EVERY_SECONDS, PEOPLE)
        watching = threads.submit(watch, patient, starts.min() + SECONDS)
        changes = list(threads.map(work, people, plans, starts))
        bootstrap = watching.result()
        patient.act("job/", {"part": "bootstrap", "action": "cancel"})
        every = [(p, change) for p, own in zip(people, changes, strict=True) for change in own]
        wrong = sum(not is_right(person, change) for person, change in every)
        errors = len(re.findall(" (ERROR|WARNING) ", site.output))
    first = np.quantile([change.first_results for _, change in every], [0.5, 0.95, 1])
    verdicts = [change.verdict for _, change in every if np.isfinite(change.verdict)]
    checked = f"{len(verdicts) / len(every):.0%}"
    return [set_up, len(every), errors, wrong, *first, checked, np.median(verdicts), bootstrap]


def main() -> None:
    headers = ["Set-up", "Changes", "Errors", "Wrong", "First results, median (s)", "95% (s)"]
    headers += ["Slowest (s)", "Verdict in time", "Verdict, median (s)", "Bootstrap"]
    show(headers, [measure(set_up) for set_up in set_ups.SET_UPS])
