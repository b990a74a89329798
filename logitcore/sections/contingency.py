"""The outcome by each category, before any adjustment."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.document import Block, Column, Table
from logitcore.model.predictors import Predictor
from logitcore.sections.columns import limit_columns, rows_of
from logitcore.sections.context import Context


def contingency(context: Context) -> Iterator[Block]:
    categories = context.space.categories
    if not categories:
        return
    columns = [
        Column(key="variable", label="Predictor", kind="text"),
        Column(key="level", label="Level", kind="text"),
        Column(key="successes", label="Successes", kind="count"),
        Column(key="failures", label="Failures", kind="count"),
    ]
    notes = ["Counts in the rows used, ignoring the other predictors."]
    if context.has_probabilities:
        columns.append(Column(key="proportion", label="Proportion", kind="probability"))
        columns.append(
            Column(key="odds", label="Odds", kind="ratio", help="Successes over failures.")
        )
    if context.has_odds_ratios:
        columns.append(Column(key="estimate", label="Crude odds ratio", kind="ratio"))
        notes.append(
            "Crude odds ratios are against the reference level, and have no value where a count "
            "is zero. One that is far from the model's odds ratio points to confounding."
        )
        if context.fit.independent_trials:
            columns += limit_columns(context, "ratio")
            notes.append("Limits are Woolf's.")
        else:
            notes.append("They have no limits here, since those would assume independent trials.")
    keys = [column.key for column in columns]
    rows = [{key: row[key] for key in keys} for c in categories for row in _rows(context, c)]
    yield Table(
        id="contingency", title="The outcome by category", columns=columns, rows=rows, notes=notes
    )


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def _rows(context: Context, category: Predictor) -> list[dict[str, Any]]:
    successes, trials = category.totals(context.fit.design.counts.successes)
    failures = trials - successes
    odds, variance = successes / failures, 1 / successes + 1 / failures
    reach = context.cutoff * np.sqrt(variance + variance[0])
    ratio = np.where(np.isfinite(reach), odds / odds[0], np.nan)
    ratio[0], reach[0] = 1, np.nan
    return rows_of(
        variable=[category.name] * len(trials),
        level=category.levels,
        successes=successes,
        failures=failures,
        proportion=successes / trials,
        odds=odds,
        estimate=ratio,
        low=ratio / np.exp(reach),
        high=ratio * np.exp(reach),
    )
