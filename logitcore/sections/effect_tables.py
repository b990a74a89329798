"""Each effect on three scales: that of the link, the odds ratio, and the probability."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Column, Setting, Table
from logitcore.methods.effects import Effect, Levels, Slope, Span
from logitcore.methods.estimates import p_values
from logitcore.methods.multiplicity import adjusted
from logitcore.sections.columns import (
    SE,
    P,
    estimate_cells,
    gap_notes,
    limit_cells,
    limit_columns,
    rows_of,
)
from logitcore.sections.context import Context
from logitcore.sections.effect_lists import (
    EffectList,
    every_effect,
    flip_setting,
    starting_point_note,
    where,
)
from logitcore.wording import MINUS, exact, listed

ADJUSTMENTS = {"none": "None", "tukey": "Tukey", "holm": "Holm", "bonferroni": "Bonferroni"}


def effect_tables(context: Context) -> Iterator[Block]:
    every = every_effect(context)
    if not every.effects:
        return
    p, cutoffs = _tests(context, every)
    found = context.estimate(every.weights, cutoffs)
    notes = [context.interval_note, context.test_note, *_adjustment_note(context), *every.notes]
    notes += gap_notes(found)
    if every.crowded:
        notes.append(f"There are too many comparisons of {listed(every.crowded)} to list them all.")
    if np.isnan(found.value).any():
        notes.append("A dash marks a comparison that has no finite estimate.")
    sizes = np.abs(found.value) + found.se
    odd = ((sizes > 0) & (sizes < 1e-4)) | (sizes > 25)
    pairs = zip(every.effects, odd, strict=True)
    if names := {e.variable: None for e, o in pairs if o and isinstance(e.change, Slope)}:
        notes.insert(
            0, f"The step in {listed(names)} is far from the data's scale: choose another."
        )
    settings = _settings(context, every.effects)

    def table(name: str, title: str, columns: list[Column], **cells: Floats) -> Table:
        rows = [
            _label(context, e) | row for e, row in zip(every.effects, rows_of(**cells), strict=True)
        ]
        columns = [*_label_columns(every.effects), *columns]
        return Table(id=name, title=title, columns=columns, rows=rows, notes=notes, sortable=True)

    scale = context.fit.link.scale
    on_link = table(
        "link_effects",
        f"Effects on the {scale} scale",
        [Column(key="estimate", label="Change"), SE, *limit_columns(context, "number"), P],
        **estimate_cells(found),
        p=p,
    )
    if context.has_odds_ratios:
        ratios = limit_cells(found, np.exp)
        columns = [
            Column(
                key="estimate",
                label="Odds ratio",
                kind="ratio",
                help="What the odds are multiplied by. 1 means no effect.",
            ),
            *limit_columns(context, "ratio"),
            Column(key="change", label="Change in odds", kind="change"),
            P,
        ]
        leading = table(
            "odds_ratios", "Odds ratios", columns, **ratios, change=ratios["estimate"] - 1, p=p
        )
        yield leading.model_copy(update={"settings": settings})
        yield on_link.model_copy(update={"folded": True})
    else:
        yield on_link.model_copy(update={"settings": settings})

    if context.has_probabilities:
        start, end, change = every.on_probability(context)
        columns = [
            Column(key="start", label="From", kind="probability"),
            Column(key="end", label="To", kind="probability"),
            Column(key="estimate", label="Change"),
            *limit_columns(context, "number"),
        ]
        method = f"Limits are unadjusted {context.confidence} Wald intervals, by the delta method."
        yield table(
            "probability_effects",
            "Effects on the probability",
            columns,
            start=start,
            end=end,
            **estimate_cells(change),
        ).model_copy(
            update={
                "notes": [starting_point_note(context), method, *every.notes],
                "folded": context.has_odds_ratios,
            }
        )


def _tests(context: Context, every: EffectList) -> tuple[Floats, Floats]:
    """p-values and cutoffs. A family is the pairs of one category at one place."""
    fit, spec = context.fit, context.spec
    statistics = context.statistics(every.weights)
    p, cutoffs = p_values(fit, statistics), np.full(len(statistics), context.cutoff)
    for (name, _), members in groupby(enumerate(every.effects), lambda e: (e[1].variable, e[1].at)):
        family = [i for i, effect in members if isinstance(effect.change, Levels)]
        if len(family) > 1:
            levels = len(context.space.predictors[name].levels)
            p[family], cutoffs[family] = adjusted(
                fit, statistics[family], levels, spec.view.adjustment, spec.confidence
            )
    return p, cutoffs


def _adjustment_note(context: Context) -> list[str]:
    match context.spec.view.adjustment:
        case "none":
            return []
        case "holm":
            how = "p-values are adjusted by Holm's method, and limits by Bonferroni's"
        case method:
            how = f"p-values and limits are adjusted by {ADJUSTMENTS[method]}'s method"
    return [f"Among the pairs of each category, {how}."]


def _label(context: Context, effect: Effect) -> dict[str, Any]:
    row: dict[str, Any] = {
        "variable": effect.variable,
        "name": context.caption(effect.variable),
        "at": effect.at,
        "where": where(effect, context.name_of),
    }
    match effect.change:
        case Levels(level, versus):
            return row | {"level": level, "versus": versus, "comparison": f"{level} vs {versus}"}
        case Slope(per, step, column, multiplier):
            return row | {
                "per": per,
                "in_words": {"step": step, "column": column, "multiplier": multiplier},
                "comparison": f"per {exact(per).replace('-', MINUS, per < 0)}",
            }
        case Span(start, end):
            return row | {"per": end - start, "comparison": f"{exact(start)} to {exact(end)}"}


def _label_columns(effects: list[Effect]) -> list[Column]:
    labels = {"name": "Predictor", "comparison": "Comparison"}
    if any(effect.at for effect in effects):
        labels["where"] = "Where"
    return [Column(key=key, label=label, kind="text") for key, label in labels.items()]


def _settings(context: Context, effects: list[Effect]) -> list[Setting]:
    settings = [flip_setting(context)]
    if any(len(category.levels) > 2 for category in context.space.categories):
        value: str = context.spec.view.adjustment
        settings.append(
            Setting(field="view.adjustment", label="Adjustment", value=value, options=ADJUSTMENTS)
        )
    rows = (_label(context, effect) for effect in effects)
    steps = {row["variable"]: abs(row["per"]) for row in rows if "per" in row}
    for name, step in steps.items():
        settings.append(
            Setting(field="view.per", item=name, label=f"Step in {name}", value=exact(step))
        )
    for number in context.space.numbers:
        if any(number.name in effect.at for effect in effects):
            value = exact(context.held[number.name]) if number.name in context.held else ""
            settings.append(
                Setting(
                    field="view.held",
                    item=number.name,
                    label=f"Where {number.name} is",
                    value=value,
                )
            )
    return settings
