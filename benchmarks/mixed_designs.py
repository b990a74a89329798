"""Our Laplace log-likelihood against the better of glmer's and glmmTMB's, on hard designs.

It also rewrites R's values for the sample of these designs that the tests check.
"""

import json
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import run_r, show
from logitcore.errors import Refusal
from tests.core.mixed_designs import laplace_log_likelihood, mixed_design
from tests.helpers import REFERENCE

DESIGNS, IN_TESTS = 210, 42
ALLOWED = 0.001


def _in_r() -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        listing = []
        for seed in range(DESIGNS):
            table, formula = mixed_design(seed)
            table.to_csv(file := Path(folder, f"{seed}.csv"), index=False)
            listing.append({"file": file, "formula": formula})
        pd.DataFrame(listing).to_csv(index := Path(folder, "designs.csv"), index=False)
        return run_r("mixed_designs.R", index)


def compare(in_r: list[float]) -> None:
    gaps, refused = [], 0
    for seed, theirs in enumerate(in_r):
        try:
            gaps.append((laplace_log_likelihood(seed) or 0) - theirs)
        except Refusal as refusal:
            refused += 1
            print(f"Design {seed} was refused: {refusal.message}")
        else:
            if gaps[-1] < -ALLOWED:
                print(f"Design {seed} is {-gaps[-1]:.4f} below R.")
    below, above = sum(gap < -ALLOWED for gap in gaps), sum(gap > ALLOWED for gap in gaps)
    headers = ["Designs", "Refused", "Below R", "Above R", "Worst gap"]
    show(headers, [[len(in_r), refused, below, above, min(gaps)]])


def main() -> None:
    in_r = _in_r()
    (REFERENCE / "mixed_designs.json").write_text(json.dumps(in_r[:IN_TESTS], indent=0) + "\n")
    compare(in_r)
