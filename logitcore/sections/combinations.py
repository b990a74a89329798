"""Linear combinations of the coefficients that the user enters."""

from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np

from logitcore.document import Block, Column, Grid, Table
from logitcore.methods.estimates import coefficient_weights, p_values
from logitcore.sections.columns import SE, P, estimate_cells, limit_cells, limit_columns, rows_of
from logitcore.sections.context import Context
from logitcore.wording import MINUS, exact, listed

BLANK_COLUMNS = 3


def combinations(context: Context) -> Iterator[Block]:
    fit, entered = context.fit, context.spec.view.combinations
    names = fit.design.recipe.names
    typed = np.array(
        [[entered.get(f"{letter}:{name}", 0) for name in names] for letter in ascii_uppercase],
        float,
    )
    stale = [key for key, weight in entered.items() if weight and key[2:] not in names]
    spoilt = np.isin(list(ascii_uppercase), [key[0] for key in stale])
    used = np.flatnonzero(typed.any(axis=1) | spoilt)
    shown = ascii_uppercase[: max(BLANK_COLUMNS, used.max(initial=0) + 2)]
    typed = typed[used]
    # A weight on a redundant column is kept as typed, and judged by whether the sum is estimable.
    on_redundant = typed[:, fit.whole.basis.redundant].any(axis=1, keepdims=True)
    weights = np.where(on_redundant, typed, typed @ np.nan_to_num(coefficient_weights(fit)))
    weights[spoilt[used]] = np.nan
    found = context.estimate(weights)
    cells = estimate_cells(found) | {"p": p_values(fit, context.statistics(weights))}
    columns = [
        Column(key="name", label="Name", kind="text"),
        Column(key="combination", label="Combination", kind="text"),
        Column(key="estimate", label="Estimate"),
        SE,
        *limit_columns(context, "number"),
        P,
    ]
    notes = [
        "Give each coefficient a weight: 1 and −1 on two levels compare them. "
        f"Estimates are on the {fit.link.scale} scale.",
        context.interval_note,
        context.test_note,
    ]
    if context.has_odds_ratios:
        cells |= limit_cells(found, np.exp, "exp_")
        columns += [
            Column(key="exp_estimate", label="exp", kind="ratio"),
            *limit_columns(context, "ratio", "exp_"),
        ]
        notes.append("exp is an odds ratio when the combination is a difference between two cases.")
    if stale:
        lost = listed(f"{key[0]} weights {key[2:]}" for key in stale)
        notes.insert(
            0, f"{lost}, which is no longer a coefficient. Check the weights, and estimate again."
        )
    elif np.isnan(found.value).any():
        notes.append("A dash marks a combination that has no finite estimate.")
    yield Table(
        id="combinations",
        title="Your own combinations of coefficients",
        columns=columns,
        rows=rows_of(
            name=[ascii_uppercase[i] for i in used],
            combination=[_written(names, row.tolist()) for row in typed],
            **cells,
        ),
        notes=notes,
        grid=Grid(
            field="view.combinations",
            rows=names,
            stale=stale,
            columns=list(shown),
            values={key: exact(weight) for key, weight in entered.items()},
        ),
    )


def _written(names: list[str], weights: list[float]) -> str:
    parts = []
    for name, weight in zip(names, weights, strict=True):
        if weight:
            times = "" if abs(weight) == 1 else f"{exact(abs(weight))} × "
            parts.append(f"{MINUS if weight < 0 else '+'} {times}{name}")
    return " ".join(parts).removeprefix("+ ")
