"""Whether one model is a special case of another, and the test between the two."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.methods.candidates import Candidate
from logitcore.methods.likelihoods import row_log_likelihood
from logitcore.methods.term_tests import Test, deviance_test
from logitcore.model.groups import Groups

LEAK = 1e-7  # the share of a column that may lie outside a span, by rounding


def directions_within(smaller: Candidate, larger: Candidate) -> Floats | None:
    """The smaller model's fixed effects in the larger's basis, or None if it is not nested.

    It goes by what the columns span, so `x` is within `poly(x, 2)`, and merged levels within
    the levels themselves.
    """
    methods = {smaller.spec.method, larger.spec.method}
    if (
        smaller.fit.parameter_count >= larger.fit.parameter_count
        or smaller.spec.link != larger.spec.link
        or (len(methods) > 1 and ("firth" in methods or smaller.spec.method == "betabinomial"))
        or methods == {"quasi", "betabinomial"}
        or (smaller.spec.method == "quasi" and bool(larger.spec.groups))
        or not all(_covered(groups, larger) for groups in smaller.fit.design.groups)
    ):
        return None
    (inner, own_offset), (outer, offset) = map(_by_row, (smaller, larger))
    needed = np.c_[inner, own_offset - offset]
    coordinates = outer.T @ needed
    leaks = np.linalg.norm(needed - outer @ coordinates, axis=0)
    return coordinates[:, :-1] if (leaks <= LEAK * np.linalg.norm(needed, axis=0)).all() else None


def _by_row(candidate: Candidate) -> tuple[Floats, Floats]:
    """Its basis and offset, weighted so that the columns of the basis are orthonormal."""
    fit, design = candidate.fit, candidate.fit.design
    root, pattern = np.sqrt(design.counts.trials), design.patterns.group
    return fit.whole.basis.matrix[pattern] * root[:, None], fit.whole.offset[pattern] * root


def _covered(groups: Groups, larger: Candidate) -> bool:
    alike = [g for g in larger.fit.design.groups if set(g.factors) == set(groups.factors)]
    names = set(groups.recipe.names)
    if groups.correlated and len(names) > 1:
        return any(g.correlated and names <= set(g.recipe.names) for g in alike)
    return names <= {name for g in alike for name in g.recipe.names}


def adds_variance(smaller: Candidate, larger: Candidate) -> bool:
    small, large = (c.fit.parameter_count - c.fit.rank for c in (smaller, larger))
    return large > small


def nested_test(smaller: Candidate, larger: Candidate, directions: Floats, quasi: bool) -> Test:
    """As R's anova() gives it for the pair, and for Firth's method as logistf's does."""
    fit, df = larger.fit, larger.fit.parameter_count - smaller.fit.parameter_count
    if larger.spec.method == "firth":
        if not np.array_equal(_by_row(smaller)[1], _by_row(larger)[1]):
            return Test(df, np.nan, np.nan)
        rise = fit.submodel_deviance(directions) - fit.submodel_deviance(np.eye(fit.rank))
        return deviance_test(fit, rise, df)
    rise = 2 * (row_log_likelihood(fit) - row_log_likelihood(smaller.fit))
    scaled = larger.as_quasi if quasi else fit
    return (
        Test(df, np.nan, np.nan) if isinstance(scaled, Refusal) else deviance_test(scaled, rise, df)
    )
