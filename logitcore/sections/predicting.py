"""Predictions with their intervals, for the rows of another table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.data.table import Table as DataTable
from logitcore.document import Block, Column, Notice, Table
from logitcore.methods.estimates import estimate
from logitcore.methods.prediction import Prediction
from logitcore.model.new_rows import NewRows
from logitcore.model.recipe import Values
from logitcore.sections.columns import REMARK, limit_cells, limit_columns, rows_of
from logitcore.sections.context import Context
from logitcore.sections.holding import stated
from logitcore.wording import counted, row_list

NOT_ESTIMABLE = "the model has no finite estimate for this combination"
NOTICES = {
    "blank": "No prediction for {rows}, where a predictor is blank.",
    "not_a_number": "No prediction for {rows}, where a cell holds no usable value.",
    "undefined": "No prediction for {rows}, where a term is undefined, as the log of zero is.",
    "unseen_level": "No prediction for {rows}, with a level that the model was not fitted to.",
    "not_estimable": f"No prediction for {{rows}}, where {NOT_ESTIMABLE}.",
    "extrapolated": "Extrapolated in {rows}: a number lies outside the range that was fitted.",
    "new_group": "No group's own effect in {rows}, where the group is new or blank.",
}


def predicted_cells(context: Context, values: Values, rows: int) -> dict[str, Floats]:
    """Probabilities, or for a case-control study the odds relative to those at typical values."""
    fit = context.fit
    if not context.has_probabilities:
        change = fit.design.recipe.matrix(values, rows) - context.space.matrix([{}])
        return limit_cells(estimate(fit, change, "wald", context.cutoff), np.exp, "relative_")
    found = Prediction(fit, values, rows)
    reaches = {"estimate": 0, "low": -context.cutoff, "high": context.cutoff}
    return {
        key: found.probability(found.eta + reach * found.se, context.spec.view.averaged)
        for key, reach in reaches.items()
    }


def prediction_columns(context: Context) -> list[Column]:
    if context.has_probabilities:
        chance = Column(
            key="estimate",
            label="Probability",
            kind="probability",
            help=f"The chance {context.fit.design.counts.event}.",
        )
        return [chance, *limit_columns(context, "probability")]
    odds = Column(key="relative_estimate", label="Relative odds", kind="ratio")
    return [odds, *limit_columns(context, "ratio", "relative_")]


def prediction_notes(context: Context) -> Iterator[str]:
    yield f"Limits are {context.confidence} Wald intervals, made on the link scale."
    if not context.has_probabilities:
        typical = stated(context.space.predictors.values(), {})
        yield (
            "A case-control or used/available study gives no probabilities. Odds are relative to "
            f"those where {typical}{', in the same group' * bool(context.spec.groups)}."
        )
    elif context.spec.groups:
        whose = "the mean over groups" if context.spec.view.averaged else "a typical group"
        yield (
            f"A group that was fitted gets its own effects. Otherwise the prediction is for "
            f"{whose}, and its limits leave out how much any one group may differ."
        )


@dataclass(frozen=True)
class Predicted:
    """Cells by the keys of `columns`, for every row of a table."""

    columns: list[Column]
    cells: dict[str, Any]
    notices: list[Notice]
    notes: list[str]
    table: DataTable  # as the model understood it

    @property
    def by_label(self) -> dict[str, Any]:
        return {column.label: self.cells[column.key] for column in self.columns}


def predict_rows(context: Context, table: DataTable) -> Predicted:
    new = NewRows(context.fit.design, context.spec, table)
    usable = new.usable
    for why, doubted in new.table.doubts.items():
        new.remark("not_a_number", ~usable & np.isin(table.rows, doubted), why)
    values = {text: column[usable] for text, column in new.values.items()}
    cells: dict[str, Any] = {}
    for key, found in predicted_cells(context, values, int(usable.sum())).items():
        cells[key] = np.full(len(usable), np.nan)
        cells[key][usable] = found
    new.remark("not_estimable", usable & np.isnan(list(cells.values())).any(axis=0), NOT_ESTIMABLE)
    notices = [
        Notice(id=kind, level="caution", text=text.format(rows=row_list(rows)))
        for kind, text in NOTICES.items()
        if len(rows := new.flagged(kind))
    ]
    notes = [
        f"Predicted {new.usable.sum():,} of {counted(len(usable), 'row')}.",
        *prediction_notes(context),
    ]
    return Predicted(
        [*prediction_columns(context), REMARK],
        cells | {"remark": new.remarks},
        notices,
        notes,
        new.table,
    )


def prediction_blocks(
    context: Context, found: Predicted, most: int | None = None
) -> Iterator[Block]:
    table = found.table
    names = [
        name
        for name in dict.fromkeys(context.spec.predictor_columns + context.spec.group_columns)
        if name in table.columns
    ]
    texts = (table.columns[name].text.iloc[:most].fillna("").tolist() for name in names)
    at = [dict(zip(names, row, strict=True)) for row in zip(*texts, strict=True)]
    rows = table.rows[:most]
    yield from found.notices
    yield Table(
        id="predictions",
        title="Predictions for the new rows",
        columns=[
            Column(key="row", label="Row", kind="count"),
            *(Column(key="at", item=name, label=name, kind="text") for name in names),
            *found.columns,
        ],
        rows=rows_of(
            row=rows,
            at=at or [{}] * len(rows),
            **{key: cells[:most] for key, cells in found.cells.items()},
        ),
        notes=found.notes + [f"The first {most} are shown."] * (len(rows) < len(table.rows)),
    )


def predictions(context: Context) -> Iterator[Block]:
    if context.new_rows:
        yield from prediction_blocks(context, predict_rows(context, context.new_rows))
