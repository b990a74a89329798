"""What is being modelled, and anything about the fit that must be known before its numbers."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Block, Headline, Notice
from logitcore.fitting.fit import Fit
from logitcore.model.design import Design, group_rows
from logitcore.model.spec import Term
from logitcore.sections.context import Context
from logitcore.wording import counted, listed, percent, row_list


def overview(context: Context) -> Iterator[Block]:
    fit = context.fit
    design = fit.design
    yield _headline(fit)
    if fit.separated.any():
        yield Notice(id="separation", level="caution", text=_separation(fit))
    if fit.basis.redundant.any():
        names = [
            n for n, lost in zip(design.recipe.names, fit.basis.redundant, strict=True) if lost
        ]
        yield Notice(
            id="aliased",
            level="caution",
            text=f"Not estimable: {listed(names)}. Each repeats what earlier terms already say, "
            "or stands for a combination of levels that has no rows, and is left out of the fit.",
        )
    if design.left_out:
        reasons = (f"{why} in {row_list(rows)}" for why, rows in design.left_out.items())
        yield Notice(
            id="rows_dropped",
            text=f"Left out {np.count_nonzero(~design.kept):,} of "
            f"{counted(len(design.kept), 'row')}: {'; '.join(reasons)}.",
        )
    if design.counts.note:
        yield Notice(id="rounded_proportions", text=design.counts.note)


def _headline(fit: Fit) -> Headline:
    design = fit.design
    successes, trials = design.counts.successes.sum(), design.counts.trials.sum()
    size = counted(trials, "row" if design.one_trial_rows else "trial")
    rows = "" if design.one_trial_rows else f" in {counted(len(design.rows), 'row')}"
    return Headline(
        text=f"Modelling the chance {design.counts.event}",
        detail=f"{successes:,.0f} of {size} ({percent(successes / trials)}){rows}. "
        f"Binomial model with a {fit.link.name} link, fitted by {fit.method}.",
    )


def _separation(fit: Fit) -> str:
    design = fit.design
    rows = design.rows[fit.separated[design.patterns.group]]
    causes = [cause for term in design.recipe.terms for cause in _causes(fit, term)]
    if not causes:
        unbounded = listed(design.recipe.term_label(term) for term in design.recipe.terms)
        causes = [f"together, {unbounded} predict the outcome without error"]
    kind = "Complete" if fit.separated.all() else "Quasi-complete"
    where = "every row" if fit.separated.all() else row_list(rows)
    return (
        f"{kind} separation: {listed(causes)} ({where}). Ordinary estimates would be infinite, "
        "so these results use Firth's method, which keeps them finite. Rely on the intervals more "
        "than on the estimates."
    )


def _causes(fit: Fit, term: Term) -> Iterator[str]:
    """The levels, or the threshold, by which a term separates on its own."""
    design = fit.design
    variables = [design.recipe.variables[text] for text in term]
    if all(variable.levels for variable in variables):
        yield from _uniform_cells(design, term)
    elif len(term) == 1:
        values, counts = design.values[term[0]], design.counts
        won, lost = values[counts.successes > 0], values[counts.successes < counts.trials]
        if values.min() < values.max() and (won.min() >= lost.max() or won.max() <= lost.min()):
            yield f"a threshold in {variables[0].label} divides the successes from the failures"


def _uniform_cells(design: Design, term: Term) -> Iterator[str]:
    cells = group_rows((design.values[text] for text in term), len(design.rows))
    shares = cells.total(design.counts.successes) / cells.total(design.counts.trials)
    for row, share in zip(cells.first, shares, strict=True):
        if share in (0, 1):
            variables = (design.recipe.variables[text] for text in term)
            cell = " and ".join(
                f"{v.label} is {v.levels[int(design.values[v.text][row])]}" for v in variables
            )
            yield f"there are no {'failures' if share else 'successes'} where {cell}"
