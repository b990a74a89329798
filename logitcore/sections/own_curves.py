"""Each group's own curve, drawn behind the fitted one."""

from typing import Any

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.document import Mark
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.structure import Component
from logitcore.methods.estimates import estimate
from logitcore.methods.variances import group_effects
from logitcore.model.predictors import Point, Predictor
from logitcore.sections.context import Context
from logitcore.sections.grouping import slopes_at

MAX_OWN_CURVES = 100
OWN_CURVE_POINTS = 21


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
        self.groups = next(groups for groups in fit.design.groups if groups.name == name)
        # A plot within a site also has its site's effects.
        for component, effects in group_effects(fit).items():
            if set(component.groups.factors) <= set(self.groups.factors):
                modes = np.zeros((len(component.groups.levels), effects.modes.shape[1]))
                modes[effects.levels] = effects.modes
                self.parts.append((component, modes))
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
            eta += (own * slopes_at(self.context, component, points)).sum(axis=1)
        labels = [self.groups.levels[int(level)] for level in values[self.groups.key][first]]
        y = np.where(np.isnan(x), np.nan, fit.link.probability(eta))
        return [Mark(kind="strands", name="Own curve", x=x, y=y, labels=labels, **style)]
