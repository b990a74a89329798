"""Naming the units of residuals in the user's terms, and choosing which of very many to show."""

from typing import Any

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.document import Column
from logitcore.model.groups import Groups
from logitcore.model.spec import EACH_ROW
from logitcore.sections.context import Context
from logitcore.wording import counted, listed

MAX_IN_ORDER = 500  # what a page shows, and can sort
MAX_TABLE_ROWS = 2_000
ROWS_NAMED = 4


def unit_noun(context: Context) -> str:
    return "pattern" if context.fit.design.units.pooled else "row"


def unit_note(context: Context) -> str:
    units = context.fit.design.units
    if units.pooled:
        return (
            f"The {units.trials.sum():,.0f} one-trial rows are pooled into "
            f"{counted(len(units.trials), 'covariate pattern')} (rows with the same predictors"
            f"{' and groups' * bool(context.spec.groups)})."
        )
    return f"The units are the {counted(len(units.trials), 'row')} as supplied."


def first_rows(context: Context) -> Ints:
    """The first kept row of each unit."""
    design = context.fit.design
    return design.patterns.first if design.units.pooled else design.units.of_row


def spreadsheet_rows(context: Context, chosen: Ints) -> list[str]:
    design = context.fit.design
    members = np.flatnonzero(np.isin(design.units.of_row, chosen))
    members = members[np.argsort(design.units.of_row[members], kind="stable")]
    owners, rows = design.units.of_row[members], design.rows[members].tolist()
    spans = zip(
        *(np.searchsorted(owners, chosen, side).tolist() for side in ("left", "right")), strict=True
    )
    return [listed(map(str, rows[start:end]), ROWS_NAMED) for start, end in spans]


def unit_columns(context: Context) -> list[Column]:
    rows = Column(key="rows", label=f"Row{'s' * context.fit.design.units.pooled}", kind="text")
    values = (
        Column(key="at", item=p.name, label=p.name, kind="text" if p.levels else "value")
        for p in context.space.predictors.values()
    )
    groups = (Column(key="at", item=name, label=name, kind="text") for name in _groupings(context))
    return [rows, *values, *groups]


def _groupings(context: Context) -> dict[str, Groups]:
    shown = {EACH_ROW, *context.space.predictors}
    return {g.name: g for g in context.fit.design.groups if g.name not in shown}


def unit_cells(context: Context, chosen: Ints) -> dict[str, Any]:
    first, predictors = first_rows(context)[chosen], context.space.predictors
    values = {
        name: [p.levels[int(v)] for v in p.values[first]] if p.levels else p.values[first].tolist()
        for name, p in predictors.items()
    }
    for name, groups in _groupings(context).items():
        values[name] = [groups.levels[int(v)] for v in context.fit.design.values[groups.key][first]]
    at = [{name: column[i] for name, column in values.items()} for i in range(len(chosen))]
    return {"pattern": chosen + 1, "rows": spreadsheet_rows(context, chosen), "at": at}


def rows_to_list(context: Context, concern: Floats, what: str) -> tuple[Ints, list[str]]:
    """Every unit in order or, of very many, those of most concern."""
    if len(concern) <= MAX_IN_ORDER or context.every_row:
        return np.arange(len(concern)), []
    chosen = np.argsort(-np.nan_to_num(concern), kind="stable")[:MAX_TABLE_ROWS]
    return chosen, [f"Of {len(concern):,} in all, those with {what} come first."]
