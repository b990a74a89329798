"""The whole check-up of a finished fit, beside DHARMa's simulateResiduals and testResiduals."""

from benchmarks.checkup_designs import Design, draw
from benchmarks.common import context_for, run_r, saved, seconds, show
from logitcore.sections.checkup import checkup

CASES = {
    "0/1": (Design(1_000), ""),
    "Grouped": (Design(1_000, (5, 30)), ""),
    "Mixed 0/1, 50 sites": (Design(1_000, sites=50), ""),
    "Mixed grouped, 50 sites": (Design(1_000, (5, 30), sites=50), ""),
    "Grouped, overdispersed (the fixes are fitted too)": (
        Design(1_000, (5, 30)),
        "Rows vary, SD 1",
    ),
    "Grouped, short": (Design(100, (5, 30)), ""),
    "0/1, long": (Design(10_000), ""),
}


def _measure(name: str, design: Design, fault: str) -> list[object]:
    table, formula = draw(design, [1], fault)
    with saved(table) as path:
        context = context_for(path, formula)
        context.fit  # noqa: B018 (made here so that it is not timed)
        ours = seconds(lambda: list(checkup(context)))
        [dharma] = run_r("checkup.R", path, formula)
    return [name, design.rows, ours, dharma, dharma / ours]


def main() -> None:
    headers = ["Table", "Rows", "Ours (s)", "DHARMa (s)", "Ratio"]
    show(headers, [_measure(name, *case) for name, case in CASES.items()])
