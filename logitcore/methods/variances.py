"""How much the groups of a mixed model vary, and each group's own effect."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import roots_hermitenorm

from logitcore.arrays import Floats, Ints
from logitcore.fitting.links import Link
from logitcore.fitting.marginal.descent import Minimum, hessian_at
from logitcore.fitting.marginal.fit import HUGE_SPREAD, SINGULAR, MarginalLandscape
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.structure import Component
from logitcore.methods.profile import distances_to

AVERAGING_POINTS = 199


def spread_limits(landscape: MarginalLandscape, index: int, cutoff: float) -> tuple[float, float]:
    """Profile limits of the size of one parameter of spread. The lower is often zero."""
    size = abs(landscape.position[index])
    outwards = np.zeros((1, len(landscape.position)))
    outwards[0, index] = np.copysign(1, landscape.position[index])
    cutoffs = np.array([cutoff])
    high = size + distances_to(landscape, outwards, cutoffs, first=1 + size)[0]
    high = high if high < 3 * HUGE_SPREAD else np.nan  # out there the likelihood is flat, and noisy
    at_zero = landscape.climb(landscape.position - size * outwards, outwards)
    if landscape.rises(at_zero.positions)[0] <= cutoff**2:
        return 0.0, high
    return size - distances_to(landscape, -outwards, cutoffs, first=0.7 * size, most=size)[0], high


def covariance_of(fit: MixedFit, component: Component) -> Floats:
    spreads = np.where(abs(fit.spreads) < SINGULAR, 0, fit.spreads)
    own = fit.structure.factor(spreads)[component.entries, component.entries]
    return own @ own.T


def sd_limits(
    fit: MixedFit, component: Component, column: int, cutoff: float
) -> tuple[float, float]:
    rank, landscape, structure = fit.objective.rank, fit.landscape, fit.structure
    spread = component.spreads.start + column
    if component.groups.correlated and len(component.whitening) > 1:
        structure, spreads = structure.led_by(component, column, fit.spreads)
        objective = replace(fit.laplace, loadings=structure.loadings)
        parameters = np.r_[fit.minimum.parameters[:rank], spreads]
        at = objective.evaluate(parameters[None], landscape.successes[None], None)
        every = np.eye(len(parameters))
        hessian = hessian_at(objective, parameters, landscape.successes, at, every)
        minimum = Minimum(parameters, fit.minimum.deviance, at.modes, hessian, every)
        landscape, spread = (
            replace(landscape, objective=objective, minimum=minimum),
            component.spreads.start,
        )
    unit = np.linalg.norm(structure.loadings[spread, component.entries.start + column])
    low, high = spread_limits(landscape, rank + spread, cutoff)
    return low * unit, high * unit


def without_variance(fit: MixedFit, component: Component, column: int) -> Floats:
    """Orthonormal directions for the spreads under which one random effect does not vary."""
    from scipy.linalg import null_space

    return null_space(fit.structure.loadings[:, component.entries.start + column].T)


def variance_shares(fit: MixedFit) -> tuple[dict[str, float], float, float]:
    """On the latent scale (Nakagawa & Schielzeth 2013; Johnson 2014): the intraclass correlation
    of each grouping, then the marginal and the conditional R²."""
    trials = fit.design.by_pattern.trials
    between: dict[str, float] = {}
    for component in fit.structure.components:
        columns = fit.structure.columns[component.entries]
        variances = np.einsum("in,ij,jn->n", columns, covariance_of(fit, component), columns)
        name = component.groups.name
        between[name] = between.get(name, 0) + np.average(variances, weights=trials)
    fixed = np.nan
    if not fit.has_infinite_estimates:
        fixed = float(np.cov(fit.surface.likelihood.matrix @ fit.position, aweights=trials, ddof=0))
        fixed *= trials.sum() / (trials.sum() - 1)
    random = sum(between.values())
    unexplained = random + fit.link.variance
    shares = {name: variance / unexplained for name, variance in between.items()}
    return shares, fixed / (fixed + unexplained), (fixed + random) / (fixed + unexplained)


@dataclass(frozen=True)
class GroupEffects:
    """Conditional modes and standard deviations, as (groups, columns)."""

    levels: Ints
    modes: Floats
    sds: Floats


def group_effects(fit: MixedFit) -> dict[Component, GroupEffects]:
    laplace, [modes] = fit.laplace, fit.minimum.modes
    _, curvature = laplace.at_modes(fit.minimum.parameters, fit.surface.successes, modes)
    inverse, factor = curvature.inverse_by_row(), fit.structure.factor(fit.spreads)
    found = {}
    for component in fit.structure.components:
        own = component.entries
        levels, first = np.unique(component.level[fit.finite], return_index=True)
        variances = np.einsum(
            "ai,ijn,aj->na", factor[own, own], inverse[own, own][..., first], factor[own, own]
        )
        effects = factor[own, own] @ modes[laplace.plan.index[own, first]]
        found[component] = GroupEffects(levels, effects.T, np.sqrt(np.maximum(variances, 0)))
    return found


def averaged_probability(link: Link, eta: Floats, sds: Floats) -> Floats:
    """The mean probability over groups whose effects are normal with these standard deviations."""
    nodes, weights = roots_hermitenorm(AVERAGING_POINTS)
    return link.probability(eta[:, None] + sds[:, None] * nodes) @ weights / weights.sum()
