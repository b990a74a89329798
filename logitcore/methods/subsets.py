"""Every subset of a model's terms, and their average.

A subset is the full model confined to some directions of its basis. So a whole chunk of them is
one call to the batched solver, and averaging them is averaging positions.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.descent import Minimum, minimise
from logitcore.fitting.marginal.fit import MarginalFit
from logitcore.fitting.marginal.mixed import STARTS, MixedFit
from logitcore.fitting.newton import MAX_HESSIAN_CELLS, chunks, confined_inverse, maximise
from logitcore.fitting.pointwise import log_kernel
from logitcore.methods.bootstrap import CHUNK_SECONDS
from logitcore.methods.criteria import Ranking, weights
from logitcore.methods.likelihoods import log_ways
from logitcore.model.subsets import columns_kept
from logitcore.runner import Runner

REFITS_A_SEARCH = 4  # a search also takes Hessians by differences


@dataclass(frozen=True, eq=False)
class Subsets:
    full: Fit
    ranking: Ranking
    models: Flags  # (models, terms)
    log_likelihoods: Floats  # NaN where the fit did not converge
    counts: Floats  # of parameters
    positions: Floats
    within: Floats  # the weighted mean of the models' own covariances

    @cached_property
    def scores(self) -> Floats:
        return self.ranking.scores(self.log_likelihoods, self.counts)

    @cached_property
    def weights(self) -> Floats:
        return np.nan_to_num(weights(self.scores))

    @cached_property
    def averaged(self) -> Fit:
        """Its covariance adds the spread between the models (Burnham & Anderson 2004)."""
        position = self.weights @ self.positions
        apart = self.positions - position
        covariance = self.within + (apart.T * self.weights) @ apart
        return replace(self.full, position=position, covariance=covariance)

    @np.errstate(invalid="ignore")
    def conditional(self) -> tuple[Floats, Floats]:
        """Each coefficient and its standard error, over only the models that have it."""
        to_coefficients = self.full.whole.basis.to_coefficients
        shares = self.weights[:, None] * columns_kept(self.full.design.recipe, self.models)
        coefficients, totals = self.positions @ to_coefficients.T, shares.sum(axis=0)
        means = (shares * coefficients).sum(axis=0) / totals
        # A model without a coefficient adds nothing to its variance within models.
        within = np.einsum("ij,ij->i", to_coefficients @ self.within, to_coefficients)
        between = (shares * (coefficients - means) ** 2).sum(axis=0)
        return means, np.sqrt((within + between) / totals)

    @cached_property
    def better_without(self) -> Ints:
        """For each model, the best of those that have one term fewer and outrank it, or -1."""
        places = {model.tobytes(): place for place, model in enumerate(self.models)}
        scores = np.append(np.nan_to_num(self.scores, nan=np.inf), np.inf)
        best = np.full(len(self.models), -1)
        for term in range(self.models.shape[1]):
            having = np.flatnonzero(self.models[:, term])
            fewer = self.models[having]
            fewer[:, term] = False
            found = np.array([places.get(model.tobytes(), -1) for model in fewer], np.intp)
            better = scores[found] < np.minimum(scores[having], scores[best[having]])
            best[having[better]] = found[better]
        return best


def seconds_a_subset(fit: Fit) -> float:
    if isinstance(fit, MarginalFit):
        return (1 + len(_fresh_spreads(fit))) * (REFITS_A_SEARCH * fit.refit_seconds + 4e-3)
    return fit.refit_seconds / (20 if fit.penalised else 2) + 4e-5


def fit_subsets(fit: Fit, models: Flags, ranking: Ranking, runner: Runner) -> Subsets:
    rank, kept = fit.rank, columns_kept(fit.design.recipe, models)
    most = min(CHUNK_SECONDS / seconds_a_subset(fit), MAX_HESSIAN_CELLS / kept.shape[1] ** 2)
    edges = [*range(0, len(models), max(int(most), 1)), len(models)]
    constant = log_ways(fit.design.by_row)

    def work(chunk: int) -> Floats:
        """A row for each model, then the chunk's mean covariance, which is all that is needed."""
        directions = fit.whole.basis.spans(kept[edges[chunk] : edges[chunk + 1]])
        counts = directions.any(axis=1).sum(axis=1) + float(fit.parameter_count - rank)
        found = (
            _searched(fit, directions) if isinstance(fit, MarginalFit) else _solved(fit, directions)
        )
        log_likelihoods, positions, covariances = found
        shares = np.nan_to_num(weights(ranking.scores(log_likelihoods + constant, counts)))
        rows = np.c_[log_likelihoods + constant, counts, positions]
        return np.r_[rows, np.c_[np.zeros((rank, 2)), np.tensordot(shares, covariances, 1)]]

    parts = runner.map(work, [end - start for start, end in pairwise(edges)])
    rows = np.concatenate([part[:-rank] for part in parts])
    shares = np.nan_to_num(weights(ranking.scores(rows[:, 0], rows[:, 1])))
    scale = fit.dispersion or max(ranking.dispersion or 1, 1)
    means = [part[-rank:, 2:] for part in parts]
    within = np.tensordot(np.add.reduceat(shares, edges[:-1]), means, 1) * scale
    return Subsets(fit, ranking, models, rows[:, 0], rows[:, 1], rows[:, 2:], within)


def _solved(fit: Fit, directions: Floats) -> tuple[Floats, Floats, Floats]:
    likelihood, successes = fit.whole.likelihood.unpenalised, fit.whole.successes
    # The maximum of the quadratic approximation is a step or two from the answer.
    centre = likelihood.flat_start(successes) if fit.separated.any() else fit.position
    [information] = likelihood.information(centre[None])
    starts = confined_inverse(information, directions) @ (information @ centre)
    found = maximise(likelihood, starts, successes[None], tolerance=1e-8, within=directions)
    positions = np.where(found.converged[:, None], found.positions, 0)
    log_likelihoods, covariances = [], []
    for part in chunks(likelihood, len(positions)):
        eta = fit.link.bounded(likelihood.eta(positions[part]))
        log_likelihoods.append(log_kernel(fit.link, eta, successes, likelihood.trials).sum(axis=1))
        covariances.append(likelihood.information(positions[part]))
    known = np.where(found.converged, np.concatenate(log_likelihoods), np.nan)
    return known, positions, confined_inverse(np.concatenate(covariances), directions)


def _searched(fit: MarginalFit, directions: Floats) -> tuple[Floats, Floats, Floats]:
    """The spreads are estimated afresh in every subset."""
    count, rank, unit = len(directions), fit.rank, fit.whole.unit
    log_likelihoods = np.full(count, np.nan)
    positions, covariances = np.zeros((count, rank)), np.zeros((count, rank, rank))
    for place, own in enumerate(directions):
        if found := _best_within(fit, own[:, own.any(axis=0)]):
            log_likelihoods[place] = -found.deviance / 2
            positions[place] = found.parameters[:rank] * unit
            covariances[place] = 2 * unit**2 * found.metric[:rank, :rank]
    return log_likelihoods, positions, covariances


def _fresh_spreads(fit: MarginalFit) -> list[Floats]:
    """Random slopes give several optima, and the full model's spreads may lead to a poor one."""
    if isinstance(fit, MixedFit) and any(groups.recipe.terms for groups in fit.design.groups):
        return [fit.structure.start(*spreads) for spreads in STARTS]
    return []


@np.errstate(all="ignore")
def _best_within(fit: MarginalFit, fixed: Floats) -> Minimum | None:
    """Searching from the full model, and then from where a fit of the subset alone would."""
    if not (warm := fit.restricted(fixed)):
        return None
    flat = fixed @ fixed.T @ fit.whole.flat_start / fit.whole.unit
    others = (
        minimise(fit.whole_objective, np.r_[flat, spreads], fit.whole_successes, warm.directions)
        for spreads in _fresh_spreads(fit)
    )
    return min([warm, *filter(None, others)], key=lambda minimum: minimum.deviance)
