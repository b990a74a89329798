"""Changes to the model that a result can offer at one click."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Remedy
from logitcore.model.editing import remove_predictor
from logitcore.model.recodes import LEFT_OUT
from logitcore.model.spec import EACH_ROW, GroupTerm
from logitcore.sections.context import Context

MAX_LEVELS_OFFERED = 3


def for_overdispersion(context: Context) -> list[Remedy]:
    spec = context.spec
    if context.fit.design.one_trial_rows or spec.method == "betabinomial":
        return []
    remedies = []
    if all(group.name != EACH_ROW for group in spec.groups):
        groups = [group.model_dump() for group in (*spec.groups, GroupTerm(factors=(EACH_ROW,)))]
        changes = {"groups": groups, "method": "binomial"}
        remedies.append(Remedy(label="Add an observation-level effect", changes=changes))
    if not spec.groups:
        remedies.append(Remedy(label="Use the beta-binomial", changes={"method": "betabinomial"}))
    return remedies


def for_separation(context: Context) -> Iterator[Remedy]:
    """For each level with one outcome only: merge it with the most alike, or drop it."""
    spec, design = context.spec, context.fit.design
    for category in context.space.categories:
        name, codes = category.name, category.values.astype(np.intp)
        shares = np.bincount(codes, design.counts.successes) / np.bincount(
            codes, design.counts.trials
        )
        uniform = np.isin(shares, (0, 1))
        if name not in spec.predictor_columns or not uniform.any():
            continue
        own = design.table.columns[name].categories.levels
        plain = [i for i in np.flatnonzero(uniform) if category.levels[i] in own]
        for code in plain[:MAX_LEVELS_OFFERED] if len(shares) > 2 and not uniform.all() else []:
            level = category.levels[code]
            nearest = np.argmin(np.where(uniform, np.inf, abs(shares - shares[code])))
            # A level that is already merged goes by the name of the one that the others joined.
            target = design.table.columns[name].text.to_numpy()[design.kept][codes == nearest][0]
            target = spec.recodes.get(name, {}).get(target, target)
            for label, into in (
                (f"Merge {level} with {category.levels[nearest]}", target),
                (f"Drop the rows of {level}", LEFT_OUT),
            ):
                recodes = spec.recodes | {name: spec.recodes.get(name, {}) | {level: into}}
                yield Remedy(label=label, changes={"recodes": recodes})
        changes = remove_predictor(spec, name).model_dump(include={"terms", "groups"})
        yield Remedy(label=f"Remove {name}", changes=changes)
