"""What other sections say and do differently when the model has groups."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.document import Mark, Notice, Sentence, Setting
from logitcore.fitting.marginal.fit import HUGE_SPREAD
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.structure import Component
from logitcore.methods.estimates import estimate
from logitcore.methods.variances import averaged_probability, covariance_of, group_effects
from logitcore.model.predictors import Point, Predictor
from logitcore.model.spec import EACH_ROW
from logitcore.sections.context import Context
from logitcore.wording import listed, number

FEW_GROUPS = 5
MAX_OWN_CURVES = 100
OWN_CURVE_POINTS = 21


def components(fit: MixedFit) -> list[Component]:
    """In the formula's order."""
    return sorted(fit.structure.components, key=lambda c: fit.design.groups.index(c.groups))


def cautions(context: Context) -> Iterator[Notice]:
    fit = context.fit
    if not isinstance(fit, MixedFit):
        return
    if singular := {c.groups.label: None for c in components(fit) if fit.is_singular(c)}:
        yield Notice(
            id="singular",
            level="caution",
            text=f"Singular fit: for {listed(singular)}, a variance is estimated as zero or a "
            "correlation as ±1. The data show no such variation beyond chance. The fixed effects "
            "are still valid; a simpler random part would give the same ones.",
        )
    if huge := {
        c.groups.label: None
        for c in components(fit)
        if abs(fit.spreads[c.spreads]).max() > HUGE_SPREAD
    }:
        yield Notice(
            id="huge_variance",
            level="caution",
            text=f"Do not report these estimates. The variation in {listed(huge)} is so large that "
            "the groups alone nearly decide the outcome, and the likelihood cannot be computed "
            "reliably. Remove random slopes or groups, down to a single random intercept.",
        )
    if few := {
        f"{g.label} has {len(g.levels)}": None
        for g in fit.design.groups
        if len(g.levels) < FEW_GROUPS
    }:
        yield Notice(
            id="few_groups",
            level="caution",
            text=f"Few groups: {listed(few)}. With under {FEW_GROUPS}, the variation between them "
            "is poorly estimated and intervals can be too narrow. Consider an ordinary predictor.",
        )


def spread_sentences(context: Context) -> Iterator[Sentence]:
    fit = context.fit
    if not isinstance(fit, MixedFit):
        return
    for component in components(fit):
        groups, sds = component.groups, np.sqrt(np.diag(covariance_of(fit, component)))
        among = f"{len(groups.levels):,} " + (
            "rows" if groups.name == EACH_ROW else f"groups of {groups.name}"
        )
        for position, (name, sd) in enumerate(zip(groups.recipe.names, sds, strict=True)):
            what = (
                "the intercept" if position < groups.recipe.intercept else f"the effect of {name}"
            )
            yield Sentence(
                before=f"Among the {among}, {what} has a standard deviation of ",
                stressed=number(sd, 2),
                after=f" on the {fit.link.scale} scale.",
            )


def _slopes_at(context: Context, component: Component, points: list[Point]) -> Floats:
    return component.groups.recipe.matrix(context.space.values(points), len(points))


def probability_at(context: Context, points: list[Point]) -> Callable[[Floats], Floats]:
    """From the linear predictor at these points to the probability that the user asked for."""
    fit = context.fit
    if not isinstance(fit, MixedFit) or not context.spec.view.averaged:
        return fit.link.probability
    variances = np.zeros(len(points))
    for component in fit.structure.components:
        slopes = _slopes_at(context, component, points)
        variances += np.einsum("ni,ij,nj->n", slopes, covariance_of(fit, component), slopes)
    return partial(averaged_probability, fit.link, sds=np.sqrt(variances))


def typical_note(context: Context) -> list[str]:
    return ["For a typical group, whose effects are zero."] * bool(context.spec.groups)


def whose_note(context: Context) -> list[str]:
    if context.spec.groups and context.spec.view.averaged:
        return ["Averaged over groups, taking the variation between them as known."]
    return typical_note(context)


def whose_label(context: Context) -> str:
    if not context.spec.groups:
        return ""
    return " (mean of groups)" if context.spec.view.averaged else " (typical group)"


def whose_settings(context: Context, own_curves: bool = False) -> list[Setting]:
    if not context.spec.groups:
        return []
    view = context.spec.view
    options = {"false": "a typical group", "true": "the mean over groups"}
    settings = [
        Setting(
            field="view.averaged", label="For", value=str(view.averaged).lower(), options=options
        )
    ]
    names = {group.name: group.name for group in context.spec.groups if group.name != EACH_ROW}
    if own_curves and names:
        settings.append(
            Setting(
                field="view.own_curves",
                label="Own curves",
                value=view.own_curves,
                options={"": "none"} | names,
            )
        )
    return settings


class OwnCurves:
    """Each group's curve, over the range that it observed in one combination of categories."""

    def __init__(self, context: Context) -> None:
        self.context, self.notes = context, []
        fit, name = context.fit, context.spec.view.own_curves
        self.parts: list[tuple[Component, Floats]] = []
        if not isinstance(fit, MixedFit) or all(
            groups.name != name for groups in fit.design.groups
        ):
            return
        # A plot within a site also has its site's effects.
        for component, effects in group_effects(fit).items():
            if set(component.groups.name.split(":")) <= set(name.split(":")):
                modes = np.zeros((len(component.groups.levels), effects.modes.shape[1]))
                modes[effects.levels] = effects.modes
                self.parts.append((component, modes))
        self.groups = next(groups for groups in fit.design.groups if groups.name == name)
        some = f"the first {MAX_OWN_CURVES}" if len(self.groups.levels) > MAX_OWN_CURVES else "the"
        self.notes = [f"Thin lines are {some} groups of {name}."]

    def marks(self, axis: Predictor, rows: Ints, place: Point, style: dict[str, Any]) -> list[Mark]:
        if not self.parts:
            return []
        fit, values = self.context.fit, self.context.fit.design.values
        owner = values[self.groups.key][rows]
        members = [rows[owner == level] for level in np.unique(owner[owner < MAX_OWN_CURVES])]
        if not members:
            return []
        spans = (
            np.linspace(axis.values[m].min(), axis.values[m].max(), OWN_CURVE_POINTS)
            for m in members
        )
        x = np.concatenate([np.append(span, np.nan) for span in spans])  # a gap ends each curve
        first = np.repeat([m[0] for m in members], OWN_CURVE_POINTS + 1)
        points = [place | {axis.name: value} for value in x]
        eta = estimate(fit, self.context.space.matrix(points), "wald", 0).value
        for component, modes in self.parts:
            own = modes[values[component.groups.key][first].astype(np.intp)]
            eta += (own * _slopes_at(self.context, component, points)).sum(axis=1)
        labels = [self.groups.levels[int(level)] for level in values[self.groups.key][first]]
        y = np.where(np.isnan(x), np.nan, fit.link.probability(eta))
        return [Mark(kind="strands", name="Own curve", x=x, y=y, labels=labels, **style)]
