"""How often the check-up cries wolf, and how often it names a planted fault. Seeded, not timed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from benchmarks.checkup_designs import FAULTS, UNDERDISPERSED, Design, simulate
from benchmarks.common import show
from logitcore.checks.examination import Examination, examine
from logitcore.checks.subject import Subject
from logitcore.errors import Refusal

SEED = 2026
CORRECT_TABLES = int(os.environ.get("CORRECT_TABLES", 300))
FAULTY_TABLES = int(os.environ.get("FAULTY_TABLES", 50))
CORRECT = {
    "0/1, 100 rows": Design(100),
    "0/1, 500 rows": Design(500),
    "0/1, 1,000 rows, 6% events": Design(1000, intercept=-3.2),
    "0/1, 500 rows, cloglog": Design(500, link="cloglog"),
    "0/1, 100 rows, Firth": Design(100, method="firth"),
    "Grouped, 20 rows of 10–30": Design(20, (10, 30)),
    "Grouped, 100 rows of 10–30": Design(100, (10, 30)),
    "Grouped, 200 rows of 1–5, rare": Design(200, (1, 5), intercept=-2.5),
    "Grouped, 100 rows, beta-binomial": Design(100, (10, 30), method="betabinomial", row_sd=0.7),
    "Grouped, 100 rows, quasi": Design(100, (20, 20), method="quasi", row_sd=0.7),
    "Mixed 0/1, 500 rows, 25 sites": Design(500, sites=25),
    "Mixed 0/1, 450 rows, 150 sites, SD 1.5": Design(450, sites=150, site_sd=1.5),
    "Mixed grouped, 120 rows of 10–30, 15 sites": Design(120, (10, 30), sites=15),
    "Mixed grouped, 200 rows of 2–5, 50 sites": Design(200, (2, 5), sites=50),
    "Mixed grouped, 100 rows, row effect": Design(100, (10, 30), row_sd=0.7),
}
FAULTY = {
    "0/1": Design(500),
    "Grouped": Design(100, (10, 30)),
    "Mixed 0/1": Design(500, sites=25),
    "Mixed grouped": Design(120, (10, 30), sites=15),
}
NEED_TRIALS = ("dispersion", "zeros")
TRIALS_FOR_A_LINK = 4_000  # one trial says little about the shape of a tail


def examinations(design: Design, count: int, fault: str = "") -> Iterator[Examination]:
    for replicate in range(count):
        with suppress(Refusal):
            context = simulate(design, [SEED, design.rows, replicate], fault)
            yield examine(Subject(context.spec, context.fit))


def _share(flags: list[bool]) -> str:
    return f"{100 * np.mean(flags):.1f}%"


def false_alarms(name: str) -> list[object]:
    found = [
        {finding.verdict for finding in exam.findings.values()}
        for exam in examinations(CORRECT[name], CORRECT_TABLES)
    ]
    cautions = ["caution" in verdicts and "problem" not in verdicts for verdicts in found]
    return [
        name,
        len(found),
        _share(["problem" in verdicts for verdicts in found]),
        _share(cautions),
    ]


def power(fault: str, design: Design) -> str:
    """The shares flagged by the right check, called a problem by it, and led by it."""
    check, single = FAULTS[fault][0], design.trials[1] == 1
    if single and (check in NEED_TRIALS or fault == UNDERDISPERSED):
        return "–"
    if check == "link":
        design = replace(design, rows=2 * TRIALS_FOR_A_LINK // sum(design.trials))
    found = [
        (
            check in exam.flagged,
            exam.findings[check].verdict == "problem",
            exam.flagged[:1] == [check],
        )
        for exam in examinations(design, FAULTY_TABLES, fault)
    ]
    return " / ".join(f"{100 * share:.0f}" for share in np.mean(found, axis=0))


def main() -> None:
    headers = ["Correct model", "Tables", "Any problem", "Cautions only"]
    show(headers, [false_alarms(name) for name in CORRECT])
    print("\nPercent flagged by the right check / called a problem by it / led by it\n")
    rows = [[fault, *(power(fault, design) for design in FAULTY.values())] for fault in FAULTS]
    show(["Planted fault", *FAULTY], rows)
