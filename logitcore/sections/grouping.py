"""What other sections say and do differently when the model has groups."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Axis, Notice, Sentence, Setting
from logitcore.fitting.marginal.betabinomial import BetaBinomialFit
from logitcore.fitting.marginal.fit import HUGE_SPREAD, SINGULAR
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.structure import Component
from logitcore.methods.variances import averaged_probability, covariance_of
from logitcore.model.predictors import Point
from logitcore.model.spec import EACH_ROW
from logitcore.sections.context import Context
from logitcore.wording import listed, number

FEW_GROUPS = 5


def components(fit: MixedFit) -> list[Component]:
    """In the formula's order."""
    return sorted(fit.structure.components, key=lambda c: fit.design.groups.index(c.groups))


def cautions(context: Context) -> Iterator[Notice]:
    fit = context.fit
    if isinstance(fit, BetaBinomialFit) and abs(fit.spreads[0]) < SINGULAR:
        text = "The counts vary no more than a binomial's, so this is the plain binomial fit."
        yield Notice(id="singular", text=text)
    if not isinstance(fit, MixedFit):
        return
    if singular := [_singularity(fit, c) for c in components(fit) if fit.is_singular(c)]:
        yield Notice(
            id="singular",
            level="caution",
            text=f"Singular fit: {listed(singular)}. The data cannot support a random part this "
            "rich. The fixed effects are still the maximum-likelihood estimates.",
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
            "reliably. Use a single random intercept with automatic quadrature, or no groups.",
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


def _singularity(fit: MixedFit, component: Component) -> str:
    label = component.groups.label
    if np.diag(covariance_of(fit, component)).all():
        return f"the effects of {label} are perfectly correlated"
    return f"a variance among {label} is estimated as zero"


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


def slopes_at(context: Context, component: Component, points: list[Point]) -> Floats:
    return component.groups.recipe.matrix(context.space.values(points), len(points))


def probability_at(context: Context, points: list[Point]) -> Callable[[Floats], Floats]:
    """From the linear predictor at these points to the probability that the user asked for."""
    fit = context.fit
    if not isinstance(fit, MixedFit) or not context.spec.view.averaged:
        return fit.link.probability
    variances = np.zeros(len(points))
    for component in fit.structure.components:
        slopes = slopes_at(context, component, points)
        variances += np.einsum("ni,ij,nj->n", slopes, covariance_of(fit, component), slopes)
    return partial(averaged_probability, fit.link, sds=np.sqrt(variances))


def typical_note(context: Context) -> list[str]:
    return ["For a typical group, whose effects are zero."] * bool(context.spec.groups)


def whose_note(context: Context) -> list[str]:
    if context.spec.groups and context.spec.view.averaged:
        return ["Averaged over groups, taking the variation between them as known."]
    return typical_note(context)


def probability_axis(context: Context) -> Axis:
    label = f"Probability of {context.fit.design.counts.axis}"
    if context.spec.groups:
        label += " (mean of groups)" if context.spec.view.averaged else " (typical group)"
    return Axis(label=label, scale="probability")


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
