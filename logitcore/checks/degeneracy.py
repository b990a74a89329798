"""Names the terms and levels behind estimates that are infinite or not estimable."""

from collections.abc import Iterable, Iterator
from itertools import compress, product

import numpy as np

from logitcore.arrays import Floats
from logitcore.checks.naming import Names
from logitcore.fitting.fit import Fit, surface_of
from logitcore.methods.estimates import coefficient_weights
from logitcore.model.design import Design, group_rows
from logitcore.model.spec import Term, View
from logitcore.model.variables import Variable
from logitcore.wording import listed, quoted, row_list


def describe_separation(fit: Fit, view: View) -> str:
    design, names = fit.design, Names(view)
    rows = design.rows[fit.separated[design.patterns.group]]
    causes = [cause for term in design.recipe.terms for cause in _causes(fit, term, names)]
    if not causes:
        terms = listed(map(names.term, separating_terms(fit)))
        causes = [f"the outcome is given without error by {terms}"]
    kind = "Complete" if fit.separated.all() else "Quasi-complete"
    where = "every row" if fit.separated.all() else row_list(rows)
    consequence = (
        "Ordinary estimates would be infinite, so these results use Firth's method, which keeps "
        "them finite. Rely on the intervals more than on the estimates."
        if fit.penalised
        else "Whatever depends on those rows has no finite estimate, and none is shown. For finite "
        "ones, remove the predictor, or merge or drop its levels. Firth's method applies only to "
        "a plain logit model."
    )
    return f"{kind} separation: {listed(causes)} ({where}). {consequence}"


def separating_terms(fit: Fit) -> list[Term]:
    """Those with a coefficient that the other patterns do not determine."""
    recipe = fit.design.recipe
    rest = surface_of(fit.design, fit.link, ~fit.separated) if not fit.separated.all() else None
    return [
        term
        for term, columns in recipe.term_columns.items()
        if rest is None or not rest.basis.estimable(coefficient_weights(fit)[columns]).all()
    ]


def _causes(fit: Fit, term: Term, names: Names) -> Iterator[str]:
    """The levels, or the threshold, by which a term separates on its own."""
    design = fit.design
    variables = [design.recipe.variables[text] for text in term]
    if all(variable.levels for variable in variables):
        yield from _uniform_cells(design, term, names)
    elif len(term) == 1:
        values, counts = design.values[term[0]], design.counts
        if splits_outcome(values, counts.successes, counts.trials):
            yield f"a threshold in {names.term(term)} divides the successes from the failures"


def splits_outcome(values: Floats, successes: Floats, trials: Floats) -> bool:
    """Whether a threshold has all the successes on one side, and all the failures on the other."""
    won, lost = values[successes > 0], values[successes < trials]
    if not (len(won) and len(lost)) or values.min() == values.max():
        return False
    return bool(won.min() >= lost.max() or won.max() <= lost.min())


def _uniform_cells(design: Design, term: Term, names: Names) -> Iterator[str]:
    cells = group_rows((design.values[text] for text in term), len(design.rows))
    shares = cells.total(design.counts.successes) / cells.total(design.counts.trials)
    for row, share in zip(cells.first, shares, strict=True):
        if share in (0, 1):
            variables = [design.recipe.variables[text] for text in term]
            cell = _cell(variables, (design.values[text][row] for text in term), names)
            yield f"there are no {'failures' if share else 'successes'} for {cell}"


def entangled_terms(fit: Fit) -> list[Term]:
    recipe = fit.design.recipe
    entangled = ~fit.whole.basis.estimable(np.eye(len(recipe.names)))
    return [term for term, columns in recipe.term_columns.items() if entangled[columns].any()]


def describe_aliasing(fit: Fit, view: View) -> str:
    recipe, basis, names = fit.design.recipe, fit.whole.basis, Names(view)
    lost = list(compress(names.coefficients(recipe), basis.redundant))
    terms = entangled_terms(fit)
    text = f"Not estimable, and left out of the fit: {listed(lost)}. "
    if empty := [cell for term in recipe.terms for cell in _empty_cells(fit.design, term, names)]:
        return text + f"There are no rows for {listed(empty)}."
    if any("^" in name or "raw = TRUE" in name for name in lost):
        text += (
            "Powers of large numbers such as coordinates repeat each other; poly() avoids that. "
        )
    shown = listed(map(names.term, terms))
    if len(terms) == 1:
        return text + f"The values of {shown} do not vary enough. Remove or simplify it."
    return text + f"These data cannot tell the effects of {shown} apart, so remove one of them."


def _empty_cells(design: Design, term: Term, names: Names) -> Iterator[str]:
    variables = [design.recipe.variables[text] for text in term]
    if len(term) > 1 and all(variable.levels for variable in variables):
        first = design.patterns.first
        seen = set(zip(*(design.values[text][first].tolist() for text in term), strict=True))
        for codes in product(*(range(len(variable.levels)) for variable in variables)):
            if codes not in seen:
                yield _cell(variables, codes, names)


def _cell(variables: list[Variable], codes: Iterable[float], names: Names) -> str:
    pairs = zip(variables, codes, strict=True)
    return " with ".join(
        f"{names.expression(v.text)} {quoted(v.levels[int(code)])}" for v, code in pairs
    )
