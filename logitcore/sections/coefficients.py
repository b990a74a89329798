"""The fitted equation and the table of coefficients."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Block, Code, Column, Table
from logitcore.methods.estimates import coefficient_weights, p_values
from logitcore.model.recipe import INTERCEPT
from logitcore.sections.columns import limit_columns
from logitcore.sections.context import Context
from logitcore.wording import MINUS, listed, number

EQUATION_ERROR = 0.005  # on the link scale, for someone who computes with the printed digits


def equation(context: Context) -> Iterator[Block]:
    fit = context.fit
    design, values = fit.design, fit.coefficients
    # A slope on calendar years needs many more digits than one on small numbers.
    for digits in range(3, 16):
        rounded = np.array([float(f"{value:.{digits - 1}e}") for value in values])
        if np.abs(design.matrix @ (rounded - values)).max() < EQUATION_ERROR:
            break
    parts = [
        f"{MINUS if value < 0 else '+'} {number(abs(value), digits)}"
        + ("" if name == INTERCEPT else f" × {name}")
        for name, value, lost in zip(design.recipe.names, values, fit.basis.redundant, strict=True)
        if not lost
    ]
    first = parts[0].removeprefix("+ ").replace(f"{MINUS} ", MINUS, 1)
    notes = [f"p is the chance {design.counts.event}, and logit(p) = log(p / (1 − p))."]
    if any(variable.levels for variable in design.recipe.variables.values()):
        notes.append("A category's name followed by a level is 1 at that level, and 0 otherwise.")
    text = "\n".join([f"logit(p) = {first}", *parts[1:]])
    yield Code(id="equation", title="Fitted equation", text=text, notes=notes)


def coefficients(context: Context) -> Iterator[Block]:
    fit = context.fit
    weights = coefficient_weights(fit)
    found, p = context.estimate(weights), p_values(fit, weights)
    statistics = found.value / found.se
    rows = [
        {
            "term": name,
            "estimate": found.value[i],
            "se": found.se[i],
            "low": found.low[i],
            "high": found.high[i],
            "statistic": statistics[i],
            "p": p[i],
            "remark": "not estimable" if fit.basis.redundant[i] else "",
        }
        for i, name in enumerate(fit.design.recipe.names)
    ]
    columns = [
        Column(key="term", label="Term", kind="text"),
        Column(key="estimate", label="Estimate", help="The change in log odds for one more unit."),
        Column(key="se", label="SE", help="Standard error: the uncertainty of the estimate."),
        *limit_columns(context, "number"),
        Column(key="statistic", label="z", kind="statistic", help="The estimate over its SE."),
        Column(
            key="p", label="p", kind="p", help="How surprising the estimate is if the truth is 0."
        ),
    ]
    if fit.penalised:
        columns = [column for column in columns if column.key != "statistic"]
    if fit.basis.redundant.any():
        columns.append(Column(key="remark", label="", kind="text"))
    yield Table(
        id="coefficients", title="Coefficients", columns=columns, rows=rows, notes=_notes(context)
    )


def _notes(context: Context) -> list[str]:
    recipe = context.fit.design.recipe
    tests = "penalised likelihood-ratio" if context.fit.penalised else "Wald"
    notes = [f"On the log-odds scale. {context.interval_note} p-values are from {tests} tests."]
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
    return notes
