"""The value of a predictor at which the probability reaches a level, such as an LD50."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.document import Axis, Block, Column, Figure, Mark, Setting, Table
from logitcore.methods.doses import Dose, DoseResponse, effective_doses
from logitcore.model.predictors import Predictor
from logitcore.sections.columns import SE, limit_columns, remark_column
from logitcore.sections.context import Context
from logitcore.sections.curves import MAX_CURVES, curves
from logitcore.sections.grouping import typical_note
from logitcore.sections.holding import Holding, axis_settings, hold, is_tied, series_style
from logitcore.wording import exact, number

USUAL_LEVELS = (0.1, 0.5, 0.9)
MAX_MARKED_CURVES = 8  # the marks of more would hide each other


class Search(NamedTuple):
    """The curves that were searched, one for each of `groups`, and what was found on them."""

    axes: list[Predictor]  # those that could have been chosen
    holding: Holding
    groups: dict[tuple[float, ...], Ints]  # kept rows, by the levels of the varied categories
    response: DoseResponse
    levels: list[float]
    found: list[Dose]


def search_doses(context: Context) -> Search | None:
    space, view = context.space, context.spec.view
    axes = [
        p
        for p in space.numbers
        if space.has_effect(p) and not p.two_valued and not is_tied(context, p)
    ]
    if not (axes and context.has_probabilities):
        return None
    axis = next((p for p in axes if p.name == view.axis), axes[0])
    holding = hold(context, axis, MAX_CURVES, observed_only=True)
    groups = holding.shown_groups(space)
    names = [category.name for category in holding.varied]
    cells = [dict(zip(names, codes, strict=True)) for codes in groups]
    response = DoseResponse(
        context.fit, space, axis, list(map(holding.place, cells, groups.values()))
    )
    levels = sorted({*USUAL_LEVELS, view.level})
    found = effective_doses(response, levels, context.cutoff) if groups else []
    return Search(axes, holding, groups, response, levels, found)


def doses(context: Context) -> Iterator[Block]:
    if not (search := search_doses(context)):
        return
    axes, holding, groups, response, levels, found = search
    axis, view = response.axis, context.spec.view
    context = context.showing(context.fit, axis=axis.name, averaged=False, own_curves="")
    names = [category.name for category in holding.varied]
    rows, marks, listing = [], list[Mark](), list[tuple[str, Dose]]()
    for place, (codes, members) in enumerate(groups.items()):
        curve = context.space.describe(dict(zip(names, codes, strict=True)))
        for level in levels:
            own = [dose for dose in found if (dose.place, dose.probability) == (place, level)]
            at = {"variable": axis.name, "at": curve, "probability": level}
            rows += [at | _cells(response, dose, members) for dose in own] or [
                at | _missed(response, place)
            ]
            if level == view.level:
                style = series_style(holding.varied, codes)
                # Bars at one height would hide each other.
                bar = level if len(groups) == 1 else level * (place + 1) / (2 * len(groups) + 1)
                # Only on the curve as drawn: a far estimate would squeeze the data into a corner.
                seen = axis.values[members]
                for dose in (dose for dose in own if seen.min() <= dose.estimate <= seen.max()):
                    marks += _marks(context, axis, dose, bar, style)
                    listing.append((style.get("series", ""), dose))
    [figure] = curves(context)
    assert isinstance(figure, Figure)
    figure = _figure(context, figure, axis, axes, marks, holding.settings)
    if len(groups) > MAX_MARKED_CURVES and listing:
        figure = _one_a_row(context, figure, axis, listing, holding.notes)
    yield figure
    yield Table(
        id="effective_doses",
        title=f"Effective doses of {context.name_of(axis.name)}",
        columns=[
            *(
                Column(key="at", item=name, label=context.name_of(name), kind="text")
                for name in names
            ),
            Column(key="probability", label="Probability", kind="value"),
            Column(
                key="estimate",
                label=context.caption(axis.name),
                help="Where the fitted curve has that probability. At 0.5 it is the LD50 or L50.",
            ),
            SE,
            *limit_columns(context, "number"),
            *remark_column(rows),
        ],
        rows=rows,
        notes=[
            f"Values are on the scale of {axis.name} itself. Limits are Fieller's: where the "
            f"{context.confidence} band has that probability. The SE is by the delta method.",
            *["The effect bends, so only the observed range is searched."]
            * (not response.straight),
            *typical_note(context),
            *holding.notes,
        ],
    )


def _missed(response: DoseResponse, place: int) -> dict[str, Any]:
    remark = "Not reached" if response.straight else "Not reached in the observed range"
    if np.isnan(response.at(response.grid, np.full(len(response.grid), place))[0]).all():
        remark = "No finite estimate"
    return dict.fromkeys(("estimate", "se", "low", "high")) | {"remark": remark}


def _cells(response: DoseResponse, dose: Dose, members: Ints) -> dict[str, Any]:
    beyond = response.space.extrapolated({response.axis.name: dose.estimate}, members)
    remarks = [f"Extrapolated in {text}" for text in beyond]
    if np.isnan(dose.low + dose.high):
        remarks.append(
            "Too uncertain to bound" if response.straight else "No limit in the observed range"
        )
    numbers = {"estimate": dose.estimate, "se": dose.se, "low": dose.low, "high": dose.high}
    return numbers | {"remark": ". ".join(remarks)}


def _ends(axis: Predictor, dose: Dose) -> Floats:
    limits = [np.fmax(dose.low, -np.inf), np.fmin(dose.high, np.inf)]
    return np.clip(limits, axis.values.min(), axis.values.max())


def _marks(
    context: Context, axis: Predictor, dose: Dose, bar: float, style: dict[str, Any]
) -> Iterator[Mark]:
    level = dose.probability
    name = f"{exact(100 * level)}% at {context.with_unit(axis.name, number(dose.estimate))}"
    solid: dict[str, Any] = style | {"shape": 0}
    yield Mark(kind="line", name=name, x=[dose.estimate] * 2, y=[0, level], guide=True)
    yield Mark(kind="line", name="Fieller interval", x=_ends(axis, dose), y=[bar] * 2, **solid)
    yield Mark(kind="points", name=name, x=[dose.estimate], y=[level], **style)


def _figure(
    context: Context,
    curve: Figure,
    axis: Predictor,
    axes: list[Predictor],
    marks: list[Mark],
    held: list[Setting],
) -> Figure:
    level = context.spec.view.level
    title = f"{context.name_of(axis.name)} at which the probability is {exact(100 * level)}%"
    level_setting = Setting(field="view.level", label="Probability", value=exact(level))
    note = (
        "A dashed line drops from the curve to that value, through a bar for its interval."
        if marks
        else "No curve reaches that probability within the range observed."
    )
    rule = Mark(kind="rule", name="Level", y=[level], guide=True)
    update = {
        "id": "dose_plot",
        "title": f"The {title}",
        "alt": f"{curve.alt} The {title} is marked.",
        "marks": [*curve.marks, rule, *marks],
        "notes": [note, *curve.notes],
        "settings": [*axis_settings(axis, axes), level_setting, *held],
    }
    return curve.model_copy(update=update)


def _one_a_row(
    context: Context,
    figure: Figure,
    axis: Predictor,
    listing: list[tuple[str, Dose]],
    held: list[str],
) -> Figure:
    names, found = zip(*sorted(listing, key=lambda pair: pair[1].estimate), strict=True)
    low, high = np.transpose([_ends(axis, dose) for dose in found])
    values = [dose.estimate for dose in found]
    note = (
        f"Bars are {context.confidence} Fieller intervals, cut at the ends of the data. A curve "
        "that does not reach that probability within its own observed range is left out."
    )
    update = {
        "alt": f"{figure.title}, with its interval, by {figure.legend}.",
        "y": Axis(label="", categories=list(dict.fromkeys(names))),
        "marks": [Mark(kind="interval", name=axis.name, x=values, y=names, low=low, high=high)],
        "legend": "",
        "notes": [note, *typical_note(context), *held],
    }
    return figure.model_copy(update=update)
