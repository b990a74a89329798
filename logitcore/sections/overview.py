"""What is being modelled, and anything about the fit that must be known before its numbers."""

from collections.abc import Iterator

import numpy as np

from logitcore.checks.degeneracy import describe_aliasing, describe_separation
from logitcore.document import Block, Headline, Notice
from logitcore.sections.context import Context
from logitcore.sections.grouping import cautions
from logitcore.sections.remedies import for_overdispersion, for_separation
from logitcore.wording import counted, number, row_list, tally


def overview(context: Context) -> Iterator[Block]:
    fit = context.fit
    design = fit.design
    yield _headline(context)
    if fit.separated.any():
        yield Notice(
            id="separation",
            level="caution",
            text=describe_separation(fit, context.spec.view),
            remedies=[] if fit.penalised else for_separation(context),
        )
    if fit.whole.basis.redundant.any():
        yield Notice(id="aliased", level="caution", text=describe_aliasing(fit, context.spec.view))
    if design.left_out:
        reasons = (f"{why} in {row_list(rows)}" for why, rows in design.left_out.items())
        yield Notice(
            id="rows_dropped",
            text=f"Left out {np.count_nonzero(~design.kept):,} of "
            f"{counted(len(design.kept), 'row')}: {'; '.join(reasons)}.",
        )
    yield from cautions(context)
    if fit.dispersion:
        remedies = for_overdispersion(context) if fit.dispersion > 1 else []
        yield Notice(id="quasi", text=_quasi(fit.dispersion), remedies=remedies)
    if context.spec.case_control:
        yield Notice(
            id="case_control",
            text="In a case-control or used/available study, you chose how many of each to sample. "
            "Odds ratios (relative selection strengths) hold. The intercept only reflects that "
            "choice, so probabilities, calibration and the Brier score are withheld.",
        )
    if design.counts.note:
        yield Notice(id="rounded_proportions", text=design.counts.note)


def _quasi(dispersion: float) -> str:
    advice = (
        "A missing predictor or a random effect is often the better answer to extra variation."
        if dispersion > 1
        else "Below 1 it narrows the intervals, so the binomial model is the safer choice."
    )
    return (
        f"The dispersion is {number(dispersion)}. Quasi-binomial only rescales the standard "
        f"errors, by {number(dispersion**0.5)}, and leaves the estimates as they are. {advice}"
    )


def _headline(context: Context) -> Headline:
    fit, design = context.fit, context.fit.design
    sizes = {
        "successes": design.counts.successes.sum(),
        "trials": design.counts.trials.sum(),
        "rows": len(design.rows),
        "pooled_into": len(design.units.trials) * (design.pool and design.one_trial_rows),
    }
    quantity = "chance" if context.has_probabilities else "relative odds"
    return Headline(
        text=f"Modelling the {quantity} {design.counts.event}",
        detail=f"{tally(**sizes)}. {fit.family} model with a {fit.link.name} link, "
        f"fitted by {fit.method}.",
        event=design.counts.event,
        method=fit.method,
        **sizes,
    )
