"""What a comparison of named models and one of all subsets share: the criterion and its columns."""

from collections.abc import Collection
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Column, Setting
from logitcore.errors import Refusal
from logitcore.methods.candidates import Candidate, dispersion_source
from logitcore.methods.criteria import NAMES, Ranking, differences, weights
from logitcore.model.spec import Criterion
from logitcore.sections.columns import rows_of
from logitcore.sections.context import Context
from logitcore.wording import number

CLOSE = 2  # a difference in the criterion that is no evidence to speak of
MAX_DISPERSION = 4
NO_FIRTH = "Firth's penalty differs from model to model, so such a fit has no AIC"
MEANINGS: dict[Criterion, str] = {
    "aic": "Akaike's criterion: misfit plus 2 for each parameter. Lower is better.",
    "aicc": "AIC with a correction for small samples. Lower is better.",
    "bic": "Like AIC, with a penalty that grows with n. Lower is better.",
    "qaicc": "AICc with the misfit divided by the dispersion. Lower is better.",
}


def ranking_of(context: Context, candidates: Collection[Candidate]) -> tuple[Ranking, list[str]]:
    """With the notes that state it. Quasi-binomial models call for QAICc."""
    asked, trials = context.spec.compare, next(iter(candidates)).fit.design.counts.trials
    size = float(trials.sum() if asked.size == "trials" else len(trials))
    notes = [f"n is {size:,.0f}, the number of {asked.size}."]
    if context.spec.pool:
        notes.append("Likelihoods are of the rows before pooling, which differs between models.")
    if asked.criterion != "qaicc" and all(c.spec.method != "quasi" for c in candidates):
        return Ranking(asked.criterion, size), notes
    ordinary = Ranking("aicc" if asked.criterion == "qaicc" else asked.criterion, size)
    ranked = [c for c in candidates if c.spec.method != "firth"]
    if not ranked or not all(c.plain for c in ranked):
        return ordinary, [*notes, "QAICc is only for a set of binomial models with no groups."]
    source = dispersion_source(ranked).as_quasi
    if isinstance(source, Refusal):
        return ordinary, [*notes, f"There is no QAICc. {source.message}"]
    dispersion, passed_over = source.scale, any(c.fit.rank > source.rank for c in ranked)
    notes.append(
        f"All share the dispersion of the largest model{' that has one' * passed_over}, "
        f"{number(dispersion)}{', taken as 1' * (dispersion < 1)}, and it adds 1 to K."
        + " A dispersion this large suggests that something is missing from that model."
        * (dispersion > MAX_DISPERSION)
    )
    return Ranking("qaicc", size, dispersion), notes


def ranking_settings(context: Context, ranking: Ranking) -> list[Setting]:
    asked, rescalable = context.spec.compare, not context.spec.groups
    options: dict[str, str] = {
        key: name for key, name in NAMES.items() if key != "qaicc" or rescalable
    }
    settings = []
    if ranking.dispersion is None or context.spec.method != "quasi":
        settings.append(
            Setting(
                field="compare.criterion", label="Rank by", value=asked.criterion, options=options
            )
        )
    if not context.fit.design.one_trial_rows:
        sizes = {"rows": "rows", "trials": "trials"}
        settings.append(
            Setting(field="compare.size", label="n counts", value=asked.size, options=sizes)
        )
    return settings


def ranking_columns(ranking: Ranking, criteria: Collection[Criterion]) -> list[Column]:
    return [
        Column(key="k", label="K", kind="count", help="The number of parameters estimated."),
        Column(key="log_likelihood", label="Log-likelihood", kind="statistic"),
        *(
            Column(key=key, label=NAMES[key], kind="statistic", help=MEANINGS[key])
            for key in criteria
        ),
        Column(
            key="delta",
            label=f"Δ{ranking.name}",
            kind="statistic",
            help="How far behind the best. Under 2 is a close call; over 10 is out of the running.",
        ),
        Column(
            key="weight",
            label="Weight",
            kind="weight",
            help="Its share of the support, among these models only.",
        ),
    ]


def ranking_rows(ranking: Ranking, log_likelihoods: Floats, counts: Floats) -> list[dict[str, Any]]:
    scores = ranking.scores(log_likelihoods, counts)
    criteria: dict[Any, Floats] = ranking.criteria(log_likelihoods, counts)
    rows = rows_of(
        k=ranking.parameters(counts).astype(int),
        log_likelihood=log_likelihoods,
        **criteria,
        delta=differences(scores),
        weight=weights(scores),
    )
    # For the draft, which may see only the top of the table.
    shared = {"among": int(np.isfinite(scores).sum()), "dispersion": ranking.dispersion}
    return [row | shared for row in rows]


def too_small(ranking: Ranking) -> str:
    return f"{ranking.name} needs n above K + 1"
