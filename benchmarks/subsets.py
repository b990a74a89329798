"""All subsets of a fitted model: fitting, ranking, averaging and every table and figure."""

from dataclasses import replace

import pandas as pd

from benchmarks.common import context_for, formula_for, run_r, saved, seconds, show, simulated
from logitcore.document import Offer, Table
from logitcore.sections.subsets import subsets


def _measure(name: str, table: pd.DataFrame) -> list[object]:
    with saved(table) as path:
        context = replace(context_for(path, formula_for(table)), accepted=["all_subsets"])
        blocks = {block.id: block for block in subsets(context)}
        ours = seconds(lambda: list(subsets(context)))
        dredge, models, best = run_r("subsets.R", path, formula_for(table))
    offer, ranked = blocks["all_subsets"], blocks["subsets"]
    assert isinstance(offer, Offer) and isinstance(ranked, Table)
    assert abs(ranked.rows[0]["aicc"] - best) < 1e-4, "the two disagree on the best model"
    return [name, int(models), ours, offer.seconds, dredge, dredge / ours]


def main() -> None:
    cases = [
        ("2,000 rows of 0/1, 10 numbers", simulated(2_000, 10, (1, 1))),
        ("2,000 rows of counts, 9 numbers and 5 levels", simulated(2_000, 9, (5, 30), levels=5)),
        ("200 rows of 0/1, 13 numbers", simulated(200, 13, (1, 1))),
    ]
    headers = ["Table", "Models", "Ours (s)", "Forecast", "dredge (s)", "Ratio"]
    show(headers, [_measure(*case) for case in cases])
