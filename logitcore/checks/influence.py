"""A few rows, or patterns, that decide a conclusion. Suspects are confirmed by refitting."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, comb, xlogy

from logitcore.arrays import Flags, Floats, Ints
from logitcore.checks.finding import Finding, Fix, Picture, among, not_applicable
from logitcore.checks.pictures import guide
from logitcore.checks.subject import Subject
from logitcore.checks.working import Working
from logitcore.document import Axis, Mark
from logitcore.errors import Refusal
from logitcore.fitting.estimators import fit_design
from logitcore.fitting.fit import Fit
from logitcore.methods.estimates import coefficient_weights, estimate, p_values, statistics
from logitcore.methods.influence import influence as measure_influence
from logitcore.model.spec import Spec
from logitcore.wording import number, p_equals, row_list

MAX_SUSPECTS = 3
UNITS_A_SUSPECT = 8
MAX_SHARE_OF_TRIALS = 0.2
SUSPECT_PULL = 0.5  # standard errors, by the one-step estimate
LARGE_SHIFT, HUGE_SHIFT = 1, 2  # standard errors
SIGNIFICANT, CLEARLY_NOT = 0.05, 0.2
OUTLYING_P = 0.01
MAX_WARY_UNITS = 300
MAX_POINTS = 300
STRONG_PULL = (
    "Some rows move the estimates by a standard error or more, as is common where a few rows hold "
    "much of the information. None was shown to be an outlier that decides a conclusion."
)
SEPARATES = " The other rows are separated, so both are logit estimates by Firth's method."


@dataclass(frozen=True)
class _Removal:
    """What becomes of the coefficient that matters most, without some rows."""

    rows: Ints
    name: str
    before: float
    after: float
    shift: float  # in standard errors
    p_before: float
    p_after: float
    p_outlying: float  # that some such set of rows would fit this badly by chance
    fall: float  # in the deviance
    separates: bool

    @property
    def overturns(self) -> bool:
        low, high = sorted((self.p_before, self.p_after))
        return low < SIGNIFICANT and (high > CLEARLY_NOT or self.before * self.after < 0)

    @property
    def gravity(self) -> int:
        """2 for a problem, and 1 for a caution."""
        crosses = (self.p_before < SIGNIFICANT) != (self.p_after < SIGNIFICANT)
        if self.shift < LARGE_SHIFT:
            return 0
        if self.p_outlying < OUTLYING_P:
            return 2 if crosses or self.overturns or self.shift > HUGE_SHIFT else 1
        return int(self.shift > (1.5 * LARGE_SHIFT if self.overturns else 1.5 * HUGE_SHIFT))


def influence(subject: Subject) -> Finding:
    fit, units = subject.fit, subject.fit.design.units
    measures = measure_influence(fit)
    pulls = np.sqrt(np.nan_to_num(measures.delta_beta))
    if len(pulls) < UNITS_A_SUSPECT or not pulls.any():
        noun = "covariate patterns" if units.pooled else "rows"
        return not_applicable(f"There are so few {noun} that the model needs every one.")
    pulls /= np.sqrt(1 if fit.dispersion else subject.working.scale_without(0, 0)[0])
    found = Finding(
        "ok",
        "The rows that pull hardest move no coefficient by as much as a standard error.",
        size=float(pulls.max()),
        extent=f"largest pull {number(pulls.max(), 2)} SE",
        picture=_picture(subject, pulls),
    )
    suspects = _suspects(subject, pulls, np.nan_to_num(abs(measures.standardised_pearson)))
    removals = list(_removals(subject, suspects))
    worst = max(removals, key=lambda r: (r.gravity, -r.p_outlying, r.shift), default=None)
    if not worst or not worst.gravity:
        strongest = max([pulls.max(), *(removal.shift for removal in removals)])
        return found if strongest < LARGE_SHIFT else replace(found, sentence=STRONG_PULL)
    spec, rows = subject.spec, row_list(worst.rows)
    first = np.unique(units.of_row[np.isin(fit.design.rows, worst.rows)], return_index=True)[1]
    view = spec.view.replace(without=tuple(worst.rows[first].tolist()))
    fix = Fix(f"Refit without {rows}, side by side", spec.replace(view=view))
    return replace(
        found,
        verdict="problem" if worst.gravity == 2 else "caution",
        sentence=f"Without {rows}, the coefficient of {worst.name} goes from "
        f"{number(worst.before)} ({p_equals(worst.p_before)}) to {number(worst.after)} "
        f"({p_equals(worst.p_after)}). Check for a recording error. If there is none, keep the "
        "data and report both fits." + SEPARATES * (worst.separates and not spec.groups),
        brief=f"the effect of {worst.name} depends on {rows}",
        size=worst.shift,
        extent=f"shift of {number(worst.shift, 2)} SE",
        p=worst.p_outlying,
        evidence=worst.fall,
        fixes=() if view == spec.view else (fix,),
    )


def _suspects(subject: Subject, pulls: Floats, surprises: Floats) -> Iterator[Ints]:
    """The strongest, the two strongest and so on, and the most surprising.

    One step understates a pull that holds the fit back from separation, so in a short table, or
    after a great surprise, single units are refitted whatever their pull.
    """
    strongest = np.argsort(-pulls, kind="stable")[
        : min(MAX_SUSPECTS, len(pulls) // UNITS_A_SUSPECT)
    ]
    oddest = np.array([surprises.argmax()])
    wary = len(pulls) <= MAX_WARY_UNITS or surprises[oddest[0]] ** 2 > len(pulls)
    for count in range(1, len(strongest) + 1):
        if pulls[strongest[count - 1]] >= SUSPECT_PULL or (wary and count == 1):
            yield strongest[:count]
    if wary and oddest[0] != strongest[0]:
        yield oddest


def with_and_without(fit: Fit, spec: Spec, dropped: Flags) -> tuple[Fit, Fit]:
    refit = fit_design(fit.design.without(dropped), spec)
    if refit.penalised == fit.penalised:
        return fit, refit
    firth = spec.replace(method="firth")  # or the change of method would pass for influence
    return fit_design(fit.design, firth), fit_design(refit.design, firth)


def _removals(subject: Subject, suspects: Iterable[Ints]) -> Iterator[_Removal]:
    fit, spec, units = subject.fit, subject.spec, subject.fit.design.units
    for chosen in suspects:
        if units.trials[chosen].sum() > MAX_SHARE_OF_TRIALS * units.trials.sum():
            continue
        dropped, fits = np.isin(units.of_row, chosen), None
        with suppress(Refusal):
            fits = with_and_without(fit, spec, dropped)
        if not spec.groups and (
            not fits or fits[1].has_infinite_estimates > fit.has_infinite_estimates
        ):
            with suppress(Refusal):  # only Firth's estimates stay finite enough to compare
                firth = spec.replace(method="firth", link="logit")
                fits = with_and_without(fit_design(fit.design, firth), firth, dropped)
        if fits:
            yield from _shifts(subject, *fits, fit.design.rows[dropped], len(chosen))


def _shifts(subject: Subject, fit: Fit, refit: Fit, rows: Ints, count: int) -> Iterator[_Removal]:
    recipe = fit.design.recipe
    fall = max(_lack_of_fit(fit) - _lack_of_fit(refit), 0)
    scale, _ = Working(refit, subject.spec.bootstrap.seed).scale_without(0, 0)
    sets = comb(len(fit.design.units.trials), count)
    p_outlying = among(chdtrc(count, fall / scale), sets)
    before, after = (estimate(f, coefficient_weights(fit), "wald", 0) for f in (fit, refit))
    p_before, p_after = (
        p_values(f, statistics(f, coefficient_weights(fit), "wald")) for f in (fit, refit)
    )
    errors = before.se * np.sqrt(1 if fit.dispersion else scale)
    shifts = abs(after.value - before.value) / np.where(errors > 0, errors, np.nan)
    for i, name in enumerate(subject.names.coefficients(recipe)):
        if np.isfinite(shifts[i]) and (i or not recipe.intercept or not recipe.terms):
            numbers = before.value[i], after.value[i], shifts[i], p_before[i], p_after[i]
            yield _Removal(
                rows,
                name,
                *numbers,
                p_outlying,
                fall,
                bool(refit.separated.any() > subject.fit.separated.any()),
            )


def _lack_of_fit(fit: Fit) -> float:
    """The deviance from a model that follows every unit."""
    units = fit.design.units
    shares = units.successes / units.trials
    best = xlogy(units.successes, shares) + xlogy(units.trials - units.successes, 1 - shares)
    return 2 * (best.sum() - fit.trial_log_likelihood)


def _picture(subject: Subject, pulls: Floats) -> Picture:
    design = subject.fit.design
    drawn = np.argsort(-pulls, kind="stable")[:MAX_POINTS]
    rows = design.rows[design.patterns.first[drawn] if design.units.pooled else drawn]
    mark = Mark(
        kind="points",
        name="Pull",
        x=rows,
        y=pulls[drawn],
        size=design.units.trials[drawn],
        labels=[f"Row {row}" for row in rows],
    )
    return Picture(
        "Each row's pull",
        Axis(label="Row"),
        Axis(label="Pull on the estimates (SEs)"),
        [guide(y=[LARGE_SHIFT]), mark],
        "Look for a few points far above the rest."
        + f" Drawn: the {MAX_POINTS} strongest." * (len(pulls) > MAX_POINTS),
    )
