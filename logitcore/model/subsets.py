"""Which subsets of a model's terms are models: those that keep the parts of each interaction."""

from collections.abc import Collection

import numpy as np

from logitcore.arrays import Flags
from logitcore.errors import Refusal
from logitcore.model.recipe import Recipe
from logitcore.model.spec import Term

MAX_SUBSETS = 32_768


def margins(terms: tuple[Term, ...]) -> Flags:
    """[i, j] is whether term j is a part of term i."""
    parts = [[set(part) < set(term) for part in terms] for term in terms]
    return np.array(parts, bool).reshape(len(terms), len(terms))


def subsets_of(recipe: Recipe, held: Collection[Term]) -> Flags:
    """As (models, terms). A term that is held in holds its parts in too."""
    _require_fixed_columns(recipe)
    needs = margins(recipe.terms)
    always = np.array([term in held for term in recipe.terms], bool)
    models = (always | needs[always].any(axis=0))[None]
    for place in sorted(np.flatnonzero(~models[0]), key=lambda place: len(recipe.terms[place])):
        grown = models[models[:, needs[place]].all(axis=1)]
        grown[:, place] = True
        models = np.vstack([models, grown])
        if len(models) > MAX_SUBSETS:
            raise Refusal(
                f"This model has more than {MAX_SUBSETS:,} subsets. Hold some terms in, "
                "or take some out of the model.",
                "predictors",
            )
    return models


def columns_kept(recipe: Recipe, models: Flags) -> Flags:
    """As (models, model columns)."""
    return np.c_[np.ones(len(models), bool), np.repeat(models, recipe.widths, axis=1)]


def _require_fixed_columns(recipe: Recipe) -> None:
    """Subsets share the full model's columns, so a term must be coded alike in all of them."""
    if not recipe.intercept:
        raise Refusal("All subsets need the intercept. Put it back in the formula.", "formula")
    for term, coding in zip(recipe.terms, recipe.codings, strict=True):
        parts = tuple(part for part in recipe.terms if set(part) < set(term))
        alone = Recipe(recipe.variables, (*parts, term), True).codings[-1]
        if any(v.levels and own != full for (v, own), (_, full) in zip(alone, coding, strict=True)):
            raise Refusal(
                f"All subsets need the main effects of {recipe.term_label(term)}. Add them.",
                "predictors",
            )
