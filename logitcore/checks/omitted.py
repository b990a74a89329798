"""A column, left out of the model, that would make a useful predictor."""

from dataclasses import replace
from heapq import nsmallest

import numpy as np

from logitcore.checks.finding import CAUTION_P, Finding, not_applicable
from logitcore.checks.misfit import how_far, judged
from logitcore.checks.pictures import residual_picture
from logitcore.checks.spare import MIN_GROUPS, Spare, adding, restates_outcome, spare_columns
from logitcore.checks.subject import Subject
from logitcore.checks.working import ScoreTest
from logitcore.wording import counted

SHORTLIST = 8


def omitted(subject: Subject) -> Finding:
    """Leaving a predictor out is the user's right, so it is a problem only where that is the
    main cause of extra variation."""
    working, tried = subject.working, 0
    best: list[tuple[ScoreTest, Spare]] = []
    for spare in spare_columns(subject):
        if test := _test(subject, spare):
            tried += 1
            best = nsmallest(SHORTLIST, [*best, (test, spare)], lambda b: (b[0].p, -b[0].gain))
    honest = (b for b in best if b[0].p > CAUTION_P or not restates_outcome(subject, b[1]))
    if not (first := next(honest, None)):
        return not_applicable(
            "No other column could be tried. Labels and categories with five or more levels are "
            "tried under Missing groups. Row numbers, columns with many gaps and those that "
            "restate the outcome are passed over."
        )
    test, spare = first
    found = judged(subject, test, tried, [adding(subject, spare, spare.numbers is None)])
    values, levels = spare.numbers, []
    if values is None:
        assert spare.codes is not None
        levels = spare.levels + ["(missing)"] * bool(spare.caveat)
        values = spare.codes % len(levels) * 1.0
    reading = "A trend, or a step, is an effect that the model lacks."
    picture = residual_picture(
        working, subject.spec.view.caption(spare.name), values, levels, reading
    )
    absent = "in the model only as a group"
    if spare.name not in subject.spec.group_columns:
        absent = "not in the model"
    found = replace(found, brief=f"{spare.label} matters and is {absent}", picture=picture)
    if not found.flagged:
        columns = counted(tried, "other column")
        return replace(found, sentence=f"There is no clear gain from the {columns} tried.")
    scale, _ = working.scale_without(0, 0)
    overdispersed = scale > 1.5 and 2 * test.statistic > working.pearson - working.df
    return replace(
        found,
        verdict=found.verdict if overdispersed else "caution",
        sentence=f"{spare.label} is {absent}, and explains part of what the model misses. "
        f"{how_far(found)} Add it if it could be a cause of the outcome, and not a consequence.",
    )


def _test(subject: Subject, spare: Spare) -> ScoreTest | None:
    if spare.name in subject.spec.predictor_columns:
        return None
    if spare.numbers is not None:
        return subject.working.test(spare.numbers[:, None])
    if spare.codes is None or not 1 < spare.count < MIN_GROUPS:
        return None
    return subject.working.test((spare.codes[:, None] == np.arange(1, spare.count)) * 1.0)
