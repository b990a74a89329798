"""Judging a score test for something that is missing from the fitted curve."""

from collections.abc import Iterable

import numpy as np

from logitcore.checks.finding import MATERIAL_MISFIT, Finding, Fix, among, best_gain, judge
from logitcore.checks.subject import Subject
from logitcore.checks.working import ScoreTest
from logitcore.wording import number

LARGEST_MISFIT = 5.0


def judged(subject: Subject, test: ScoreTest, tried: int, fixes: Iterable[Fix]) -> Finding:
    """A finding that still needs its words. `fixes` are only looked at if it is flagged."""
    p, misfit = among(test.p, tried), min(test.misfit, LARGEST_MISFIT)
    verdict = judge(p, misfit, MATERIAL_MISFIT)
    passed = () if verdict == "ok" else subject.tried(fixes)
    return Finding(
        verdict,
        sentence="",
        size=misfit,
        extent=f"odds off by {number(np.exp(misfit))}×",
        p=p,
        evidence=best_gain(passed, test.gain),
        fixes=tuple(sorted(passed, key=lambda fix: -(fix.gain or 0))),
    )


def how_far(finding: Finding) -> str:
    return f"The fitted odds are typically off by a factor of {number(np.exp(finding.size or 0))}."
