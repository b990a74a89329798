"""Residuals that are alike within the levels of a column that the model leaves out."""

from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest

import numpy as np
from scipy import sparse

from logitcore.arrays import Floats, Ints
from logitcore.checks.finding import (
    Finding,
    Fix,
    Picture,
    among,
    best_gain,
    judge,
    not_applicable,
    simulated_p,
)
from logitcore.checks.pictures import BARS, EXCESS, excess_mark, guide
from logitcore.checks.spare import (
    MIN_GROUPS,
    Spare,
    adding,
    restates_outcome,
    spare_columns,
    uniform_groups,
)
from logitcore.checks.subject import Subject
from logitcore.checks.working import Working, summing
from logitcore.document import Axis
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.methods.variances import covariance_of
from logitcore.model.editing import with_groups
from logitcore.model.spec import GroupTerm
from logitcore.wording import listed, number

SHORTLIST = 6  # the columns whose null distributions are simulated
PRIOR_PRECISION = 2  # of a group's effect; it keeps one lone event from passing for a cluster
MATERIAL_SPREAD = 0.25
MIN_SHARING_ROWS = 4
MAX_FIXED_LEVELS = 10
MAX_FIXES, MAX_DRAWN = 3, 60


@dataclass(frozen=True, eq=False)
class _Candidate:
    working: Working
    spare: Spare

    @cached_property
    def codes(self) -> Ints:
        """A row with a missing level is a group of its own."""
        assert self.spare.codes is not None
        missing = self.spare.codes < 0
        return np.where(missing, self.spare.count + missing.cumsum() - 1, self.spare.codes)

    @cached_property
    def weights(self) -> Floats:
        return np.bincount(self.codes, self.working.weights).astype(float)

    @cached_property
    def _summing(self) -> sparse.csc_array:
        return summing(self.codes)

    def parts(self, scores: Floats) -> Floats:
        """From (rows, batch): the squares of the groups' sums, and the sums of their squares.

        Their ratio grows with clustering, and not with variation that is the rows' own.
        """
        shares = 1 / (self.weights + PRIOR_PRECISION)
        return np.array([shares @ (self._summing @ scores) ** 2, shares[self.codes] @ scores**2])

    @cached_property
    def observed(self) -> Floats:
        scores = self.working.scores[:, None]
        if self.spare.numbers is not None:  # a steady trend in a number is a missing predictor
            values = self.spare.numbers - self.spare.numbers.mean()
            left = self.working.left_by(values[:, None])
            if (room := values @ left[:, 0]) > 1e-8 * (self.working.weights @ values**2):
                scores = scores - left * (values @ scores) / room
        return self.parts(scores)[:, 0] + 1e-300

    @property
    def promise(self) -> float:
        """Roughly in standard deviations."""
        between, within = self.observed
        return (between / within - 1) * np.sqrt(len(self.weights))

    @cached_property
    def null(self) -> Floats:
        return np.hstack([self.parts(scores) for scores in self.working.simulated]) + 1e-300

    @cached_property
    def p(self) -> float:
        return simulated_p(np.divide(*self.observed), np.divide(*self.null))

    @property
    def spread(self) -> float:
        """The standard deviation of the groups' effects, by moments."""
        between, within = self.observed
        extra = between - within * np.divide(*self.null).mean()
        weights = self.weights
        return float(np.sqrt(max(extra, 0) / (weights**2 / (weights + PRIOR_PRECISION)).sum()))


def clustering(subject: Subject) -> Finding:
    working, tried = subject.working, 0
    best: list[_Candidate] = []
    for spare in spare_columns(subject):
        if _could_group(subject, spare):
            candidate = _Candidate(working, spare)
            if candidate.promise < 1 or not restates_outcome(subject, spare):
                tried += 1
                best = nlargest(SHORTLIST, [*best, candidate], lambda c: c.promise)
    if not best:
        return not_applicable(
            "No other column could be tried. That needs five or more groups that share rows, few "
            "gaps, and a column that does not restate the outcome."
        )
    best.sort(key=lambda candidate: candidate.p)
    findings = [(_finding(subject, candidate, tried), candidate) for candidate in best[:MAX_FIXES]]
    findings.sort(
        key=lambda pair: (not pair[0].flagged, pair[0].verdict != "problem", -pair[0].evidence)
    )
    (first, candidate), *rest = findings
    others = [(found, other) for found, other in rest if found.flagged]
    also = f" Rows also cluster by {listed(other.spare.label for _, other in others)}."
    return replace(
        first,
        sentence=first.sentence + also * bool(others),
        fixes=first.fixes + tuple(fix for found, _ in others for fix in found.fixes),
        picture=_picture(subject, candidate),
    )


def _finding(subject: Subject, found: _Candidate, tried: int) -> Finding:
    name, p, spread = found.spare.label, among(found.p, tried), found.spread
    brief = f"rows with the same {name} are alike"
    if (verdict := judge(p, spread, MATERIAL_SPREAD)) == "ok":
        sentence = f"Residuals do not clearly cluster by any column ({tried:,} could be a group)."
        extent = f"SD {number(spread, 2)} among {name}"
        return Finding("ok", sentence, brief=brief, size=spread, extent=extent, p=p)
    if uniform_groups(subject, found.spare):
        return Finding(
            verdict,
            f"The outcome never varies within any of the {found.spare.count:,} groups of {name}, "
            "so each is one observation and the model's intervals are far too narrow. Keep one row "
            f"for each {name}, with a two-valued outcome. If {name} only describes the outcome, "
            "there is nothing to mend.",
            brief=f"rows with the same {name} always share their outcome, and should be one row",
            extent=f"{found.spare.count:,} groups of one outcome",
            p=p,
            evidence=np.inf,  # it inflates every other test
        )
    spec = subject.spec.replace(method="binomial", pool=False)
    if spec.groups:
        spec = spec.replace(quadrature=min(spec.quadrature, 1))
    grouped = with_groups(spec, [*spec.groups, GroupTerm(factors=(found.spare.name,))])
    fixes = subject.tried([Fix(f"Add {name} as a group{found.spare.caveat}", grouped)])
    # The estimate by moments falls short of a large spread, so a fitted one is better.
    how_much = f"{number(spread, 2)} or more"
    if fixes and isinstance(fit := fixes[0].fit, MixedFit):
        [own] = (c for c in fit.structure.components if c.groups.name == found.spare.name)
        spread = float(np.sqrt(covariance_of(fit, own)[0, 0]))
        how_much = number(spread, 2)
    evidence = best_gain(fixes, found.observed[0] - found.null[0].mean())
    if found.spare.count <= MAX_FIXED_LEVELS and found.spare.name not in spec.columns:
        fixes += subject.tried([adding(subject, found.spare, as_category=True)])
    return Finding(
        verdict,
        f"Rows with the same {name} are alike: its {found.spare.count:,} groups differ with a "
        f"standard deviation of {how_much} on the {subject.fit.link.scale} scale. The model treats "
        "them as independent, so its intervals may be too narrow.",
        brief=brief,
        size=spread,
        extent=f"SD {how_much} among {name}",
        p=p,
        evidence=evidence,
        fixes=fixes,
    )


def _could_group(subject: Subject, spare: Spare) -> bool:
    """It has groups enough, and is not one of the model's own categories under another name."""
    if spare.codes is None or spare.count < MIN_GROUPS:
        return False
    design, known = subject.fit.design, spare.codes >= 0
    if known.sum() - spare.count < max(MIN_SHARING_ROWS, known.sum() / 4):
        return False
    member = np.empty(spare.count, np.intp)
    member[spare.codes[known]] = subject.working.rows[known]
    rows, members = subject.working.rows[known], member[spare.codes[known]]
    own = {text: len(v.levels) for text, v in design.recipe.variables.items()}
    own |= {groups.key: len(groups.levels) for groups in design.groups}
    return not any(
        count == spare.count and (design.values[key][rows] == design.values[key][members]).all()
        for key, count in own.items()
    )


def _picture(subject: Subject, found: _Candidate) -> Picture:
    spare = found.spare
    assert spare.codes is not None
    drawn = np.isin(
        spare.codes, np.argsort(-found.weights[: spare.count], kind="stable")[:MAX_DRAWN]
    )
    mark = excess_mark(subject.working, spare.codes, spare.levels, drawn)
    in_order = [level for _, level in sorted(zip(mark.y, mark.x, strict=True))]
    reading = f"With no clustering, nearly every bar crosses the dashed line. {BARS}"
    if spare.count > MAX_DRAWN:
        reading += f" Drawn: the largest {MAX_DRAWN} of {spare.count:,} groups."
    axis = Axis(label=subject.spec.view.caption(spare.name), categories=in_order)
    return Picture(f"Residuals by {spare.label}", axis, EXCESS, [guide(y=[0]), mark], reading)
