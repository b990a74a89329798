"""Binomial models with random effects, by maximum likelihood."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitcore.arrays import Flags, Floats
from logitcore.errors import Refusal
from logitcore.fitting.binomial import finite_surface
from logitcore.fitting.fit import Surface
from logitcore.fitting.marginal.descent import Minimum
from logitcore.fitting.marginal.elimination import Factor
from logitcore.fitting.marginal.fit import SINGULAR, MarginalFit, best_minimum, fixed_part
from logitcore.fitting.marginal.laplace import Laplace
from logitcore.fitting.marginal.objective import Objective
from logitcore.fitting.marginal.quadrature import Quadrature
from logitcore.fitting.marginal.structure import Component, Structure, structure_of
from logitcore.fitting.separation import Survey
from logitcore.model.spec import EACH_ROW

# Each is tried until the next would change nothing that is printed.
POINTS = (7, 15, 31, 63, 127, 255)
STARTS = ((0.7, 0.0), (1.5, 0.5), (0.25, -0.25))  # the diagonal spreads, and the others


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedFit(MarginalFit):
    structure: Structure

    @property
    def finite_counts(self) -> Flags | slice:
        return self.finite

    def on_objective(self, successes: Floats) -> Floats:
        return self.pooled(successes)

    @cached_property
    def eta(self) -> Floats:
        """Including each pattern's estimated group effects."""
        found = self.objective.conditional_eta(self.minimum.parameters[None], self.minimum.modes)
        return self.with_infinite(found)[0]

    @cached_property
    def predictive_eta(self) -> Floats:
        modes = self.minimum.modes.copy()
        for component in self.structure.components:
            if component.groups.name == EACH_ROW:
                modes[:, self.laplace.plan.index[component.entries]] = 0
        return self.with_infinite(
            self.objective.conditional_eta(self.minimum.parameters[None], modes)
        )[0]

    @cached_property
    def laplace(self) -> Laplace:
        """Whatever the method, the group effects and their variances come from this."""
        if isinstance(self.objective, Laplace):
            return self.objective
        return _laplace(self.surface, self.structure, self.finite)

    def is_singular(self, component: Component) -> bool:
        own = self.structure.factor(self.spreads)[component.entries, component.entries]
        return np.linalg.svd(np.linalg.solve(component.whitening, own))[1][-1] < SINGULAR

    def simulate(self, random: np.random.Generator, count: int) -> Floats:
        fixed = self.with_infinite(self.objective.fixed_eta(self.minimum.parameters[None]))[0]
        return self._draw(fixed, self.spreads, random, count)

    def simulate_at(self, parameters: Floats, random: np.random.Generator, count: int) -> Floats:
        return self._draw(
            self.whole_objective.fixed_eta(parameters), parameters[self.rank :], random, count
        )

    def _draw(
        self, fixed: Floats, spreads: Floats, random: np.random.Generator, count: int
    ) -> Floats:
        """With new effects for every group."""
        loaded = self.structure.factor(spreads).T @ self.structure.columns
        eta = np.tile(fixed, (count, 1))
        for component in self.structure.components:
            for entry in loaded[component.entries]:
                eta += (
                    entry
                    * random.normal(size=(count, len(component.groups.levels)))[:, component.level]
                )
        units = self.design.units
        return (
            random.binomial(units.trials.astype(int), self.link.probability(eta)[:, units.pattern])
            * 1.0
        )

    def refit(self, successes: Floats) -> Floats:
        found = self._refit_units(successes)
        eta = self.with_infinite(self.objective.conditional_eta(found.parameters, found.modes))
        eta[~found.converged] = np.nan
        return eta[:, self.design.units.pattern]

    @cached_property
    def absorption(self) -> tuple[Floats, Factor, Floats]:
        """The weights and the curvature at the modes, and the group effects that come nearest to
        each fixed column, as (rank, effects)."""
        laplace, parameters = self.laplace, self.minimum.parameters
        weights, factor = laplace.at_modes(
            parameters, self.surface.successes, self.minimum.modes[0]
        )
        loaded = laplace.loaded(parameters)
        sides = (laplace.plan.gather(loaded * (weights * x)) for x in laplace.matrix.T)
        return weights, factor, np.array([factor.solve(side) for side in sides])

    def eta_variances(self) -> tuple[Floats, Floats]:
        laplace, (weights, factor, absorbed) = self.laplace, self.absorption
        loaded = laplace.loaded(self.minimum.parameters)
        # What is left of each fixed column once the group effects have absorbed what they can.
        left = laplace.matrix.T - [laplace.spread_out(loaded, effects) for effects in absorbed]
        fixed = np.einsum("in,in->n", left, np.linalg.solve(left * weights @ laplace.matrix, left))
        return fixed + np.einsum("ijn,in,jn->n", factor.inverse_by_row(), loaded, loaded), fixed


def _parts(surface: Surface) -> tuple[Floats, Floats, Floats]:
    likelihood = surface.likelihood
    return likelihood.matrix * surface.unit, surface.offset, likelihood.trials


def _laplace(surface: Surface, structure: Structure, patterns: Flags | slice) -> Laplace:
    columns, plan = structure.columns[:, patterns], structure.plan(patterns)
    return Laplace(*_parts(surface), surface.likelihood.link, columns, structure.loadings, plan)


def _objective(
    surface: Surface, structure: Structure, patterns: Flags | slice, points: int
) -> Objective:
    """No points means that the model is more than a single intercept."""
    if not points:
        return _laplace(surface, structure, patterns)
    group = np.unique(structure.components[0].level[patterns], return_inverse=True)[1]
    return Quadrature(*_parts(surface), surface.likelihood.link, group, points)


def fit_mixed(survey: Survey, asked_points: int) -> MixedFit:
    design, structure = survey.design, structure_of(survey.design)
    single = len(structure.columns) == 1 and design.groups[0].recipe.intercept
    if asked_points > 1 and not single:
        raise Refusal(
            "Quadrature works only for a single random intercept. Choose automatic or Laplace.",
            "model",
        )
    surface, start = finite_surface(survey)
    finite = slice(None) if surface is survey.surface else ~survey.separated
    points = (asked_points or POINTS[0]) if single else 0
    objective = _objective(surface, structure, finite, points)
    starts = [np.r_[start / surface.unit, structure.start(*spreads)] for spreads in STARTS]
    minimum = best_minimum(objective, starts, surface.successes)
    if isinstance(objective, Quadrature) and not asked_points:
        objective, minimum = _with_enough_points(objective, minimum, surface.successes)
        points = objective.points

    method = (
        f"adaptive Gauss–Hermite quadrature, {points} points"
        if points > 1
        else "Laplace approximation"
    )
    return MixedFit(
        design=design,
        whole=survey.surface,
        surface=surface,
        separated=survey.separated,
        **fixed_part(minimum, surface),
        family="Binomial mixed",
        method=f"maximum likelihood ({method})",
        objective=objective,
        whole_objective=objective
        if surface is survey.surface
        else _objective(survey.surface, structure, slice(None), points),
        minimum=minimum,
        structure=structure,
    )


def _with_enough_points(
    objective: Quadrature, minimum: Minimum, successes: Floats
) -> tuple[Quadrature, Minimum]:
    for points in POINTS[1:]:
        finer = replace(objective, points=points)
        deviance, [gradient], _ = finer.evaluate(
            minimum.parameters[None], successes[None], minimum.modes
        )
        if (
            abs(deviance[0] - minimum.deviance) < 1e-3
            and abs(minimum.metric @ gradient).max() < 5e-5
        ):
            break
        objective, minimum = finer, best_minimum(finer, [minimum.parameters], successes)
    return objective, minimum
