"""Judging a score test for something that is missing from the fitted curve."""

from collections.abc import Iterable, Iterator

import numpy as np

from logitcore.checks.finding import (
    MATERIAL_MISFIT,
    MIN_GAIN,
    Finding,
    Fix,
    among,
    best_gain,
    judge,
)
from logitcore.checks.subject import Subject
from logitcore.checks.working import ScoreTest
from logitcore.wording import number

LARGEST_MISFIT = 5.0


def judged(subject: Subject, test: ScoreTest, tried: int, fixes: Iterable[Fix]) -> Finding:
    """A finding that still needs its words. `fixes` are only looked at if it is flagged."""
    p, misfit = among(test.p, tried), min(test.misfit, LARGEST_MISFIT)
    passed = () if judge(p, misfit, MATERIAL_MISFIT) == "ok" else subject.tried(fixes)
    # One very surprising row can inflate a score test, and not a likelihood ratio.
    p = max(p, among(min(_ratio_tests(subject, passed), default=0), tried))
    verdict = judge(p, misfit, MATERIAL_MISFIT)
    useful = (fix for fix in passed if fix.gain is None or fix.gain > MIN_GAIN)
    return Finding(
        verdict,
        sentence="",
        size=misfit,
        extent=f"odds off by {number(np.exp(misfit))}×",
        p=p,
        evidence=best_gain(passed, test.gain),
        fixes=() if verdict == "ok" else tuple(sorted(useful, key=lambda fix: -(fix.gain or 0))),
    )


def _ratio_tests(subject: Subject, fixes: Iterable[Fix]) -> Iterator[float]:
    """The p of each fix that changes the terms. A log in place of a line counts as 1 df."""
    for fix in fixes:
        if fix.fit and fix.gain is not None and fix.spec.terms != subject.spec.terms:
            added = fix.fit.parameter_count - subject.fit.parameter_count
            yield subject.working.p_of(max(fix.gain + 2 * added, 0), max(added, 1))


def how_far(finding: Finding) -> str:
    return f"The fitted odds are typically off by a factor of {number(np.exp(finding.size or 0))}."
