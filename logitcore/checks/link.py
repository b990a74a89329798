"""The wrong link, or a misfit along the fitted values that no other link mends."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.finding import CAUTION_P, Finding, Fix, not_applicable
from logitcore.checks.misfit import how_far, judged
from logitcore.checks.pictures import residual_picture
from logitcore.checks.subject import Subject
from logitcore.checks.working import ScoreTest
from logitcore.fitting.links import LINKS, Link

EXTREME_CHANCE = 0.002  # beyond this, a lone surprise would decide the test


def link(subject: Subject) -> Finding:
    fit, working = subject.fit, subject.working
    # Without the group effects, which echo the very outcomes that are to be tested.
    fixed = fit.link.probability(fit.surface.likelihood.eta(fit.position))[working.pattern]
    known = _tests(subject, fixed)
    if known and fit.design.groups:
        known |= _confirmed(subject, known)
    if not known:
        return not_applicable(
            "The predictors are free to match the data whatever the link. "
            "For the overall fit, see Dispersion and the Fit tab."
        )
    best = min(known.values(), key=lambda test: test.p)
    found = judged(subject, best, len(known), _fixes(subject, known))
    label = "fitted share" + " in a typical group" * bool(fit.design.groups)
    reading = "With the right link, the points follow the dashed line from end to end."
    found = replace(
        found,
        brief="the model does not follow the data from low to high chances",
        picture=residual_picture(working, label, fixed, (), reading),
    )
    name = fit.link.name
    if not found.flagged:
        sentence = f"There is no clear sign that the {name} link misses low or high chances."
        return replace(found, sentence=sentence)
    if not found.fixes:
        return replace(
            found,
            sentence="The model misses the data in a pattern that runs from low to high chances, "
            f"and no other link is on offer that mends it. {how_far(found)} "
            "Look for a bend or an interaction.",
            evidence=best.gain / 2,
        )
    better = found.fixes[0].spec.link
    cost = " Another link gives no odds ratios." if name == "logit" else ""
    return replace(
        found,
        sentence=f"The chances do not rise in the S shape of the {name} link, and the {better} "
        f"follows them better. {how_far(found)}{cost}",
        brief=f"the {name} link has the wrong shape",
    )


def _tests(subject: Subject, chances: Floats) -> dict[str, ScoreTest]:
    lowest = min(EXTREME_CHANCE, max(float(np.median(chances)) / 20, 1e-12))
    chances = chances.clip(lowest, 1 - EXTREME_CHANCE)
    tests = {
        name: subject.working.test(_towards(subject, other, chances))
        for name, other in LINKS.items()
        if other is not subject.fit.link
    }
    return {name: test for name, test in tests.items() if test}


def _confirmed(subject: Subject, known: dict[str, ScoreTest]) -> dict[str, ScoreTest]:
    """With the group effects the tests see far more, but are biased, so a refit has the last word.

    Its gain is at most that of the best link between the two, which is chi-squared with 1 df.
    """
    hints = _tests(subject, subject.working.chances[0])
    hints = {name: test for name, test in hints.items() if name in known and test.p < CAUTION_P}
    found: dict[str, ScoreTest] = {}
    for fix in subject.passing(_fixes(subject, hints)):
        name, gain = fix.spec.link, max(fix.gain or 0, 0)
        if (p := subject.working.p_of(gain, 1)) < known[name].p:
            found[name] = replace(hints[name], statistic=gain, p=p)
    return found


def _towards(subject: Subject, other: Link, chances: Floats) -> Floats:
    """The change to the linear predictor, as (rows, 1), that the other link would make."""
    own, trials = subject.fit.link, subject.working.trials
    eta, theirs = own.quantile(chances), other.quantile(chances)
    stretch = other.slope(theirs) / own.slope(eta)
    roots = np.sqrt(trials * other.information(theirs))
    line = np.column_stack([np.ones(len(eta)), eta])
    nearest = line @ np.linalg.lstsq(line * roots[:, None], theirs * roots)[0]
    gaps = nearest - theirs
    return np.where(abs(gaps) > 1e-9, gaps * stretch, 0)[:, None]


def _fixes(subject: Subject, tests: dict[str, ScoreTest]) -> Iterator[Fix]:
    spec = subject.spec
    if not (spec.case_control or subject.fit.penalised):
        for name in sorted(tests, key=lambda name: tests[name].p):
            if tests[name].direction > 0:
                yield Fix(f"Use the {name} link", spec.replace(link=name))
