"""Predictors that overlap, by the generalised variance inflation factor (Fox & Monette 1992)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.degeneracy import describe_aliasing, entangled_terms
from logitcore.checks.finding import Finding, Fix, not_applicable
from logitcore.checks.pictures import bar_picture
from logitcore.checks.subject import Subject
from logitcore.document import Verdict
from logitcore.fitting.fit import Fit
from logitcore.model.editing import with_terms
from logitcore.model.spec import Spec, Term
from logitcore.wording import listed, number

CAUTION_VIF, PROBLEM_VIF = 5, 10
# Strong effects inflate a fit's factors by themselves, so the predictors must overlap too.
MIN_OVERLAP = 2
MAX_FIXES, MAX_DRAWN = 3, 15

Sets = dict[tuple[Term, ...], list[int]]  # the model columns of the terms of each predictor


def collinearity(subject: Subject) -> Finding:
    fit, spec = subject.fit, subject.spec
    if fit.whole.basis.redundant.any():
        fixes = (_dropping(subject, (term,)) for term in reversed(entangled_terms(fit)))
        return Finding(
            "problem",
            describe_aliasing(fit, spec.view),
            brief="some coefficients cannot be estimated",
            extent="complete overlap",
            fixes=tuple(islice(subject.passing(fixes), MAX_FIXES)),
        )
    if not spec.intercept:
        return not_applicable("Variance inflation is measured only in models with an intercept.")
    if len(sets := _sets(fit)) < 2:
        return not_applicable("With fewer than two predictors, none can overlap.")
    fitted = inflation(fit, sets, np.linalg.inv(fit.covariance))
    plain = inflation(fit, sets, np.eye(len(fit.covariance)))
    names = {terms: " + ".join(map(subject.names.term, terms)) for terms in sets}
    ranked = sorted(sets, key=lambda terms: -fitted[terms])
    high = [t for t in ranked if fitted[t] >= CAUTION_VIF and plain[t] >= MIN_OVERLAP]
    worst = fitted[(high or ranked)[0]]
    verdict: Verdict = "ok" if not high else "problem" if worst >= PROBLEM_VIF else "caution"
    sentence = f"The predictors do not overlap enough to matter (largest VIF {number(worst)})."
    overlapping = listed(names[t] for t in high) + " and the other predictors" * (len(high) == 1)
    if worst >= CAUTION_VIF:
        sentence = (
            f"The largest VIF is {number(worst)}, but that comes from strong effects. The "
            "predictors themselves overlap little, so dropping one is no cure."
        )
    if high:
        sentence = (
            f"{overlapping} carry much the same information, so their effects are hard to tell "
            f"apart: the standard error of {names[high[0]]} is {number(worst**0.5)} times what it "
            "would otherwise be. Predictions are not harmed. Drop the one that matters least to "
            "your question."
        )
    return Finding(
        verdict,
        sentence,
        brief=f"{overlapping} carry much the same information",
        size=worst,
        extent=f"VIF {number(worst)}",
        fixes=subject.tried(_dropping(subject, terms) for terms in high[:MAX_FIXES]),
        picture=bar_picture(
            "Variance inflation (VIF)",
            {names[terms]: fitted[terms] for terms in ranked[:MAX_DRAWN]},
            [CAUTION_VIF, PROBLEM_VIF],
            f"1 is no overlap; the lines mark {CAUTION_VIF} and {PROBLEM_VIF}. A predictor with "
            "several coefficients shows its generalised VIF to the power of 1 / df.",
        ),
    )


def _sets(fit: Fit) -> Sets:
    """Main effects only, with x and x² as one: that they overlap is no fault."""
    recipe, redundant = fit.design.recipe, fit.surface.basis.redundant
    by_source: dict[tuple[str, ...], list[Term]] = {}
    for term in recipe.terms:
        if len(term) == 1:
            by_source.setdefault(recipe.variables[term[0]].columns, []).append(term)
    found = {
        tuple(terms): [c for term in terms for c in recipe.term_columns[term] if not redundant[c]]
        for terms in by_source.values()
    }
    return {terms: columns for terms, columns in found.items() if columns}


def inflation(fit: Fit, sets: Sets, information: Floats) -> dict[tuple[Term, ...], float]:
    """GVIF^(1 / df), given the information about positions in the fit's basis."""
    order = [0, *(column for columns in sets.values() for column in columns)]
    coordinates = fit.surface.basis.coordinates[:, order]
    roots = np.linalg.cholesky((information + information.T) / 2).T @ coordinates
    # Triangles keep the precision that squaring would lose; the first row is the intercept's.
    triangle = np.linalg.qr(roots / np.linalg.norm(roots, axis=0)).R[1:, 1:]
    inverse = np.linalg.inv(triangle).T
    ends = np.cumsum([0, *map(len, sets.values())])
    return {
        terms: float(np.exp(2 * sum(_mean_log_size(m[:, a:b]) for m in (triangle, inverse))))
        for terms, a, b in zip(sets, ends, ends[1:], strict=False)
    }


def _mean_log_size(columns: Floats) -> float:
    return float(np.log(np.linalg.svd(columns, compute_uv=False)).mean())


def _dropping(subject: Subject, terms: tuple[Term, ...]) -> Fix:
    label = " + ".join(map(subject.names.term, terms))
    return Fix(f"Drop {label}", with_terms(subject.spec, _others(subject.spec, terms)))


def _others(spec: Spec, terms: tuple[Term, ...]) -> Iterator[Term]:
    """An interaction goes with the terms that it contains."""
    return (kept for kept in spec.terms if not any(set(term) <= set(kept) for term in terms))
