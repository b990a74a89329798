"""From a click on a predictor to the new results painted, in Chromium, on the embedded default."""

import tempfile
from statistics import median

from benchmarks.common import formula_for, show, simulated
from tests import servers
from tests.browser.person import Person

CLICKS = 8
CLICK_AND_WAIT = """(name) => new Promise((resolve) => {
  const started = performance.now();
  const finish = () => resolve(performance.now() - started);
  document.addEventListener("htmx:afterOnLoad", function check() {
    if (document.querySelector(".stale, [data-figure]")) return;
    document.removeEventListener("htmx:afterOnLoad", check);
    requestAnimationFrame(() => setTimeout(finish));
  });
  document.querySelector(`[data-name="${name}"] input`).click();
})"""


def main() -> None:
    tables = {
        "20 grouped rows": simulated(20, 1 + CLICKS, (20, 60), levels=3),
        "1,000 one-trial rows": simulated(1_000, 1 + CLICKS, (1, 1), levels=3),
        "1,000 grouped rows": simulated(1_000, 1 + CLICKS, (5, 30), levels=6),
        "100,000 one-trial rows": simulated(100_000, 1 + CLICKS, (1, 1), levels=3),
    }
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.Logitweb(folder) as site,
        servers.chromium() as browser,
    ):
        person = Person(browser, site.url)
        person.set_up(site.set_up_link)
        for name, table in tables.items():
            person.start_model("table.csv", table.to_csv(index=False))
            person.enter("Formula", formula_for(table[["g", "x1", "y", "n"]]))
            # Every click asks a new question, so none is answered from stored results.
            times = []
            for click in range(CLICKS):
                times.append(person.page.evaluate(CLICK_AND_WAIT, f"x{click + 2}"))
                person.settle()  # for the check-up
            rows.append([name, round(median(times)), round(max(times))])
    show(["Table", "Median (ms)", "Slowest (ms)"], rows)
