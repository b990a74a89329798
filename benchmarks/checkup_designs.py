"""Tables for the check-up's simulation: correct ones, and ones with a fault planted in them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from logitcore.arrays import Floats
from logitcore.data.reading import read_table
from logitcore.fitting.links import LINKS
from logitcore.model.formula import read_formula
from logitcore.sections.context import Context


@dataclass(frozen=True)
class Design:
    rows: int
    trials: tuple[int, int] = (1, 1)
    sites: int = 0  # of a random intercept that the model has
    site_sd: float = 0.8
    intercept: float = -0.3
    link: str = "logit"
    method: str = "binomial"
    row_sd: float = 0  # of the extra variation that the method allows for


@dataclass
class Draft:
    """A correct model's table before its outcome is drawn. Most columns have no effect."""

    design: Design
    random: np.random.Generator
    table: pd.DataFrame
    eta: Floats
    link: str
    terms: str = "x + z + habitat"
    forced: dict[int, float] = field(default_factory=dict)  # chances, by row


def _draft(design: Design, random: np.random.Generator) -> Draft:
    rows = design.rows

    def labels(prefix: str, count: int) -> list[str]:
        return [f"{prefix}{code}" for code in random.permutation(np.arange(rows) % count)]

    table = pd.DataFrame(
        {
            "x": random.normal(size=rows).round(2),
            "z": random.lognormal(0, 0.5, rows).round(2),
            "habitat": labels("h", 3),
            "site": labels("s", design.sites or 6),
            "plot": labels("p", min(rows // 4, 20)),
            "sex": labels("sex", 2),
            "rain": random.normal(size=rows).round(2),
            "age": random.integers(1, 9, rows),
            "east": random.uniform(size=rows).round(3),
            "north": random.uniform(size=rows).round(3),
            "day": random.permutation(rows) % 100,
            "n": random.integers(design.trials[0], design.trials[1] + 1, rows),
        }
    )
    eta = design.intercept + 0.8 * table.x - 0.4 * (table.z - 1) + 0.5 * (table.habitat == "h1")
    draft = Draft(design, random, table, eta.to_numpy(), design.link)
    if design.sites:
        _add_effects(draft, "site", design.site_sd)
    return draft


def _add_effects(draft: Draft, column: str, sd: float) -> None:
    codes, levels = pd.factorize(draft.table[column])
    draft.eta = draft.eta + draft.random.normal(0, sd, len(levels))[codes]


def _add(draft: Draft, effect: "pd.Series[float] | Floats") -> None:
    draft.eta = draft.eta + np.asarray(effect)


def _separation(draft: Draft) -> None:
    draft.forced = dict.fromkeys(np.flatnonzero(draft.table.habitat == "h2").tolist(), 0.0)


def _few_events(draft: Draft) -> None:
    """About 16 successes, for 4 coefficients."""
    for _ in range(5):
        _add(draft, np.log(16 / (draft.table.n @ expit(draft.eta))))


def _zeros(draft: Draft) -> None:
    _add(draft, np.array(0.8))
    empty = draft.random.random(len(draft.eta)) < 0.25
    draft.forced = dict.fromkeys(np.flatnonzero(empty).tolist(), 0.0)


def _wrong_link(draft: Draft) -> None:
    """Links differ only in their tails, so the chances must reach both."""
    draft.eta, draft.link = draft.eta + 0.7 * draft.table.x.to_numpy(), "cloglog"


def _collinear(draft: Draft) -> None:
    draft.table["twin"] = (draft.table.x + draft.random.normal(0, 0.2, len(draft.eta))).round(2)
    draft.terms += " + twin"


def _miscoded(draft: Draft) -> None:
    """Two rows whose x is far too large, and which have no success."""
    draft.table.loc[:1, "x"] = 8.0 if draft.design.trials[1] > 1 else 20.0
    draft.forced = {0: 0.0, 1: 0.0}


def _waves(draft: Draft, *columns: str, length: float) -> None:
    phases = draft.random.uniform(0, 2 * np.pi, len(columns))
    for column, phase in zip(columns, phases, strict=True):
        wave = np.sin(2 * np.pi * draft.table[column] / length + phase)
        _add(draft, wave * 1.4 / np.sqrt(len(columns)))


FAULTS: dict[str, tuple[str, Callable[[Draft], None]]] = {
    "A level with no successes": ("separation", _separation),
    "4 events a coefficient": ("events", _few_events),
    "Rows vary, SD 1": ("dispersion", lambda d: _add(d, d.random.normal(size=len(d.eta)))),
    "Counts vary a quarter as much": ("dispersion", lambda d: None),
    "25% of rows always zero": ("zeros", _zeros),
    "A bend, −0.6 x²": ("linearity", lambda d: _add(d, 0.6 - 0.6 * d.table.x**2)),
    "True link cloglog": ("link", _wrong_link),
    "Slope differs by 1.5 in one habitat": (
        "interactions",
        lambda d: _add(d, -1.5 * d.table.x * (d.table.habitat == "h1")),
    ),
    "Predictor left out, slope 0.8": ("omitted", lambda d: _add(d, 0.8 * d.table.rain)),
    "Plots left out, SD 1": ("clustering", lambda d: _add_effects(d, "plot", 1)),
    "Two predictors with r = 0.98": ("collinearity", _collinear),
    "Two miscoded rows": ("influence", _miscoded),
    "Waves in space, SD 1": ("spatial", lambda d: _waves(d, "east", "north", length=0.9)),
    "A cycle in time, SD 1": ("temporal", lambda d: _waves(d, "day", length=40)),
}
UNDERDISPERSED = "Counts vary a quarter as much"


def draw(design: Design, seed: list[int], fault: str) -> tuple[pd.DataFrame, str]:
    """A table, and the formula that a user would fit to it, not knowing of the fault."""
    random = np.random.default_rng(seed)
    draft = _draft(design, random)
    if fault:
        FAULTS[fault][1](draft)
    table, eta = draft.table, draft.eta
    chances = LINKS[draft.link].probability(eta)
    if design.method == "binomial":
        chances = LINKS[draft.link].probability(eta + random.normal(0, design.row_sd, len(eta)))
    elif design.row_sd:
        total = 4 / design.row_sd**2
        chances = random.beta(total * chances, total * (1 - chances))
    chances[list(draft.forced)] = list(draft.forced.values())
    table["y"] = random.binomial(table.n, chances)
    if fault == UNDERDISPERSED:
        table["y"] = (0.6 * table.n * chances + 0.4 * table.y).round()
    groups = " + (1 | site)" * bool(design.sites)
    groups += " + (1 | .row)" * (design.method == "binomial" and design.row_sd > 0)
    return table, f"cbind(y, n - y) ~ {draft.terms}{groups}"


def simulate(design: Design, seed: list[int], fault: str = "") -> Context:
    table, formula = draw(design, seed, fault)
    read = read_table(table.to_csv(index=False).encode())
    spec = read_formula(formula, read.columns)
    named = {"x": "east", "y": "north", "time": "day"}
    return Context(read, spec.replace(link=design.link, method=design.method, checkup=named))
