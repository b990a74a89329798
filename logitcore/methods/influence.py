"""Residuals, leverage and one-step influence (Pregibon 1981), by unit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from logitcore.arrays import Floats, Ints
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import deviance_terms, pearson_terms
from logitcore.methods.bootstrap import simulate_in_chunks
from logitcore.runner import Runner

ENVELOPE_REPLICATES = 99


@dataclass(frozen=True)
class Influence:
    """Standardised values are NaN where the model fits a unit exactly whatever it observed."""

    fitted: Floats
    pearson: Floats
    deviance: Floats
    leverage: Floats
    standardised_pearson: Floats
    standardised_deviance: Floats
    delta_beta: Floats
    delta_chi_square: Floats
    delta_deviance: Floats


def _sizes(terms: Floats) -> Floats:
    return np.sqrt(np.maximum(terms, 0))


def influence(fit: Fit) -> Influence:
    units = fit.design.units
    eta = fit.eta[units.pattern]
    chances = fit.link.chances(eta)
    signs = np.sign(units.successes - units.trials * chances[0])
    pearson, deviance = (
        signs * _sizes(terms(units.successes, units.trials, chances))
        for terms in (pearson_terms, deviance_terms)
    )
    variances = np.full((2, len(fit.eta)), np.nan)
    variances[:, fit.finite] = fit.eta_variances()
    weights = units.trials * fit.link.information(eta) / (1 if fit.dispersion else fit.unit_scale)
    leverage, on_estimates = np.minimum(weights * variances[:, units.pattern], 1)
    rest = np.where(leverage < 1 - 1e-8, 1 - leverage, np.nan)
    delta_chi_square = pearson**2 / rest / fit.unit_scale
    return Influence(
        fitted=np.where(np.isinf(eta), eta > 0, chances[0]),
        pearson=pearson,
        deviance=deviance,
        leverage=leverage,
        standardised_pearson=pearson / np.sqrt(rest * fit.unit_scale),
        standardised_deviance=deviance / np.sqrt(rest * fit.unit_scale),
        delta_beta=delta_chi_square * on_estimates / rest,
        delta_chi_square=delta_chi_square,
        delta_deviance=deviance**2 / fit.unit_scale + delta_chi_square * leverage,
    )


def half_normal_scores(count: int) -> Floats:
    """Atkinson's (1985) expected order statistics."""
    return ndtri((np.arange(1, count + 1) + count - 0.125) / (2 * count + 0.5))


def envelope(fit: Fit, ranks: Ints, confidence: float, seed: int, runner: Runner) -> Floats:
    """(low, median, high) by rank, of the absolute deviance residuals of simulated refits."""

    def ordered(random: np.random.Generator, count: int) -> Floats:
        successes = fit.simulate(random, count)
        chances = fit.link.chances(fit.refit(successes))
        sizes = _sizes(deviance_terms(successes, fit.design.units.trials, chances))
        return np.sort(sizes, axis=1)[:, ranks]

    known = simulate_in_chunks(fit, ENVELOPE_REPLICATES, seed, runner, ordered)
    return np.quantile(known, [(1 - confidence) / 2, 0.5, (1 + confidence) / 2], axis=0)
