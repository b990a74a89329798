"""A bend in the effect of a numeric predictor."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.finding import CAUTION_P, Finding, Fix, among, not_applicable
from logitcore.checks.misfit import how_far, judged
from logitcore.checks.pictures import residual_picture
from logitcore.checks.subject import Subject
from logitcore.checks.working import ScoreTest
from logitcore.errors import Refusal
from logitcore.model.editing import with_terms
from logitcore.model.shapes import learn_shape
from logitcore.model.syntax import Call, Name, Number, unwrapped
from logitcore.model.variables import Variable
from logitcore.wording import listed

MAX_SHAPING_ROWS = 50_000  # enough to place knots


@dataclass(frozen=True)
class _Curve:
    """A numeric column's own terms. Curves are tried on the first, as in ns(log(size), 3)."""

    name: str
    variables: list[Variable]

    @property
    def width(self) -> int:
        return sum(len(variable.column_names(False)) for variable in self.variables)

    @property
    def shapes(self) -> dict[str, Call]:
        source = unwrapped(self.variables[0].source, "I")
        sizes = {"quadratic": ("poly", 2), "smooth": ("ns", 4)}
        if self.width > 1:
            sizes = {"more flexible": ("ns", self.width + 2)}
        return {k: Call(f, (source, Number(float(n))), ("", "")) for k, (f, n) in sizes.items()}


def linearity(subject: Subject) -> Finding:
    tests = [(test, curve) for curve in _curves(subject) for test in _tests(subject, curve)]
    if not tests:
        return not_applicable("No numeric predictor has enough different values to show a bend.")
    tests.sort(key=lambda pair: (pair[0].p, -pair[0].gain))
    test, curve = tests[0]
    name, working = curve.name, subject.working
    found = judged(subject, test, len(tests), _fixes(subject, curve))
    picture = residual_picture(
        working,
        subject.names.axis(curve.variables[0]),
        _values(subject, curve),
        (),
        "An arch, a dip or a wave is a bend that the model misses.",
    )
    found = replace(found, brief=f"the effect of {name} bends", picture=picture)
    if not found.flagged:
        names = listed(dict.fromkeys(c.name for _, c in tests))
        return replace(found, sentence=f"There is no clear sign of a missed bend in {names}.")
    others = {c.name: None for t, c in tests if among(t.p, len(tests)) < CAUTION_P}
    others.pop(name, None)
    shape = "a straight line" if curve.width == 1 else "the curve that the model gives it"
    return replace(
        found,
        sentence=f"The effect of {name} bends away from {shape}. {how_far(found)}"
        + f" There are signs of a bend in {listed(others)} too." * bool(others),
    )


def _curves(subject: Subject) -> list[_Curve]:
    recipe, by_source = subject.fit.design.recipe, dict[str, list[Variable]]()
    for term in recipe.terms:
        variable = recipe.variables[term[0]]
        if len(term) == 1 and not variable.levels:
            source = str(Name(variable.columns[0])) if len(variable.columns) == 1 else variable.text
            by_source.setdefault(source, []).append(variable)
    return [_Curve(subject.names.expression(text), own) for text, own in by_source.items()]


def _values(subject: Subject, curve: _Curve) -> Floats:
    return subject.fit.design.values[curve.variables[0].text][subject.working.rows]


def _tests(subject: Subject, curve: _Curve) -> Iterator[ScoreTest]:
    values = _values(subject, curve)
    sample = values[:: len(values) // MAX_SHAPING_ROWS + 1]
    for call in curve.shapes.values():
        with suppress(Refusal):  # too few different values for this shape
            if test := subject.working.test(learn_shape(call, sample).columns(values)):
                yield test


def _fixes(subject: Subject, curve: _Curve) -> Iterator[Fix]:
    spec, own = subject.spec, {variable.text for variable in curve.variables}
    calls = {f"Give {curve.name} a {kind} curve": call for kind, call in curve.shapes.items()}
    source = curve.variables[0].source
    logged = Call("log", (source,))
    if curve.width == 1 and isinstance(source, Name) and np.min(_values(subject, curve)) > 0:
        calls[f"Use the log of {curve.name}"] = logged
    for label, call in calls.items():
        terms = (tuple(str(call) if text in own else text for text in term) for term in spec.terms)
        for fix in subject.passing([Fix(label, with_terms(spec, terms))]):
            # The test was for the curves, so a log is offered only where it has been tried.
            if call is not logged or fix.gain is not None:
                yield fix
