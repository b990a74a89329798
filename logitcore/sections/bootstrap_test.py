"""A test of one term or variance by simulation, where chi-squared is least to be trusted."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Block, Column, Notice, Setting, Table
from logitcore.fitting.marginal.fit import MarginalFit
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.methods.bootstrap import expected_seconds
from logitcore.methods.bootstrap_test import Hypothesis, bootstrap_ratio
from logitcore.methods.term_tests import compared_terms, submodel_directions
from logitcore.methods.variances import without_variance
from logitcore.model.recipe import INTERCEPT
from logitcore.model.spec import EACH_ROW
from logitcore.sections.context import Context
from logitcore.sections.grouping import components
from logitcore.sections.null_distribution import lost_note, null_figure, simulation_settings


def hypotheses(fit: MarginalFit) -> dict[str, Hypothesis]:
    """By name: first the variances, then the terms."""
    recipe, every = fit.design.recipe, np.eye(fit.rank)
    found = {}
    if isinstance(fit, MixedFit):
        for component in components(fit):
            for column, name in enumerate(component.groups.recipe.names):
                label = f"{'1' if name == INTERCEPT else name} | {component.groups.name}"
                found[label] = Hypothesis(every, every, without_variance(fit, component, column))
    else:
        found["overdispersion"] = Hypothesis(every, every, np.empty((1, 0)))
    for term in recipe.terms:
        smaller, larger = (submodel_directions(fit, t) for t in compared_terms(recipe.terms, term))
        if smaller.shape < larger.shape:
            found[recipe.term_label(term)] = Hypothesis(smaller, larger)
    return found


def _in_words(name: str) -> str:
    effect, _, groups = name.replace(EACH_ROW, "single rows").rpartition(" | ")
    if not effect:
        return name
    return f"variation among {groups}" + ("" if effect == "1" else f" in the effect of {effect}")


def bootstrap_test(context: Context) -> Iterator[Block]:
    fit, options = context.fit, context.spec.bootstrap
    if not isinstance(fit, MarginalFit):
        return
    choices = hypotheses(fit)
    name = context.spec.view.tested if context.spec.view.tested in choices else next(iter(choices))
    words = _in_words(name)
    offer = context.offer(
        "test", "Bootstrap test", "Run the test", 2 * expected_seconds(fit, options.replicates)
    )
    offer.settings = [
        Setting(
            field="view.tested",
            label="Test",
            value=name,
            options={n: _in_words(n) for n in choices},
        ),
        *simulation_settings(context),
    ]
    offer.notes = [
        f"Simulates {options.replicates:,} tables from the model without {words}, with seed "
        f"{options.seed}, and fits both models to each. This is more reliable than chi-squared "
        "with few groups, and for a variance, which cannot fall below zero."
    ]
    yield offer
    if not offer.done:
        return
    null = bootstrap_ratio(fit, choices[name], options.replicates, options.seed, context.runner)
    if null is None:
        yield Notice(
            id="bootstrap_test",
            level="caution",
            text=f"The model without {words} did not converge, so there is no test.",
        )
        return
    yield Table(
        id="bootstrap_test",
        title=f"Does {words} matter?",
        columns=[
            Column(key="statistic", label="Likelihood ratio", kind="statistic"),
            Column(key="p_bootstrap", label="p (bootstrap)", kind="p"),
        ],
        rows=[{"term": name, "statistic": null.observed[0], "p_bootstrap": null.p_values[0]}],
        record=True,
        notes=["A small p means that the data need it.", *lost_note(context, null)],
    )
    yield null_figure("ratio", "Likelihood ratio", null, 0, f"the model without {words}")
