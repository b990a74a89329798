"""What a fix has done: the model that it replaced, beside the present one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from logitcore.checks.examination import CHECKS, Examination, examine
from logitcore.checks.subject import Subject
from logitcore.document import Block, Column, Table
from logitcore.errors import Refusal
from logitcore.methods.estimates import coefficient_weights, estimate, p_values
from logitcore.methods.likelihoods import likelihoods
from logitcore.model.formula import write_formula
from logitcore.sections.columns import TERM, rows_of
from logitcore.sections.context import Context
from logitcore.wording import decimal

SIDES = ("before", "after")


def before_and_after(context: Context, exam: Examination) -> Iterator[Block]:
    if not context.spec.before:
        return
    spec, view = context.spec, context.spec.before.view.replace(labels=context.spec.view.labels)
    old = replace(context, spec=context.spec.before.replace(checkup=spec.checkup, view=view))
    try:
        exams = examine(Subject(old.spec, old.fit)), exam
    except Refusal:  # the data have changed since, and no longer suit it
        return
    changed = [check for check in CHECKS if any(e.findings[check].flagged for e in exams)]
    yield Table(
        id="before_and_after",
        title="Before and after the fix",
        columns=[
            Column(key="name", label="Check", kind="text"),
            *(
                column
                for side in SIDES
                for column in (
                    Column(key=side, label=side.capitalize(), kind="verdict"),
                    Column(key=f"{side}_extent", label=f"Size {side}", kind="text"),
                )
            ),
        ],
        rows=[_check_row(check, exams) for check in changed],
        notes=[
            f"Before: {_described(old)}.",
            f"After: {_described(context)}.",
            *_aic(old, context),
        ],
    )
    yield _estimates(old, context)


def _check_row(check: str, exams: tuple[Examination, Examination]) -> dict[str, Any]:
    row = {"check": check, "name": CHECKS[check].name}
    for side, exam in zip(SIDES, exams, strict=True):
        row |= {side: exam.findings[check].verdict, f"{side}_extent": exam.findings[check].extent}
    return row


def _described(context: Context) -> str:
    fit = context.fit
    firth = ", by Firth's method" * fit.penalised
    return f"{write_formula(context.spec)} ({fit.family.lower()}, {fit.link.name} link{firth})"


def _aic(old: Context, new: Context) -> Iterator[str]:
    alike = (
        np.array_equal(old.fit.design.kept, new.fit.design.kept)
        and old.fit.design.pool == new.fit.design.pool
    )
    before, after = (likelihoods(context.fit).aic for context in (old, new))
    if alike and before is not None and after is not None:
        yield f"AIC goes from {decimal(before, 1)} to {decimal(after, 1)}; lower is better."


def _estimates(old: Context, new: Context) -> Table:
    rows: dict[str, dict[str, Any]] = {}
    columns = [TERM]
    for side, context in zip(SIDES, (old, new), strict=True):
        fit, weights = context.fit, coefficient_weights(context.fit)
        found = estimate(fit, weights, "wald", 0)
        p = p_values(fit, context.statistics(weights))
        cells = {side: found.value, f"se_{side}": found.se, f"p_{side}": p}
        for row in rows_of(term=fit.design.recipe.names, **cells):
            rows[row["term"]] = rows.get(row["term"], {}) | row
        columns += [
            Column(key=side, label=side.capitalize()),
            Column(key=f"se_{side}", label=f"SE {side}"),
            Column(key=f"p_{side}", label=f"p {side}", kind="p"),
        ]
    notes = ["A dash marks a coefficient that only one of the models estimates."]
    if old.spec.link != new.spec.link:
        notes.append("The links differ, so the estimates are on different scales.")
    elif old.spec.groups != new.spec.groups:
        notes.append("With groups, estimates are for a typical group, and are usually larger.")
    return Table(
        id="estimates_before_and_after",
        title="Coefficients before and after",
        columns=columns,
        rows=list(rows.values()),
        notes=notes,
    )
