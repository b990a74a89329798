"""Whether each term, and the model as a whole, explains anything."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from logitcore.document import Block, Column, Table
from logitcore.methods import term_tests as method
from logitcore.sections.columns import TERM, P
from logitcore.sections.context import Context

ALL_TERMS = "(All terms)"


def term_tests(context: Context) -> Iterator[Block]:
    fit, recipe = context.fit, context.fit.design.recipe
    if not recipe.terms:
        return
    by_term, overall = method.term_tests(fit)
    rows = [{"term": recipe.term_label(term), **asdict(test)} for term, test in by_term.items()]
    kind = "penalised likelihood-ratio" if fit.penalised else "likelihood-ratio"
    if fit.dispersion:
        kind = "F"
    notes = [
        f"Type II {kind} tests: a small p means that the term adds something to all the others, "
        "apart from interactions that contain it. They do not depend on reference levels.",
        f"{ALL_TERMS} tests the model against the null model, with no predictors.",
    ]
    if fit.dispersion:
        notes.append(f"Each F has {fit.df_tests:,.0f} denominator degrees of freedom.")
    if not all(test.df for test in by_term.values()):
        notes.append("A term with no degrees of freedom only repeats what the others say.")
    if any(test.df and math.isnan(test.p) for test in (*by_term.values(), overall)):
        notes.append("A test is missing where the smaller model did not converge.")
    yield Table(
        id="term_tests",
        title="Tests of terms",
        columns=[
            TERM,
            Column(
                key="statistic", label="F" if fit.dispersion else "Chi-squared", kind="statistic"
            ),
            Column(key="df", label="df", kind="count"),
            P,
        ],
        rows=[*rows, {"term": ALL_TERMS, **asdict(overall)}],
        notes=notes,
    )
