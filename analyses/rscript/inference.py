"""The tables of coefficients, tests of terms and effects."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from analyses.rscript.text import call, comment, heading, snippet, stacked, string, vector
from analyses.rscript.variables import Variables
from logitcore.arrays import Flags, Floats
from logitcore.methods.effects import Effect, Levels, Slope, Span
from logitcore.methods.estimates import coefficient_weights, estimate, in_basis
from logitcore.model.rewriting import written
from logitcore.model.syntax import Name, unwrapped
from logitcore.sections.context import Context
from logitcore.sections.effect_lists import every_effect, where
from logitcore.wording import exact


def inference_lines(context: Context, variables: Variables) -> Iterator[str]:
    yield from _coefficients(context)
    if context.fit.design.recipe.terms:
        yield from _term_tests(context)
    yield from _effects(context, variables)


def _is_finite(context: Context, weights: Floats) -> Flags:
    return np.isfinite(in_basis(context.fit, weights)[1])


def _coefficients(context: Context) -> Iterator[str]:
    fit, profiled = context.fit, context.spec.intervals == "profile"
    yield heading("Coefficients")
    yield comment(f"{context.interval_note} {context.test_note}")
    yield f"confidence <- {exact(context.spec.confidence)}"
    if not fit.dispersion:
        yield "dispersion <- 1\ntest_df <- Inf  # so that t is z"
    yield ""
    if profiled or fit.design.recipe.terms:
        yield "best <- lowest_deviance(basis(X))\n"
    yield snippet("profile" if profiled else "wald")
    yield snippet("penalised_statistic" if profiled and fit.penalised else "wald_statistic")
    yield snippet("estimates")
    yield "each <- diag(length(b))\nrownames(each) <- names(b)"
    finite = _is_finite(context, coefficient_weights(fit))[~fit.whole.basis.redundant]
    if not finite.all():
        places = vector(map(str, np.flatnonzero(~finite) + 1))
        yield f"each <- each[-{places}, , drop = FALSE]  # these have no finite estimate"
    yield "coefficient_table <- estimates(each)"
    yield "print(coefficient_table, digits = 4)\n"
    own = estimate(fit, coefficient_weights(fit), "wald", 0)
    yield "# Logitweb's own numbers, each from lowest to highest, to check these against."
    for name, values in (("reported", own.value), ("reported_se", own.se)):
        yield f"{name} <- {vector(f'{v:.9g}' for v in np.sort(values[np.isfinite(own.value)]))}"
    yield snippet("agreement")


def _term_tests(context: Context) -> Iterator[str]:
    fit = context.fit
    yield heading("Tests of terms")
    yield snippet("submodel" if fit.design.recipe.intercept else "submodel_without_intercept")
    yield snippet("f_test" if fit.dispersion else "ratio_test")
    yield snippet("term_tests").rstrip()


def _effects(context: Context, variables: Variables) -> Iterator[str]:
    every = every_effect(context)
    if not every.effects:
        return
    finite = _is_finite(context, every.weights)
    # What the offsets add, where a predictor is in one as well as in a term.
    shifts = every.weights[:, len(context.fit.design.recipe.names) :].sum(axis=1)
    shown = [(e, s) for e, s, kept in zip(every.effects, shifts, finite, strict=True) if kept]
    if not shown:
        return
    adjustment = context.spec.view.adjustment
    yield heading("Odds ratios" if context.has_odds_ratios else "Effects")
    yield snippet("at")
    if adjustment != "none":
        yield from [f'adjustment <- "{adjustment}"'] * (adjustment != "tukey")
        yield snippet("tukey" if adjustment == "tukey" else "stepwise")

    def family(effect: Effect) -> tuple[str, dict[str, str]] | None:
        adjusted = adjustment != "none" and isinstance(effect.change, Levels)
        return (effect.variable, effect.at) if adjusted else None

    tables = []
    for key, found in groupby(shown, lambda pair: family(pair[0])):
        effects, offsets = zip(*found, strict=True)
        rows = (f"{string(_label(e))} = {_contrast(e, context, variables)}" for e in effects)
        arguments = [stacked("rbind", rows, 2)]
        if key and len(effects) > 1:
            levels = len(context.space.predictors[key[0]].levels)
            arguments += [f"levels = {levels}"] * (adjustment == "tukey")
        if any(offsets):
            arguments.append(f"offset = {vector(map(exact, offsets), 2)}")
        function = "adjusted" if key and len(effects) > 1 else "estimates"
        tables.append(f"{function}({', '.join(arguments)})")
    yield comment(f"Each effect is a difference on the {context.fit.link.scale} scale.")
    if len(tables) == 1:
        yield f"effect_table <- {tables[0]}".replace("\n  ", "\n")
    else:
        yield f"effect_table <- {stacked('rbind', tables)}"
    yield snippet("odds_ratios") if context.has_odds_ratios else "print(effect_table, digits = 4)\n"


def _label(effect: Effect) -> str:
    match effect.change:
        case Levels(level, versus):
            change = f"{level} vs {versus}"
        case Slope(per):
            change = f"per {exact(per)}"
        case Span(start, end):
            change = f"{exact(start)} to {exact(end)}"
    return f"{effect.variable}: {change}" + (f" ({where(effect)})" if effect.at else "")


def _contrast(effect: Effect, context: Context, variables: Variables) -> str:
    def difference(name: str, end: str, start: str) -> str:
        points = (effect.at | {name: value} for value in (end, start))
        return " - ".join(call("at", settings(p, context, variables), 4) for p in points)

    match effect.change:
        case Levels(level, versus):
            return difference(effect.variable, level, versus)
        case Span(start, end):
            return difference(effect.variable, exact(end), exact(start))
    design, per = context.fit.design, effect.change.per
    variable = next(
        v
        for v in variables.variables
        if not v.levels and (v.label == effect.variable or v.source == Name(effect.variable))
    )
    [column] = variable.columns
    # A slope is by the variable's own unit, unless a step was chosen in its column's.
    step = per * (1 if column in context.spec.view.per else variable.unit or 1)
    if variable.source == Name(column):
        return difference(column, exact(step), "0")
    values, cells = design.values[variable.text], context.space.predictors[column].values
    top, bottom = exact(cells[values.argmax()]), exact(cells[values.argmin()])
    source = unwrapped(variable.source, "I")
    run = " - ".join(f"({written(source, {column: f'({x})'})})" for x in (top, bottom))
    return f"({difference(column, top, bottom)}) * {exact(step)} / ({run})"


def settings(point: dict[str, str], context: Context, variables: Variables) -> Iterator[str]:
    """A predictor can be a category in one term and a number in another."""
    for name, value in point.items():
        predictor = context.space.predictors[name]
        factors = [variables.categories.get(text) for text in predictor.variables]
        for factor in dict.fromkeys(filter(None, factors)):
            yield f"{factor} = {string(value)}"
        if None in factors:
            yield f"{variables.frame.names[name]} = {exact(float(value))}"
