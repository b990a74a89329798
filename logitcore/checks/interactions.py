"""Two predictors whose effects do not simply add up."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.finding import Finding, Fix, Picture, not_applicable
from logitcore.checks.misfit import how_far, judged
from logitcore.checks.pictures import BARS, EXCESS, excess_mark, guide, spread_along
from logitcore.checks.subject import Subject
from logitcore.document import Axis
from logitcore.model.editing import add_interaction
from logitcore.model.variables import Variable

MAX_VARIABLES = 8  # of more, those with the largest effects
MAX_COLUMNS = 12
MAX_SERIES = 4


def interactions(subject: Subject) -> Finding:
    tests = []
    for first, second in combinations(_strongest(subject), 2):
        widths = (len(v.column_names(False)) for v in (first, second))
        if np.prod(list(widths)) <= MAX_COLUMNS and not set(first.columns) & set(second.columns):
            products = _columns(subject, first)[:, :, None] * _columns(subject, second)[:, None]
            if test := subject.working.test(products.reshape(len(products), -1)):
                tests.append((test, first, second))
    if not tests:
        return not_applicable(
            "There is no pair of predictors left whose interaction could be tried."
        )
    test, first, second = min(tests, key=lambda found: (found[0].p, -found[0].gain))
    if (len(first.levels) < len(second.levels) and first.levels) or not second.levels:
        first, second = second, first
    one, other = (subject.names.expression(variable.text) for variable in (first, second))
    fix = Fix(f"Add {one} × {other}", add_interaction(subject.spec, (first.text, second.text)))
    found = replace(
        judged(subject, test, len(tests), [fix]),
        brief=f"the effect of {one} depends on {other}",
        picture=_picture(subject, first, second),
    )
    if not found.flagged:
        return replace(found, sentence="No pair that was tried shows a clear interaction.")
    return replace(
        found,
        sentence=f"The effect of {one} depends on {other}, and the model treats it as the same "
        f"throughout. {how_far(found)}",
    )


def _strongest(subject: Subject) -> list[Variable]:
    fit, recipe = subject.fit, subject.fit.design.recipe
    basis = fit.surface.basis
    coefficients = basis.to_coefficients @ fit.position
    sizes = {
        term[0]: np.linalg.norm(basis.coordinates[:, columns] @ coefficients[columns])
        for term, columns in recipe.term_columns.items()
        if len(term) == 1
    }
    chosen = sorted(sizes, key=lambda text: -sizes[text])[:MAX_VARIABLES]
    return [recipe.variables[text] for text in sizes if text in chosen]


def _values(subject: Subject, variable: Variable) -> Floats:
    return subject.fit.design.values[variable.text][subject.working.rows]


def _columns(subject: Subject, variable: Variable) -> Floats:
    """Centred, or the product of two calendar years would be lost in rounding."""
    columns = variable.encode(_values(subject, variable), every_level=False)
    return columns - columns.mean(axis=0)


def _picture(subject: Subject, along: Variable, by: Variable) -> Picture:
    values = _values(subject, by)
    series = {level: values == code for code, level in enumerate(by.levels[:MAX_SERIES])}
    if not series:
        low = values < values.mean()
        series = {"below its mean": low, "above its mean": ~low}
    codes, places = spread_along(_values(subject, along), along.levels)
    marks = [
        excess_mark(subject.working, codes, places, rows).model_copy(
            update={"series": name, "colour": position, "shape": position}
        )
        for position, (name, rows) in enumerate(series.items())
    ]
    names = subject.names
    return Picture(
        f"Residuals by {names.expression(along.text)} and {names.expression(by.text)}",
        Axis(label=names.axis(along), categories=list(along.levels)),
        EXCESS,
        [guide(y=[0]), *marks],
        f"Series that lean in opposite ways mean an interaction. {BARS}",
        legend=names.expression(by.text),
    )
