"""Every tab at every size: in `analyse`, in the browser, and by the usual route in R."""

import json
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import formula_for, measured, r_command, saved, seconds, show, simulated
from logitcore.results import SECTIONS, TABS
from tests import servers
from tests.browser.person import Person

STEPS = ("fit", "summary", "checkup", "effects", "diagnostics", "accuracy")  # as in scale.R
PATIENCE_MS = 600_000


def _tables() -> dict[str, tuple[pd.DataFrame, str]]:
    plain = {
        "20 × 3": simulated(20, 3, (5, 30)),
        "2,000 × 20": simulated(2_000, 20, (1, 1)),
        "100,000 × 20": simulated(100_000, 20, (1, 1)),
        "1,000,000 × 20": simulated(1_000_000, 20, (1, 1)),
        "20,000, 100 levels": simulated(20_000, 3, (1, 1), levels=100),
    }
    tables = {name: (table, formula_for(table)) for name, table in plain.items()}
    for rows in (2_000, 100_000):
        table = simulated(rows, 5, (1, 1), levels=rows // 40)
        tables[f"{rows:,}, mixed"] = table, formula_for(table.drop(columns="g")) + " + (1 | g)"
    return tables


def _in_analyse(path: Path, formula: str) -> tuple[dict[str, float], float, int]:
    output, wall, peak = measured(
        [*servers.MANAGE, "analyse", path, "--formula", formula, "--json"]
    )
    spent = json.loads(output)["seconds"]
    by_tab = dict.fromkeys(STEPS, 0.0)
    for section in SECTIONS:
        if section.tab in STEPS[1:] and not section.offers:  # `sections` times the envelope
            by_tab[section.tab] += spent[(*section.tables, section.name)[0]]
    return by_tab | {"fit": spent["fit"]}, wall, peak


def _in_browser(person: Person, path: Path, formula: str) -> list[float]:
    page = person.page

    def upload() -> None:
        page.locator("#upload input[type=file]").set_input_files(path)
        page.wait_for_selector(".grid")

    def painted() -> None:
        page.wait_for_selector(
            "#model.htmx-request, .stale, .empty, [data-figure]", state="detached"
        )

    page.goto(person.url)
    times = [seconds(upload, 1)]
    with page.expect_navigation():
        person.press("Build a model")
    person.formula.fill(formula)
    times.append(seconds(lambda: (person.formula.press("Enter"), painted()), 1))
    times.append(seconds(person.settle, 1))
    times += [seconds(lambda tab=tab: person.open_tab(tab), 1) for tab in list(TABS.values())[2:]]
    return [*times, seconds(lambda: person.export("Word"), 1)]


def main() -> None:
    beside_r, whole, browsed = [], [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.Logitweb(folder) as site,
        servers.chromium() as browser,
    ):
        person = Person(browser, site.url)
        person.set_up(site.set_up_link)
        person.page.set_default_timeout(PATIENCE_MS)
        for name, (table, formula) in _tables().items():
            with saved(table) as path:
                ours, wall, peak = _in_analyse(path, formula)
                browsed.append([name, *_in_browser(person, path, formula)])
                in_r, _, peak_in_r = measured(r_command("scale.R", path, formula))
            pairs = zip(ours.values(), map(float, in_r.split()), strict=True)
            beside_r.append([name, *(f"{own:.2g} s, {r / own:.3g}×" for own, r in pairs)])
            whole.append([name, wall, peak, peak_in_r])
    show(["Table", "Fit", *(TABS[step] for step in STEPS[1:])], beside_r)
    show(["Table", "analyse, every tab (s)", "Peak (MB)", "R's peak (MB)"], whole)
    show(["Table", "Upload", *TABS.values(), "Word"], browsed)
