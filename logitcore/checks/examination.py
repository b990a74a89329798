"""The list of checks, and which of several findings is the likeliest cause of the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from logitcore.checks.autocorrelation import spatial, temporal
from logitcore.checks.clustering import clustering
from logitcore.checks.collinearity import collinearity
from logitcore.checks.dispersion import dispersion
from logitcore.checks.finding import CAUTION_P, Finding, not_applicable
from logitcore.checks.influence import influence
from logitcore.checks.interactions import interactions
from logitcore.checks.linearity import linearity
from logitcore.checks.link import link
from logitcore.checks.omitted import omitted
from logitcore.checks.residuals import residuals
from logitcore.checks.separation import events, groups_decide, separation
from logitcore.checks.subject import Subject
from logitcore.checks.suitability import suitability
from logitcore.checks.zeros import zeros
from logitcore.wording import p_equals


class Depth(IntEnum):
    """A fault can trip the checks that come after it, and seldom those before."""

    OUTCOME = 0
    ESTIMATES = 1
    STRUCTURE = 2  # these allow for extra variation, so it cannot be what tripped them
    VARIATION = 3
    SYMPTOM = 4
    PRECISION = 5

    @property
    def of_residuals(self) -> bool:
        return Depth.STRUCTURE <= self <= Depth.SYMPTOM


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[Subject], Finding]
    depth: Depth
    meaning: str


CHECKS = {
    "suitability": Check(
        "The right tool",
        suitability,
        Depth.OUTCOME,
        "Logistic regression is for successes out of separate trials, and not for measured shares.",
    ),
    "separation": Check(
        "Separation",
        separation,
        Depth.ESTIMATES,
        "Where a predictor gives the outcome without error, its ordinary estimate is infinite.",
    ),
    "events": Check(
        "Enough events",
        events,
        Depth.PRECISION,
        "It is the rarer outcome, and not the number of rows, that limits a model's size.",
    ),
    "dispersion": Check(
        "Dispersion",
        dispersion,
        Depth.VARIATION,
        "Trials in one row are often alike, which makes counts vary more than chance would.",
    ),
    "zeros": Check(
        "Excess zeros",
        zeros,
        Depth.VARIATION,
        "Rows that could never have had a success drag every estimate down.",
    ),
    "linearity": Check(
        "Bends",
        linearity,
        Depth.STRUCTURE,
        "A number's effect is taken to be a straight line on the scale of the link.",
    ),
    "link": Check(
        "Link and overall fit",
        link,
        Depth.STRUCTURE,
        "The link sets the shape of the curve that joins the predictors to the chance.",
    ),
    "interactions": Check(
        "Missing interactions",
        interactions,
        Depth.STRUCTURE,
        "Without an interaction, each predictor has one effect whatever the others are.",
    ),
    "omitted": Check(
        "Missing predictors",
        omitted,
        Depth.STRUCTURE,
        "Each other column of the table is tried as one more predictor.",
    ),
    "clustering": Check(
        "Missing groups",
        clustering,
        Depth.STRUCTURE,
        "Rows from the same site, nest or year are seldom independent.",
    ),
    "collinearity": Check(
        "Collinearity",
        collinearity,
        Depth.PRECISION,
        "Predictors that rise and fall together blur each other's effects.",
    ),
    "influence": Check(
        "Influential rows",
        influence,
        Depth.STRUCTURE,
        "The rows that pull hardest on the estimates are left out, to see what changes.",
    ),
    "residuals": Check(
        "Quantile residuals",
        residuals,
        Depth.SYMPTOM,
        "If the model is right, the real counts look like the ones that it simulates.",
    ),
    "spatial": Check(
        "Spatial autocorrelation",
        spatial,
        Depth.STRUCTURE,
        "Nearby places may be alike for reasons that the model lacks. Revisits are pooled.",
    ),
    "temporal": Check(
        "Temporal autocorrelation",
        temporal,
        Depth.STRUCTURE,
        "Nearby times may be alike for reasons that the model lacks.",
    ),
}
NO_RESIDUALS = "The model gives the outcome all but exactly, which leaves no residuals to check."
HINT_P = 0.05  # a reader takes a smaller p for a finding, so no sentence may deny it
MISSING_PARTS = ("omitted", "clustering", "interactions")


@dataclass(frozen=True)
class Examination:
    findings: dict[str, Finding]  # by check

    @property
    def flagged(self) -> list[str]:
        """Problems, then cautions; within each, the likeliest cause first."""

        def order(check: str) -> tuple[bool, Depth, float]:
            found = self.findings[check]
            return found.verdict != "problem", CHECKS[check].depth, -found.evidence

        return sorted((check for check, found in self.findings.items() if found.flagged), key=order)

    def may_follow(self, check: str) -> bool:
        """Whether the leading fault could be all that tripped this check."""
        leader, depth = self.flagged[0], CHECKS[check].depth
        reaches = depth.of_residuals and CHECKS[leader].depth <= depth
        return check != leader and self.findings[leader].verdict == "problem" and reaches


def examine(subject: Subject) -> Examination:
    exact = subject.fit.separated.all() or groups_decide(subject.fit)
    findings = {
        check: not_applicable(NO_RESIDUALS)
        if exact and entry.depth.of_residuals
        else entry.run(subject)
        for check, entry in CHECKS.items()
    }
    # What explains extra variation is a better fix than what only allows for it.
    missing = [check for check in Examination(findings).flagged if check in MISSING_PARTS]
    explanations = tuple(fix for check in missing for fix in findings[check].fixes)
    for check in ("dispersion", "zeros"):
        if findings[check].flagged and findings[check].fixes:
            findings[check] = replace(findings[check], fixes=explanations + findings[check].fixes)
    return Examination({check: _owning_hints(found) for check, found in findings.items()})


def _owning_hints(found: Finding) -> Finding:
    if found.verdict != "ok" or not found.brief or found.p is None or found.p >= HINT_P:
        return found
    why = (
        "The departure is too small to matter."
        if found.p < CAUTION_P
        else f"Among so many checks chance could explain that, so a caution needs p < {CAUTION_P}."
    )
    hint = f"There is a hint that {found.brief} ({found.extent}; {p_equals(found.p)})."
    return replace(found, sentence=f"{hint} {why}")
