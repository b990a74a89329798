"""Counts that vary more, or less, than the binomial allows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logitcore.checks.finding import (
    CAUTION_P,
    NO_SIMULATION,
    Finding,
    Fix,
    judge,
    not_applicable,
    simulated_p,
)
from logitcore.checks.pictures import null_picture
from logitcore.checks.subject import Subject
from logitcore.checks.working import summing
from logitcore.fitting.fit import Fit
from logitcore.model.spec import EACH_ROW, GroupTerm, Spec
from logitcore.wording import decimal, number, row_list

MATERIAL_EXCESS = 0.25  # standard errors are then a tenth too small
LOW_RATIO = 0.6
LONE_ROW_DF = 10  # with fewer, one row often holds half of the statistic


def dispersion(subject: Subject) -> Finding:
    fit, working = subject.fit, subject.working
    if fit.design.units.too_sparse:
        return not_applicable(
            "Each row is one trial, and too few rows share their predictors to be pooled. "
            "Single trials cannot show extra variation."
        )
    if not fit.can_simulate:
        return not_applicable(
            f"{NO_SIMULATION} It already scales its errors by a dispersion of {number(fit.scale)}."
        )
    if absorber := _absorber(subject):
        return Finding("ok", f"Any extra variation is allowed for by {absorber}.")
    if not working.shows_dispersion:
        return not_applicable("The model follows every observed share, which leaves no variation.")
    by_unit = summing(working.unit)
    shares = 1 / (by_unit @ working.weights + 1e-300)
    null = np.concatenate([shares @ (by_unit @ s) ** 2 for s in working.simulated]) / working.df
    ratio = working.pearson / working.df
    p, shown = simulated_p(ratio, null), decimal(ratio, 2)
    found = Finding(
        judge(p, ratio - 1, MATERIAL_EXCESS),
        f"The counts vary about as much as the model allows (dispersion {shown}; 1 is ideal).",
        brief=f"the counts vary {shown} times as much as they should (overdispersion)",
        size=ratio,
        extent=f"dispersion {shown}",
        p=p,
        picture=null_picture("Dispersion (Pearson χ² / df)", null, ratio, shown, whole=False),
    )
    worst = working.pearson_terms.argmax()
    lone = working.df > LONE_ROW_DF and working.pearson_terms[worst] > working.pearson / 2
    if found.flagged and lone and working.scale_without(working.pearson_terms[worst], 1)[0] == 1:
        rows = row_list(fit.design.rows[working.rows[working.unit == worst]])
        return replace(
            found,
            verdict="caution",
            sentence=f"The dispersion is {shown}, but only because the model finds the outcome in "
            f"{rows} very surprising. Check for a recording error.",
            brief=f"the outcome in {rows} is very surprising",
        )
    if found.flagged:
        return replace(
            found,
            sentence=f"The counts vary {shown} times as much as the model allows (overdispersion), "
            f"so its intervals should be about {number(ratio**0.5, 2)} times as wide, and its "
            "p-values are too small. The best cure is the predictor or group that explains why.",
            fixes=extra_variation_fixes(subject),
        )
    if ratio - 1 >= MATERIAL_EXCESS:
        return replace(
            found,
            sentence=f"The dispersion is {shown}, where 1 is ideal, but chance could explain that "
            "by the check-up's strict standard. The bootstrap on the Fit tab is a single, more "
            "sensitive test, and may disagree.",
            brief="",  # the sentence already owns to the doubt
        )
    if (low := float(np.mean(null <= ratio))) < CAUTION_P / 2 and ratio < LOW_RATIO:
        return replace(
            found,
            verdict="caution",
            sentence=f"The counts vary only {shown} times as much as chance alone would make them "
            "(underdispersion). The binomial fit is then merely conservative, and needs no change. "
            "Check that no rows were copied.",
            brief="the counts vary less than chance allows, so the fit is conservative",
            p=max(low, 1 / (len(null) + 1)),
        )
    if ratio < 1 - MATERIAL_EXCESS:
        sentence = f"The dispersion is {shown}, where 1 is ideal: there is no extra variation."
        return replace(found, sentence=sentence)
    return found


def _absorber(subject: Subject) -> str:
    """The part of the model, if any, that gives every unit its own chance."""
    design = subject.fit.design
    if subject.spec.method == "betabinomial":
        return "the beta-binomial"
    for groups in design.groups:
        if len(groups.levels) == len(design.units.trials):
            by_row = groups.name == EACH_ROW
            return (
                "the observation-level effect"
                if by_row
                else f"the groups of {subject.names.groups(groups)}"
            )
    return ""


def likelihoods_with_extra_variation(spec: Spec, fit: Fit) -> Iterator[Fix]:
    counts = fit.design.counts
    all_or_none = ((counts.successes == 0) | (counts.successes == counts.trials)).all()
    if all_or_none or spec.method == "betabinomial":
        return
    if all(group.name != EACH_ROW for group in spec.groups):
        groups = (*spec.groups, GroupTerm(factors=(EACH_ROW,)))
        changed = spec.replace(groups=groups, method="binomial", quadrature=min(spec.quadrature, 1))
        yield Fix("Add an observation-level effect", changed)
    if not spec.groups:
        yield Fix("Use the beta-binomial", spec.replace(method="betabinomial"))


def extra_variation_fixes(subject: Subject) -> tuple[Fix, ...]:
    """Quasi comes last, since it gives up the likelihood."""
    spec, fit = subject.spec, subject.fit
    fixes = list(likelihoods_with_extra_variation(spec, fit))
    if not spec.groups and spec.method != "betabinomial":
        quasi = spec.replace(method="quasi", pool=fit.design.one_trial_rows)
        fixes.append(Fix("Use quasi-binomial", quasi))
    return subject.tried(fixes)
