"""Predictions for values that the user sets, and for the rows of another table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.data.table import Table as DataTable
from logitcore.document import Block, Column, Notice, Setting, Table
from logitcore.methods.estimates import estimate
from logitcore.methods.prediction import Prediction
from logitcore.model.groups import Groups
from logitcore.model.new_rows import UNKNOWN, NewRows
from logitcore.model.recipe import Values
from logitcore.model.spec import EACH_ROW
from logitcore.sections.columns import REMARK, limit_cells, limit_columns, rows_of
from logitcore.sections.context import Context
from logitcore.sections.grouping import whose_settings
from logitcore.wording import counted, listed, quoted, row_list

MAX_GROUPS_OFFERED = 500
NOT_ESTIMABLE = "the model has no finite estimate for this combination"
NOTICES = {
    "blank": "No prediction for {rows}, where a predictor is blank.",
    "not_a_number": "No prediction for {rows}, where a cell holds no usable number.",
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


def _notes(context: Context) -> Iterator[str]:
    yield f"Limits are {context.confidence} Wald intervals, made on the link scale."
    if not context.has_probabilities:
        typical = (f"{p.name} = {p.show(p.typical)}" for p in context.space.predictors.values())
        yield (
            "A case-control or used/available study gives no probabilities. Odds are relative to "
            f"those where {listed(typical, 30)}{', in the same group' * bool(context.spec.groups)}."
        )
    elif context.spec.groups:
        whose = "the mean over groups" if context.spec.view.averaged else "a typical group"
        yield (
            f"A group that was fitted gets its own effects. Otherwise the prediction is for "
            f"{whose}, and its limits leave out how much any one group may differ."
        )


def calculator(context: Context) -> Iterator[Block]:
    space, typed = context.space, context.spec.view.at
    point, settings, faults = {}, [], []
    for name, predictor in space.predictors.items():
        text = typed.get(name, predictor.show(predictor.typical))
        if (value := space.read(name, text)) is None and not predictor.levels:
            faults.append(f"The model has no value where {name} is {quoted(text)}.")
        point[name] = predictor.typical if value is None else value
        options = {level: level for level in predictor.levels}
        shown = predictor.show(point[name]) if options else text
        settings.append(
            Setting(
                field="view.at",
                item=name,
                label=context.caption(name),
                value=shown,
                options=options,
            )
        )
    values, at = space.values([point]), space.describe(point)
    for groups in space.design.groups:
        chosen = typed.get(groups.key, "") if _offered(context, groups) else ""
        known = chosen in groups.levels
        values[groups.key] = np.array([groups.levels.index(chosen) if known else UNKNOWN])
        at |= {groups.name: chosen} if known else {}
    settings += _group_settings(context, at)
    cells = predicted_cells(context, values, 1)
    if not faults and np.isnan(list(cells.values())).any():
        faults.append(f"No prediction: {NOT_ESTIMABLE}.")
    [row] = rows_of(**{key: [np.nan] if faults else cell for key, cell in cells.items()})
    beyond = space.extrapolated(point, np.arange(len(space.design.rows)))
    cautions = faults or [f"Extrapolated in {listed(beyond)}."] * bool(beyond)
    stated = listed((f"{name} = {value}" for name, value in at.items()), 30)
    yield Table(
        id="calculator",
        title="Calculator",
        columns=prediction_columns(context),
        rows=[{"at": at, **row, "remark": " ".join(cautions)}],
        record=True,
        verdict="caution" if cautions else None,
        notes=[*cautions, *[f"At {stated}."] * bool(at and not faults), *_notes(context)],
        settings=settings,
    )


def _offered(context: Context, groups: Groups) -> bool:
    few = len(groups.levels) <= MAX_GROUPS_OFFERED
    return few and context.has_probabilities and groups.name != EACH_ROW


def _group_settings(context: Context, at: dict[str, str]) -> list[Setting]:
    settings = {
        groups.key: Setting(
            field="view.at",
            item=groups.key,
            label=groups.name,
            value=at.get(groups.name, ""),
            options={"": "any"} | {level: level for level in groups.levels},
        )
        for groups in context.fit.design.groups
        if _offered(context, groups)
    }
    return [*settings.values(), *whose_settings(context) * context.has_probabilities]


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
    notes = [f"Predicted {new.usable.sum():,} of {counted(len(usable), 'row')}.", *_notes(context)]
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
