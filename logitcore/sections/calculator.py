"""The prediction at values that the user sets."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Block, Setting, Table
from logitcore.model.groups import Groups
from logitcore.model.new_rows import UNKNOWN
from logitcore.model.predictors import Point
from logitcore.model.spec import EACH_ROW
from logitcore.sections.columns import REMARK, rows_of
from logitcore.sections.context import Context
from logitcore.sections.grouping import whose_settings
from logitcore.sections.predicting import (
    NOT_ESTIMABLE,
    predicted_cells,
    prediction_columns,
    prediction_notes,
)
from logitcore.wording import listed, quoted

MAX_GROUPS_LISTED = 500  # with more, a group's name is typed


def calculator(context: Context) -> Iterator[Block]:
    space, faults = context.space, list[str]()
    point, codes = _point(context, faults), _group_codes(context, faults)
    groups = {g.name: g.levels[codes[g.key]] for g in space.design.groups if g.key in codes}
    values = space.values([point])
    values |= {g.key: np.array([codes.get(g.key, UNKNOWN)]) for g in space.design.groups}
    cells = predicted_cells(context, values, 1)
    if not faults and np.isnan(list(cells.values())).any():
        faults.append(f"No prediction: {NOT_ESTIMABLE}.")
    [row] = rows_of(**{key: [np.nan] if faults else cell for key, cell in cells.items()})
    beyond = space.extrapolated(point, np.arange(len(space.design.rows)))
    cautions = faults or [f"Extrapolated in {listed(beyond)}."] * bool(beyond)
    at = space.describe(point)
    stated = [f"{name} = {value}" for name, value in [*at.items(), *groups.items()]]
    yield Table(
        id="calculator",
        title="Calculator",
        columns=prediction_columns(context) + [REMARK] * bool(cautions),
        rows=[{"at": groups | at, **row, "remark": " ".join(cautions)}],
        record=True,
        notes=[
            *[f"At {listed(stated, 30)}."] * bool(stated and not faults),
            *prediction_notes(context),
        ],
        settings=list(_settings(context, at, groups)),
    )


def _point(context: Context, faults: list[str]) -> Point:
    point, typed = {}, context.spec.view.at
    for name, predictor in context.space.predictors.items():
        value = context.space.read(name, typed.get(name, ""))
        if value is None and name in typed and not predictor.levels:
            faults.append(f"The model has no value where {name} is {quoted(typed[name])}.")
        point[name] = predictor.typical if value is None else value
    return point


def _groupings(context: Context) -> list[Groups]:
    """Those in which a group can be chosen, the coarser first."""
    named = {g.key: g for g in context.fit.design.groups if g.name != EACH_ROW}
    return sorted(named.values(), key=lambda g: len(g.factors)) * context.has_probabilities


def _group_codes(context: Context, faults: list[str]) -> dict[str, int]:
    """A plot within a site brings its site with it."""
    codes: dict[str, int] = {}
    values, groupings = context.fit.design.values, _groupings(context)
    for groups in groupings:
        if (chosen := context.spec.view.at.get(groups.key)) in groups.levels:
            row = np.argmax(values[groups.key] == groups.levels.index(chosen))
            around = (g for g in groupings if set(g.factors) <= set(groups.factors))
            codes |= {g.key: int(values[g.key][row]) for g in around}
        elif chosen and len(groups.levels) > MAX_GROUPS_LISTED:
            faults.append(f"No row fitted has {groups.name} {quoted(chosen)}.")
    return codes


def _settings(context: Context, at: dict[str, str], groups: dict[str, str]) -> Iterator[Setting]:
    typed = context.spec.view.at
    for name, predictor in context.space.predictors.items():
        yield Setting(
            field="view.at",
            item=name,
            label=context.caption(name),
            value=at[name] if predictor.levels else typed.get(name, at[name]),
            options={level: level for level in predictor.levels},
        )
    for own in _groupings(context):
        options = {"": "any"} | {level: level for level in own.levels}
        yield Setting(
            field="view.at",
            item=own.key,
            label=own.name,
            value=groups.get(own.name, typed.get(own.key, "")),
            options=options if len(own.levels) <= MAX_GROUPS_LISTED else {},
        )
    for whose in whose_settings(context) * context.has_probabilities:
        yield whose.model_copy(update={"label": "Any or a new group is"})
