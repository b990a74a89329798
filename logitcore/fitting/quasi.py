"""The quasi-binomial model: the binomial estimates, with errors scaled by the dispersion."""

from dataclasses import replace

import numpy as np

from logitcore.errors import Refusal
from logitcore.fitting.binomial import fit_binomial
from logitcore.fitting.fit import Fit
from logitcore.fitting.likelihood import pearson_terms
from logitcore.fitting.separation import Survey
from logitcore.model.design import Design

MIN_GROUPED_SHARE = 0.1


def fit_quasi(survey: Survey) -> Fit:
    _require_groups(survey.design)
    fit = fit_binomial(survey)
    units = fit.design.observations
    chances = fit.link.chances(fit.eta[units.pattern])
    pearson = float(pearson_terms(units.successes, units.trials, chances).sum())
    if (df := fit.df_of(units)) < 1 or pearson < 1e-9:
        raise Refusal(
            "The model reproduces every observed proportion, which leaves nothing to estimate "
            "dispersion from. Use the binomial model, or fewer predictors.",
            "model",
        )
    dispersion = pearson / df
    return replace(
        fit,
        covariance=fit.covariance * dispersion,
        dispersion=dispersion,
        family="Quasi-binomial",
        method="quasi-likelihood",
    )


def _require_groups(design: Design) -> None:
    if 0 < np.mean(design.counts.trials > 1) < MIN_GROUPED_SHARE:
        raise Refusal(
            "Nearly every row is one trial, and dispersion cannot be estimated from those. "
            "Use the binomial model.",
            "model",
        )
    if not design.one_trial_rows or (design.pool and not design.units.too_sparse):
        return
    patterns = len(design.units.trials)
    advice = (
        f"Pooling would not help, since they form {patterns:,} covariate patterns, more than half "
        "their number. Use the binomial model."
        if design.units.too_sparse
        else f"Pool the rows, to treat them as {patterns:,} groups "
        "with the same predictors, or use the binomial model."
    )
    raise Refusal(f"Dispersion cannot be estimated from rows of one trial each. {advice}", "model")
