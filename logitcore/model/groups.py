"""Random-effect terms applied to a table: which rows are alike, and in what."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.recipe import Recipe, Values
from logitcore.model.spec import EACH_ROW, GroupTerm
from logitcore.model.syntax import Name
from logitcore.wording import quoted

MAX_COLUMNS = 12  # of all the random effects together


@dataclass(frozen=True, eq=False)
class Groups:
    factors: tuple[str, ...]
    levels: list[str]
    recipe: Recipe  # of what varies between the groups
    correlated: bool

    @property
    def name(self) -> str:
        return ":".join(self.factors)

    @property
    def label(self) -> str:
        return "single rows" if self.name == EACH_ROW else self.name

    @property
    def key(self) -> str:
        """Of the rows' positions in `levels`, among a Design's values."""
        return f"| {self.name}"


def group_levels(table: Table, term: GroupTerm, kept: Flags) -> tuple[list[str], Floats]:
    if term.factors == (EACH_ROW,):
        return list(map(str, table.rows[kept])), np.arange(kept.sum(), dtype=float)
    factors = [table.columns[name].categories for name in term.factors]
    codes = np.zeros(kept.sum(), np.intp)
    for factor in factors:
        _, first, codes = np.unique(codes * len(factor.levels) + factor.codes[kept], True, True)
    parts = ([factor.levels[code] for code in factor.codes[kept][first]] for factor in factors)
    return list(map(":".join, zip(*parts, strict=True))), codes.astype(float)


def check_groups(
    every: tuple[Groups, ...], fixed: Recipe, values: Values, successes: Floats, trials: Floats
) -> None:
    if sum(groups.recipe.intercept + sum(groups.recipe.widths) for groups in every) > MAX_COLUMNS:
        raise Refusal(
            f"The groups have more than {MAX_COLUMNS} random intercepts and slopes between them. "
            "Use fewer slopes, or categories with fewer levels.",
            "groups",
        )
    codes = {groups.name: values[groups.key].astype(np.intp) for groups in every}
    for position, groups in enumerate(every):
        _check_not_fixed(groups, fixed)
        _check_sizes(groups, codes[groups.name], successes, trials)
        _check_slopes(groups, codes[groups.name], values)
        for other in every[:position]:
            pairs = len(np.unique(codes[groups.name] * len(other.levels) + codes[other.name]))
            same = pairs == len(groups.levels) == len(other.levels)
            if groups.name == other.name and set(groups.recipe.names) & set(other.recipe.names):
                raise Refusal(
                    f"An effect of {groups.name} is in two random terms. Keep one.", "groups"
                )
            if same and set(groups.recipe.names) & set(other.recipe.names):
                raise Refusal(
                    f"{_shown(groups)} and {_shown(other)} divide the rows in the same way, so "
                    "their variation cannot be told apart. Keep one.",
                    "groups",
                )


def _shown(groups: Groups) -> str:
    return "The observation-level effect" if groups.name == EACH_ROW else groups.name


def _check_not_fixed(groups: Groups, fixed: Recipe) -> None:
    own_terms = (fixed.variables[term[0]] for term in fixed.terms if len(term) == 1)
    if groups.recipe.intercept and any(
        v.levels and (v.source,) == tuple(map(Name, groups.factors)) for v in own_terms
    ):
        raise Refusal(
            f"{groups.name} is both a category and a group, and the category leaves the group "
            "nothing to explain. Keep one.",
            "groups",
        )


def _check_sizes(groups: Groups, codes: Ints, successes: Floats, trials: Floats) -> None:
    name, totals = _shown(groups), np.bincount(codes, trials)
    if len(groups.levels) == 1:
        raise Refusal(
            f"{name} is {quoted(groups.levels[0])} in every row used, and one group cannot show "
            "variation between groups. Remove it.",
            "groups",
        )
    if totals.max() == 1:
        raise Refusal(
            f"{name} gives each 0/1 row a group of its own, and single trials cannot show extra "
            "variation. Remove it, or choose a column that several rows share.",
            "groups",
        )
    if np.isin(np.bincount(codes, successes)[totals > 0] / totals[totals > 0], (0, 1)).all():
        raise Refusal(
            f"The outcome never varies within a group of {groups.label}, so the variation between "
            "them has no finite estimate. Use a single two-valued outcome for each, and no group.",
            "groups",
        )


def _check_slopes(groups: Groups, codes: Ints, values: Values) -> None:
    recipe = groups.recipe
    if not recipe.terms:
        return
    matrix = recipe.matrix(values, len(codes))
    _, first, own = np.unique(codes, return_index=True, return_inverse=True)
    varies = (matrix != matrix[first[own]]).any(axis=0)
    for name, changes in list(zip(recipe.names, varies, strict=True))[recipe.intercept :]:
        if not changes:
            raise Refusal(
                f"{name} never varies within a group of {_shown(groups)}, so no group has a slope "
                "of its own. Remove the slope, and keep it as an ordinary predictor.",
                "groups",
            )
    centred = matrix - recipe.intercept * np.r_[0, matrix.mean(axis=0)[1:]]
    if np.linalg.matrix_rank(centred / np.linalg.norm(centred, axis=0), 1e-8) < len(recipe.names):
        raise Refusal(f"The slopes within {groups.name} repeat each other. Remove one.", "groups")
