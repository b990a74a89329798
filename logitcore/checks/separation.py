"""Separation, and too few events for the parameters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from logitcore.checks.degeneracy import describe_separation, separating_terms
from logitcore.checks.finding import Finding, Fix, Picture, not_applicable
from logitcore.checks.pictures import bar_picture
from logitcore.checks.subject import Subject
from logitcore.document import Axis, Mark, Verdict
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.fit import HUGE_SPREAD
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.model.editing import columns_of, remove_predictor, with_groups
from logitcore.model.formula import write_group
from logitcore.model.predictors import Predictor
from logitcore.model.recodes import LEFT_OUT, merged_name
from logitcore.wording import counted, number

MAX_LEVELS_OFFERED = 3
FEW_EVENTS, TOO_FEW_EVENTS = 10, 3  # for each coefficient
SPARSE_LEVEL = 3  # of its rarer outcome
MAX_POINTS = 300


def separation(subject: Subject) -> Finding:
    fit = subject.fit
    rows = int(np.count_nonzero(fit.separated[fit.design.patterns.group]))
    found = Finding(
        "ok",
        "No predictor gives the outcome without error, so every estimate is finite.",
        size=rows,
        extent=f"{counted(rows, 'row')} separated",
        picture=_overlap_picture(subject),
    )
    if not rows and groups_decide(fit):
        spec = subject.spec
        return replace(
            found,
            verdict="problem",
            sentence="The groups alone nearly decide the outcome, so the variation between them "
            "runs away and no estimate can be trusted.",
            brief="the groups alone nearly decide the outcome",
            extent="",
            fixes=subject.tried(
                Fix(
                    f"Remove {write_group(group)}",
                    with_groups(spec, (g for g in spec.groups if g != group)),
                )
                for group in spec.groups
            ),
        )
    if not rows:
        return found
    chosen = subject.spec.method == "firth"
    return replace(
        found,
        verdict="caution" if chosen else "problem",
        sentence=describe_separation(fit, subject.spec.view),
        brief="the data are separated" + ", and Firth's method is in use" * fit.penalised,
        fixes=subject.tried([*_firth(subject), *separation_fixes(subject)]),
    )


def groups_decide(fit: Fit) -> bool:
    return isinstance(fit, MixedFit) and bool(abs(fit.spreads).max() > HUGE_SPREAD)


def events(subject: Subject) -> Finding:
    fit, counts = subject.fit, subject.fit.design.counts
    successes = float(counts.successes.sum())
    totals = {"Successes": successes, "Failures": float(counts.trials.sum()) - successes}
    if not (slopes := fit.rank - fit.design.recipe.intercept):
        return not_applicable("The model has no predictors.")
    rarer = min(totals, key=lambda name: totals[name])
    each = totals[rarer] / slopes
    verdict: Verdict = "problem" if each < TOO_FEW_EVENTS else "caution"
    # Rounding must not carry it up to the number that it falls short of.
    shown = number(each if each >= FEW_EVENTS else min(each, FEW_EVENTS - 0.1), 2)
    sentence = (
        f"The rarer outcome occurs {counted(totals[rarer], 'time')}, which is {shown} "
        f"for each coefficient"
    )
    found = Finding(
        "ok",
        f"{sentence}: enough to estimate them.",
        size=each,
        extent=f"{shown} per coefficient",
        picture=bar_picture(
            "Outcomes counted",
            totals,
            [FEW_EVENTS * slopes],
            f"The line marks {FEW_EVENTS} for each coefficient, the intercept aside.",
        ),
    )
    if each >= FEW_EVENTS:
        return found
    if subject.spec.method == "firth":
        verdict, advice = "caution", "Firth's method removes most of the bias, but not the doubt."
    else:
        advice = f"With under {FEW_EVENTS}, effects tend to be exaggerated."
    return replace(
        found,
        verdict=verdict,
        sentence=f"{sentence}. {advice} Use as few predictors as your question allows.",
        brief=f"there are few {rarer.lower()} for a model of this size",
        fixes=subject.tried([*_firth(subject), *_level_fixes(subject, SPARSE_LEVEL, drop=False)]),
    )


def _firth(subject: Subject) -> Iterator[Fix]:
    spec = subject.spec
    if spec.method != "firth" and not spec.groups:
        label = "Use Firth's method" + " with the logit link" * (spec.link != "logit")
        if subject.fit.penalised:  # it has already stepped in
            label = "Keep Firth's estimates"
        yield Fix(label, spec.replace(method="firth", link="logit"))


def separation_fixes(subject: Subject) -> Iterator[Fix]:
    """Merge or drop each level with one outcome only, or remove a predictor behind it."""
    spec, terms = subject.spec, separating_terms(subject.fit)
    yield from _level_fixes(subject, 1, drop=True)
    behind = [c for c in spec.predictor_columns if any(c in columns_of(term) for term in terms)]
    for name in behind[: 2 * MAX_LEVELS_OFFERED]:
        yield Fix(f"Remove {subject.names.column(name)}", remove_predictor(spec, name))


def _level_fixes(subject: Subject, enough: int, drop: bool) -> Iterator[Fix]:
    """For levels with less than `enough` of either outcome. Each joins the most alike."""
    for category in subject.space.categories:
        successes, trials = category.totals(subject.fit.design.counts.successes)
        sparse = np.minimum(successes, trials - successes) < enough
        # A column that is also used as a number needs its levels to stay numbers.
        plain = category.name in subject.spec.predictor_columns and len(category.variables) == 1
        if plain and len(trials) > 2 and not sparse.all():
            shares = successes / trials
            for code in np.flatnonzero(sparse)[:MAX_LEVELS_OFFERED]:
                nearest = np.argmin(np.where(sparse, np.inf, abs(shares - shares[code])))
                yield from _recodings(subject, category, int(code), int(nearest))[: 1 + drop]


def _recodings(subject: Subject, category: Predictor, code: int, nearest: int) -> list[Fix]:
    spec, name = subject.spec, category.name
    so_far = spec.recodes.get(name, {})
    own = [
        level
        for level in subject.fit.design.table.columns[name].categories.levels
        if so_far.get(level) != LEFT_OUT
    ]
    # A level here may already be several of the file's, which go by the one that the others joined.
    members, joining = (
        [level for level in own if merged_name(so_far, level) == category.levels[c]]
        for c in (code, nearest)
    )
    target = so_far.get(joining[0], joining[0])
    shown = category.levels[code]
    choices = {
        f"Merge {shown} with {category.levels[nearest]}": target,
        f"Drop the rows of {shown}": LEFT_OUT,
    }
    return [
        Fix(
            label,
            spec.replace(recodes=spec.recodes | {name: so_far | dict.fromkeys(members, into)}),
        )
        for label, into in choices.items()
    ]


def _overlap_picture(subject: Subject) -> Picture:
    fit, counts = subject.fit, subject.fit.design.by_pattern
    fitted, marks = fit.link.probability(fit.eta), []
    for position, name in enumerate(("Overlapping", "Separated")):
        own = np.flatnonzero(fit.separated == position)
        own = own[:: len(own) // MAX_POINTS + 1]
        if len(own):
            shares, sizes = counts.successes[own] / counts.trials[own], counts.trials[own]
            style: dict[str, Any] = {"colour": position, "shape": position, "size": sizes}
            marks.append(Mark(kind="points", name=name, x=fitted[own], y=shares, **style))
    return Picture(
        "Observed against fitted",
        Axis(label="Fitted share"),
        Axis(label="Observed share", scale="probability"),
        marks,
        "Successes and failures should overlap from left to right."
        + " Separated rows are in the second colour." * bool(fit.separated.any()),
    )
