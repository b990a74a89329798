"""Whatever model fits gets a check-up, and whatever that offers fits too."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from analyses.render.html import present
from logitcore.document import Card, Document, Notice
from logitcore.errors import Refusal
from logitcore.model.formula import read_formula, write_formula
from logitcore.results import SECTIONS, compute
from tests.helpers import context_of

TERMS = ["x", "g", "x * g", "log(size)", "poly(x, 2)", "offset(x)", "year", "twice", "g:h", "h"]
TERMS += ["I(x > 0)", "x + I(x^2)", "I(x * size)", "scale(size)", "factor(year)", "`odd name`"]
GROUPS = ["", "", "", "", "(1 | site)", "(x | site)", "(1 | .row)", "(1 | site) + (1 | year)"]


def odd_table(random):
    rows = random.choice([3, 6, 12, 30, 90])
    table = pd.DataFrame(
        {
            "x": random.standard_t(2, rows).round(random.integers(3)),
            "size": random.lognormal(0, 2, rows),
            "g": random.choice(list("abc"), rows),
            "h": random.choice(["u", "v", ""], rows, p=[0.6, 0.35, 0.05]),
            "site": random.integers(0, 7, rows),
            "year": random.integers(2015, 2021, rows),
            "odd name": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
            "same": 1,
            "n": random.integers(1, random.choice([2, 2, 4, 30, 5000]), rows),
        }
    )
    eta = random.normal(0, 2) + random.choice([0, 1, 8]) * table.x + 3 * (table.g == "a")
    eta += random.choice([0, 2]) * random.normal(size=7)[table.site]
    eta += random.choice([0, 0, 2]) * random.normal(size=rows)
    return table.assign(twice=2 * table.x, y=random.binomial(table.n, expit(eta)))


def odd_model(seed):
    random = np.random.default_rng(seed)
    while True:
        terms = random.choice(TERMS, random.integers(4), replace=False).tolist()
        groups, plain = random.choice(GROUPS), random.random() < 0.5
        right = " + ".join(filter(None, [random.choice(["1"] * 7 + ["0"]), *terms, groups]))
        methods = ["binomial"] if groups else ["binomial", "quasi", "firth", "betabinomial"]
        try:
            context = context_of(
                odd_table(random),
                f"cbind(y, n - y) ~ {right}",
                method=random.choice(methods),
                link="logit" if plain else random.choice(["probit", "cloglog", "cauchit"]),
                case_control=random.random() < 0.1,
                pool=random.random() < 0.2,
                checkup=dict(
                    zip(
                        ("x", "y", "time"),
                        random.choice(["x", "year", "g", "same", "size", "gone"], 3),
                        strict=True,
                    )
                ),
            )
            assert context.fit
        except Refusal:
            continue
        return context


@pytest.mark.parametrize("seed", range(40))
def test_any_model_is_checked_and_every_remedy_fits(seed):
    context = odd_model(seed)
    document = compute(context, [section for section in SECTIONS if section.tab == "checkup"])
    stored = Document.model_validate_json(document.model_dump_json())
    blocks = stored.blocks
    assert all(
        shown.figure for shown in present(stored, {})["blocks"] if shown.block.kind == "figure"
    )
    [table] = (block for block in blocks if block.id == "checkup")
    assert all(row["finding"] and "nan" not in row["finding"].split() for row in table.rows)

    offered = {r.payload: r for b in blocks if isinstance(b, Card | Notice) for r in b.remedies}
    for remedy in offered.values():
        spec = context.spec.replace(**remedy.changes)
        typed = read_formula(write_formula(spec), context.table.columns)  # as the browser's is
        mended = replace(context, spec=spec.replace(terms=typed.terms, groups=typed.groups))
        assert np.isfinite(mended.fit.position).all()
