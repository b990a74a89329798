"""What a check reports, and the one standard by which all checks judge."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from logitcore.arrays import Floats
from logitcore.document import Axis, Mark, Verdict
from logitcore.fitting.fit import Fit
from logitcore.model.spec import Spec

# Ten checks test something, so together they call a problem in at most 4% of correct models.
PROBLEM_P, CAUTION_P = 0.004, 0.02
# With enough rows everything is significant, so a misfit must also be this large, in log odds.
MATERIAL_MISFIT = 0.1
MIN_GAIN = 2  # in AIC, for a new term or link to be worth offering
NO_SIMULATION = "A quasi-binomial model cannot be simulated."


@dataclass(frozen=True)
class Fix:
    label: str
    spec: Spec
    gain: float | None = None  # the fall in AIC, where the new model was fitted to the same rows
    fit: Fit | None = None  # unless the model is too large to have been tried


@dataclass(frozen=True)
class Picture:
    title: str
    x: Axis
    y: Axis
    marks: list[Mark]
    reading: str
    legend: str = ""
    size_label: str = "Trials"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    sentence: str
    brief: str = ""  # the trouble in a clause, for the line at the top of the results
    size: float | None = None
    extent: str = ""  # the size, with its unit
    p: float | None = None  # allowing for everything that the check tried
    evidence: float = 0  # about how far AIC would fall if this were the only fault, and mended
    fixes: tuple[Fix, ...] = ()
    picture: Picture | None = None

    @property
    def flagged(self) -> bool:
        return self.verdict in ("caution", "problem")


def not_applicable(reason: str) -> Finding:
    return Finding("not_applicable", reason)


def judge(p: float, size: float, material: float) -> Verdict:
    """A problem is both beyond chance and large enough to matter."""
    if p < PROBLEM_P and size >= material:
        return "problem"
    return "caution" if p < CAUTION_P and size >= material / 2 else "ok"


def among(p: float, tried: float) -> float:
    """Bonferroni's p for the best of several tests."""
    return float(min(p * tried, 1))


def simulated_p(observed: float, null: Floats) -> float:
    """The chance of a positive statistic this large. Cube roots of such sums are nearly normal,
    which reaches further into the tail than the simulations do."""
    roots, count = np.cbrt(null), len(null)
    spread = max(roots.std(ddof=1), 1e-9) * np.sqrt(1 + 1 / count)
    smooth = stdtr(count - 1, (roots.mean() - np.cbrt(observed)) / spread)
    return float(max(smooth, np.mean(null >= observed)))


def best_gain(fixes: Iterable[Fix], forecast: float) -> float:
    return max((fix.gain for fix in fixes if fix.gain is not None), default=forecast)
