"""The linear predictor of rows that the fit has not seen, with its standard error."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.methods.estimates import in_basis, standard_errors
from logitcore.methods.variances import averaged_probability, covariance_of
from logitcore.model.recipe import Values
from logitcore.model.spec import EACH_ROW

BLOCK_ROWS = 5_000  # averaged at a time, each over many points


class _Effects(NamedTuple):
    loaded: Floats  # (entries, rows) what each standardised effect adds; zero for unknown groups
    places: Ints  # (entries, rows) of those effects among the modes
    unknown_sds: Floats  # (rows,) of all that the unknown groups may add


@dataclass(frozen=True, eq=False)
class Prediction:
    """A row gets its own groups' effects where `values` name groups that the fit knows.

    An unknown group is -1.
    """

    fit: Fit
    values: Values
    rows: int

    @cached_property
    def _fixed(self) -> tuple[Floats, Floats]:
        return in_basis(self.fit, self.fit.design.recipe.matrix(self.values, self.rows))

    @cached_property
    def _effects(self) -> _Effects:
        fit = self.fit
        assert isinstance(fit, MixedFit)
        columns = np.zeros((len(fit.structure.columns), self.rows))
        index, variances = np.zeros(columns.shape, np.intp), np.zeros(self.rows)
        for component in fit.structure.components:
            groups, own = component.groups, component.entries
            slopes = groups.recipe.matrix(self.values, self.rows)
            places = np.full((slopes.shape[1], len(groups.levels) + 1), -1)  # the last is for -1
            if groups.name != EACH_ROW:
                places[:, component.level[fit.finite]] = fit.laplace.plan.index[own]
            index[own] = places[:, self.values[groups.key].astype(np.intp)]
            known = index[own.start] >= 0
            columns[own] = slopes.T * known
            covariance = covariance_of(fit, component)
            variances += ~known * np.einsum("ni,ij,nj->n", slopes, covariance, slopes)
        return _Effects(fit.structure.factor(fit.spreads).T @ columns, index, np.sqrt(variances))

    @cached_property
    def eta(self) -> Floats:
        """NaN where it is not estimable, or not finite."""
        fit, (combinations, shift) = self.fit, self._fixed
        eta = combinations @ fit.position + shift
        return eta + self._added(fit.minimum.modes[0]) if isinstance(fit, MixedFit) else eta

    def _added(self, effects: Floats) -> Floats:
        return np.einsum("in,in->n", self._effects.loaded, effects[self._effects.places])

    @cached_property
    def se(self) -> Floats:
        """With groups, from the joint covariance of the fixed effects and the groups' own."""
        fit, combinations = self.fit, self._fixed[0]
        if not isinstance(fit, MixedFit):
            return standard_errors(fit, combinations)
        _, curvature, absorbed = fit.absorption
        given_up = np.array([self._added(effects) for effects in absorbed]).T / fit.surface.unit
        variances = standard_errors(fit, combinations - given_up) ** 2
        loaded, index, _ = self._effects
        for weights, places in zip(loaded, index, strict=True):
            for place in np.unique(places[places >= 0]):
                column = curvature.solve((np.arange(fit.laplace.plan.size) == place) * 1.0)
                own = np.flatnonzero(places == place)
                variances[own] += weights[own] * (loaded[:, own] * column[index[:, own]]).sum(0)
        return np.sqrt(variances)

    def probability(self, eta: Floats, averaged: bool) -> Floats:
        """Unknown groups are averaged over, or else taken to be typical."""
        if not (averaged and isinstance(self.fit, MixedFit) and self.rows):
            return self.fit.link.probability(eta)
        sds = self._effects.unknown_sds
        blocks = (slice(start, start + BLOCK_ROWS) for start in range(0, self.rows, BLOCK_ROWS))
        return np.concatenate([averaged_probability(self.fit.link, eta[b], sds[b]) for b in blocks])
