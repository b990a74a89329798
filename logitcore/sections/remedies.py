"""Changes to the model that a result can offer at one click."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Remedy
from logitcore.model.editing import columns_of, remove_predictor
from logitcore.model.predictors import Predictor
from logitcore.model.recodes import LEFT_OUT, merged_name
from logitcore.model.spec import EACH_ROW, GroupTerm
from logitcore.sections.context import Context
from logitcore.sections.degeneracy import separating_terms

MAX_LEVELS_OFFERED = 3


def for_overdispersion(context: Context) -> list[Remedy]:
    spec = context.spec
    if context.fit.design.one_trial_rows or spec.method == "betabinomial":
        return []
    remedies = []
    if all(group.name != EACH_ROW for group in spec.groups):
        groups = [group.model_dump() for group in (*spec.groups, GroupTerm(factors=(EACH_ROW,)))]
        changes = {"groups": groups, "method": "binomial", "quadrature": min(spec.quadrature, 1)}
        remedies.append(Remedy(label="Add an observation-level effect", changes=changes))
    if not spec.groups:
        remedies.append(Remedy(label="Use the beta-binomial", changes={"method": "betabinomial"}))
    return remedies


def for_separation(context: Context) -> Iterator[Remedy]:
    """For each level with one outcome only: merge it with the most alike, or drop it.

    Then, for each predictor behind the separation: remove it.
    """
    spec = context.spec
    for category in context.space.categories:
        successes, trials = category.totals(context.fit.design.counts.successes)
        uniform = (successes == 0) | (successes == trials)
        if category.name not in spec.predictor_columns or not uniform.any():
            continue
        # A column that is also used as a number needs its levels to stay numbers.
        if len(trials) > 2 and not uniform.all() and len(category.variables) == 1:
            shares = successes / trials
            for code in np.flatnonzero(uniform)[:MAX_LEVELS_OFFERED]:
                nearest = np.argmin(np.where(uniform, np.inf, abs(shares - shares[code])))
                yield from _recodings(context, category, int(code), int(nearest))
    terms = separating_terms(context.fit)
    for name in spec.predictor_columns:
        if any(name in columns_of(term) for term in terms):
            changes = remove_predictor(spec, name).model_dump(include={"terms", "groups"})
            yield Remedy(label=f"Remove {name}", changes=changes)


def _recodings(context: Context, category: Predictor, code: int, nearest: int) -> Iterator[Remedy]:
    spec, name = context.spec, category.name
    so_far = spec.recodes.get(name, {})
    own = [
        level
        for level in context.table.columns[name].categories.levels
        if so_far.get(level) != LEFT_OUT
    ]
    # A level here may already be several of the file's, which go by the one that the others joined.
    members, joining = (
        [level for level in own if merged_name(so_far, level) == category.levels[c]]
        for c in (code, nearest)
    )
    target = so_far.get(joining[0], joining[0])
    shown = category.levels[code]
    choices = {
        f"Merge {shown} with {category.levels[nearest]}": target,
        f"Drop the rows of {shown}": LEFT_OUT,
    }
    for label, into in choices.items():
        recodes = spec.recodes | {name: so_far | dict.fromkeys(members, into)}
        yield Remedy(label=label, changes={"recodes": recodes})
