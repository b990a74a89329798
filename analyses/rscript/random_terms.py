"""A `(… | …)` term, as lme4 or glmmTMB needs it."""

from dataclasses import dataclass

from analyses.rscript.formulas import right_side, summed
from analyses.rscript.scaling import badly_scaled
from analyses.rscript.text import call, comment, string, vector
from analyses.rscript.variables import Variables
from logitcore.model.groups import Groups


@dataclass(frozen=True)
class RandomTerm:
    text: str
    preparation: tuple[str, ...] = ()  # the lines that must come before the fit
    spread_line: str = ""  # where the model has other columns: the SDs for the term's own


def random_term(groups: Groups, variables: Variables, package: str) -> RandomTerm:
    recipe, design, count = groups.recipe, variables.design, len(groups.recipe.names)
    varying = right_side(recipe.terms, recipe.intercept, variables)
    grouping = ":".join(variables.groups[factor] for factor in groups.factors)
    independent = not groups.correlated and count > 1
    one_by_one = independent and package == "lme4"
    function = "diag" * independent
    notes = ["# diag() is what || means: no correlations."] * independent
    if not (one_by_one or badly_scaled(recipe.matrix(design.values, len(design.rows)))):
        return RandomTerm(f"{function}({varying} | {grouping})", tuple(notes))

    name = variables.frame.new_name(f"varying {grouping}")
    effects = [f"{name}{i + 1}" for i in range(count)] if count > 1 else [name]
    text = f"{function}(0 + {name} | {grouping})"
    if one_by_one:
        effects = [f"{name}[, {i + 1}]" for i in range(count)]
        text = summed([f"(0 + {effect} | {grouping})" for effect in effects])
        notes = ["# Each has a term of its own, because glmer's || keeps a category's correlated."]
    # Centring would change a model that has no correlations, so its columns are only scaled.
    rescaled = f"unname(scale(Z_{name}, center = FALSE))" if independent else f"basis(Z_{name})"
    preparation = (
        comment(f"The effects that vary among {grouping}, on one scale: again the same model."),
        *notes,
        f"Z_{name} <- model.matrix(~ {varying}, d)",
        f"d${name} <- {rescaled}",
    )
    spreads = call("own_spreads", [f"Z_{name}", f"d${name}", vector(map(string, effects))])
    return RandomTerm(text, preparation, f"sd_{name} <- {spreads}\nprint(sd_{name})")
