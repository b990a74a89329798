"""All subsets of the model's terms: their ranking, and what they say on average."""

from collections.abc import Iterator

import numpy as np

from logitcore.arrays import Flags, Ints
from logitcore.document import Block, Column, Notice, Prose, Sentence, Setting, Table
from logitcore.errors import Refusal
from logitcore.methods.candidates import Candidate
from logitcore.methods.subsets import Subsets, fit_subsets, seconds_a_subset
from logitcore.model.rivals import NO_TERMS
from logitcore.model.subsets import subsets_of
from logitcore.sections.averaging import averaged_coefficients, averaged_predictions
from logitcore.sections.columns import TERM, remark_column, rows_of
from logitcore.sections.comparison import TERMS
from logitcore.sections.context import Context
from logitcore.sections.ranking import (
    CLOSE,
    NO_FIRTH,
    ranking_columns,
    ranking_of,
    ranking_rows,
    ranking_settings,
    too_small,
)
from logitcore.wording import counted, listed, percent

MAX_ROWS = 1024
MAX_TERMS_OFFERED = 60
CONFIDENCE_SET = 0.95


def subsets(context: Context) -> Iterator[Block]:
    fit, recipe, asked = context.fit, context.fit.design.recipe, context.spec.compare
    if not recipe.terms:
        return
    labels = [recipe.term_label(term) for term in recipe.terms]
    ranking, notes = ranking_of(context, [Candidate(context.spec, fit)])
    settings = ranking_settings(context, ranking) + [
        Setting(
            field="compare.always",
            item=label,
            label=f"Hold in {label}",
            value=asked.always.get(label, ""),
            tick="in",
        )
        for label in labels[:MAX_TERMS_OFFERED]
    ]
    try:
        if context.spec.method == "firth":
            settings = []
            raise Refusal(f"{NO_FIRTH}. Choose binomial to rank the subsets.", "model")
        models = subsets_of(
            recipe, [t for t in recipe.terms if recipe.term_label(t) in asked.always]
        )
    except Refusal as refusal:
        sentences = [Sentence(before=refusal.message)]
        yield Prose(
            id="subsets_withheld", title="All subsets", sentences=sentences, settings=settings
        )
        return
    button, seconds = f"Fit {counted(len(models), 'model')}", len(models) * seconds_a_subset(fit)
    offer = context.offer("all_subsets", "All subsets", button, seconds, asked_for=True)
    offer.settings = settings
    offer.notes = [
        f"Fits the {counted(len(models), 'model')} that can be made from this model's terms, on "
        "its rows, with an interaction only beside its parts."
        + " Each keeps the groups." * bool(context.spec.groups)
        + " Each keeps the offset." * bool(recipe.offsets),
        "It is a way to explore: the p-values of a model picked like this are too small.",
        *_separate_powers(context),
    ]
    yield offer
    if offer.done:
        yield from _results(
            context, fit_subsets(fit, models, ranking, context.runner), labels, notes
        )


def _separate_powers(context: Context) -> Iterator[str]:
    recipe = context.fit.design.recipe
    for number in context.space.numbers:
        own = [recipe.term_label((text,)) for text in number.variables if (text,) in recipe.terms]
        if len(own) > 1:
            yield f"{listed(own)} come and go separately. A poly() term stays whole."


def _results(
    context: Context, found: Subsets, labels: list[str], notes: list[str]
) -> Iterator[Block]:
    if np.isnan(found.scores).all():
        yield Notice(
            id="subsets_unranked", text=f"No subset can be ranked: {too_small(found.ranking)}."
        )
        return
    order = np.argsort(found.scores, kind="stable")
    yield _reading(found, labels, order)
    if found.full.separated.any():
        yield Notice(
            id="averaging_withheld",
            text="Under separation some estimates are infinite, so the subsets are ranked by the "
            "limits of their likelihoods, as in R, and are not averaged.",
        )
    else:
        yield from averaged_predictions(context, found)
        yield from averaged_coefficients(context, found)
    yield _summed_weights(found, labels)
    yield _table(context, found, labels, order, notes)


def _terms(model: Flags, labels: list[str]) -> str:
    return (
        " + ".join(label for label, has in zip(labels, model.tolist(), strict=True) if has)
        or NO_TERMS
    )


def _reading(found: Subsets, labels: list[str], order: Ints) -> Prose:
    best, name = order[0], found.ranking.name
    enough = int(np.searchsorted(found.weights[order].cumsum(), CONFIDENCE_SET)) + 1
    close = np.flatnonzero(found.scores < found.scores[best] + CLOSE)
    sentences = [
        Sentence(
            before=f"The best of {counted(len(order), 'model')} by {name} is ",
            stressed=_terms(found.models[best], labels),
            after=f", with {percent(found.weights[best])} of the weight."
            + f" It takes {enough:,} models to reach 95%." * (enough > 1),
        )
    ]
    if padded := int((found.better_without[close] >= 0).sum()):
        which = f"Of the {len(close) - 1:,} other models within {CLOSE} of it, {padded:,}"
        if len(close) == 2:
            which = f"The one other model within {CLOSE} of it"
        sentences.append(
            Sentence(
                before=f"{which} only add{'s' * (padded == 1)} an uninformative term "
                "to a better one."
            )
        )
    return Prose(id="subsets_verdict", title="What the subsets say", sentences=sentences)


def _summed_weights(found: Subsets, labels: list[str]) -> Table:
    rows = rows_of(
        term=labels,
        weight=(found.weights @ found.models).clip(0, 1),
        models=found.models.sum(axis=0),
    )
    return Table(
        id="term_weights",
        title="Summed weights",
        columns=[
            TERM,
            Column(
                key="weight",
                label="Summed weight",
                kind="weight",
                help="The total weight of the models that have this term.",
            ),
            Column(key="models", label="Models", kind="count", help="How many have it."),
        ],
        rows=sorted(rows, key=lambda row: -row["weight"]),
        notes=[
            "A term with no effect can get 0.3 or so, and more if it is in more of the models. "
            "For the size of an effect, see the averaged predictions."
        ],
    )


def _table(
    context: Context, found: Subsets, labels: list[str], order: Ints, notes: list[str]
) -> Table:
    ranking, ranks = found.ranking, np.argsort(order) + 1
    cells = ranking_rows(ranking, found.log_likelihoods, found.counts)
    rows = []
    for model in order[: None if context.every_row else MAX_ROWS].tolist():
        remark, simpler = "", found.better_without[model]
        if np.isnan(found.scores[model]):
            lost = np.isnan(found.log_likelihoods[model])
            remark = "Did not converge" if lost else too_small(ranking)
        elif simpler >= 0:
            added = _terms(found.models[model] & ~found.models[simpler], labels)
            remark = f"Only adds {added} to rank {ranks[simpler]:,}"
        terms = _terms(found.models[model], labels)
        row = {"rank": ranks[model], "terms": terms, **cells[model], "remark": remark}
        rows.append(row | {"only_adds_to": ranks[simpler] if simpler >= 0 else None})
    if len(rows) < len(order):
        notes = [f"The best {len(rows):,} of {len(order):,}. Averages use them all.", *notes]
    if unranked := int(np.isnan(found.scores).sum()):
        notes = [*notes, f"{counted(unranked, 'model')} could not be ranked, and got no weight."]
    return Table(
        id="subsets",
        title="The subsets, ranked",
        columns=[
            Column(key="rank", label="Rank", kind="count"),
            TERMS,
            *ranking_columns(ranking, [ranking.criterion]),
            *remark_column(rows),
        ],
        rows=rows,
        notes=[
            *notes,
            "A model that only adds a term to a better one is no support for that term.",
        ],
    )
