"""The fitted equation and the table of coefficients."""

from collections.abc import Iterator

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Code, Column, ColumnKind, Notice, Table
from logitcore.methods.estimates import coefficient_covariance, coefficient_weights, p_values
from logitcore.model.recipe import INTERCEPT
from logitcore.sections.columns import (
    SE,
    TERM,
    P,
    estimate_cells,
    gap_notes,
    limit_columns,
    remark_column,
    rows_of,
    statistic_column,
)
from logitcore.sections.context import Context
from logitcore.wording import MINUS, listed, number

MAX_SQUARE = 40
EQUATION_ERROR = 0.005  # on the link scale, for someone who computes with the printed digits


def equation(context: Context) -> Iterator[Block]:
    fit = context.fit
    if fit.has_infinite_estimates:
        return
    design, basis = fit.design, fit.whole.basis
    recipe, values = design.recipe, basis.to_coefficients @ fit.position
    # A slope on calendar years needs many more digits than one on small numbers.
    for digits in range(3, 16):
        rounded = np.array([float(f"{value:.{digits - 1}e}") for value in values])
        if np.abs(design.matrix @ (rounded - values)).max() < EQUATION_ERROR:
            break
    parts = [
        f"{MINUS if value < 0 else '+'} {number(abs(value), digits)}"
        + ("" if name == INTERCEPT else f" × {name}")
        for name, value, lost in zip(recipe.names, values, basis.redundant, strict=True)
        if not lost
    ]
    parts += [f"+ {recipe.variables[text].label}" for text in recipe.offsets]
    parts += [
        f"+ the effects of {label}" for label in dict.fromkeys(g.label for g in design.groups)
    ]
    first = parts[0].removeprefix("+ ").replace(f"{MINUS} ", MINUS, 1)
    sample = "" if context.has_probabilities else " in this sample only"
    link = f"{fit.link.name}(p)"
    notes = [f"p is the chance {design.counts.event}{sample}, and {link} is {fit.link.definition}."]
    if any(variable.levels for variable in recipe.variables.values()):
        notes.append("A category's name followed by a level is 1 at that level, and 0 otherwise.")
    text = "\n".join([f"{link} = {first}", *parts[1:]])
    yield Code(id="equation", title="Fitted equation", text=text, notes=notes)


def coefficients(context: Context) -> Iterator[Block]:
    fit = context.fit
    weights = coefficient_weights(fit)
    found, statistics = context.estimate(weights), context.statistics(weights)
    remarks = np.where(np.isnan(found.value), "no finite estimate", "")
    entangled = ~fit.whole.basis.estimable(np.eye(len(weights)))
    remarks = np.where(entangled & (remarks == ""), "includes what was left out", remarks)
    remarks = np.where(fit.whole.basis.redundant, "not estimable", remarks)
    rows = rows_of(
        term=fit.design.recipe.names,
        **estimate_cells(found),
        statistic=statistics,
        p=p_values(fit, statistics),
        remark=remarks,
    )
    columns = [
        TERM,
        Column(
            key="estimate", label="Estimate", help=f"The change in {fit.link.scale} for 1 more."
        ),
        SE,
        *limit_columns(context, "number"),
        *([] if fit.penalised else [statistic_column(context)]),
        P,
        *remark_column(rows),
    ]
    yield Table(
        id="coefficients",
        title="Coefficients",
        columns=columns,
        rows=rows,
        notes=_notes(context) + gap_notes(found),
    )


def _notes(context: Context) -> list[str]:
    fit, recipe = context.fit, context.fit.design.recipe
    notes = [f"On the {fit.link.scale} scale. {context.interval_note} {context.test_note}"]
    references = dict.fromkeys(
        f"{variable.label} = {variable.levels[0]}"
        for coding in recipe.codings
        for variable, every_level in coding
        if variable.levels and not every_level
    )
    if references:
        notes.append(f"Reference levels: {listed(references, 20)}.")
    if any(len(term) > 1 for term in recipe.terms):
        notes.append(
            "A term that is also part of an interaction gives its effect only where the other "
            "variables in that interaction are zero or at their reference level."
        )
    return notes + [variable.shape.note for variable in recipe.variables.values() if variable.shape]


def covariance(context: Context) -> Iterator[Block]:
    names = context.fit.design.recipe.names
    if len(names) > MAX_SQUARE and not context.every_row:
        text = f"The covariance of more than {MAX_SQUARE} estimates is too large to show. "
        yield Notice(
            id="covariance_too_large", text=text + "`analyse --only covariance` prints it."
        )
        return
    matrix = coefficient_covariance(context.fit)
    errors = np.sqrt(np.diag(matrix))
    squares: list[tuple[str, Floats, ColumnKind, str]] = [
        ("covariance", matrix, "number", "The diagonal holds the squared standard errors."),
        (
            "correlation",
            matrix / np.outer(errors, errors),
            "statistic",
            "Near 1 or −1, the data can hardly tell two coefficients apart.",
        ),
    ]
    for name, values, kind, note in squares:
        yield Table(
            id=name,
            title=f"{name.capitalize()} of the estimates",
            columns=[
                TERM,
                *(Column(key="with", item=other, label=other, kind=kind) for other in names),
            ],
            rows=[
                {"term": term, "with": dict(zip(names, row, strict=True))}
                for term, row in zip(names, values, strict=True)
            ],
            notes=[note],
            folded=True,
        )
