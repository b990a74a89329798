"""Adjustments for comparing every pair of a category's levels, as emmeans makes them."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.fit import Fit
from logitcore.methods.estimates import cutoff, p_values
from logitcore.model.spec import Adjustment


def adjusted(
    fit: Fit, statistics: Floats, levels: int, adjustment: Adjustment, confidence: float
) -> tuple[Floats, float]:
    """The p-values of one family of comparisons, and the cutoff for its intervals."""
    p = p_values(fit, statistics)
    known = np.isfinite(p)
    if adjustment == "none" or known.sum() < 2:
        return p, float(cutoff(fit, confidence))
    if adjustment == "tukey":
        from scipy.stats import studentized_range

        spread = studentized_range(levels, fit.df_tests)
        # SciPy integrates to about 1e-11, so far in the tail the exact bounds take over.
        tail = spread.sf(np.sqrt(2) * np.abs(statistics[known]))
        p[known] = np.clip(tail, p[known], p[known] * levels * (levels - 1) / 2)
        return p, spread.ppf(confidence) / np.sqrt(2)
    from statsmodels.stats.multitest import multipletests

    p[known] = multipletests(p[known], method=adjustment)[1]
    return p, float(cutoff(fit, 1 - (1 - confidence) / int(known.sum())))
