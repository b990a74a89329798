"""The forest plot: every predictor's effect on one scale."""

from collections.abc import Iterator

import numpy as np

from logitcore.document import Axis, Block, Figure, Mark, Setting
from logitcore.methods.effects import Slope
from logitcore.sections.columns import limit_cells
from logitcore.sections.context import Context
from logitcore.sections.effect_lists import flip_setting, leading_effects, short_label
from logitcore.wording import counted, listed

MAX_ROWS = 60
SCALES = {"log": "Log odds ratios", "ratio": "Odds ratios"}


def forest(context: Context) -> Iterator[Block]:
    shown = leading_effects(context, MAX_ROWS)
    if not shown.effects:
        return
    scale = context.spec.view.forest_scale
    as_ratios = scale == "ratio" and context.has_odds_ratios
    cells = limit_cells(context.estimate(shown.weights), np.exp if as_ratios else np.asarray)
    known = ~np.isnan(cells["estimate"])
    if not known.any():
        return
    value, low, high = (values[known] for values in cells.values())
    labels = [
        short_label(context, e) for e, drawn in zip(shown.effects, known, strict=True) if drawn
    ]

    quantity, settings = f"Change in {context.fit.link.scale}", [flip_setting(context)]
    if context.has_odds_ratios:
        quantity = "Odds ratio" if as_ratios else "Log odds ratio"
        settings.insert(
            0, Setting(field="view.forest_scale", label="Scale", value=scale, options=SCALES)
        )
    notes = [f"{context.interval_note} The dashed line marks no effect."]
    if any(isinstance(effect.change, Slope) for effect in shown.effects):
        notes.append(
            "So that effects are comparable, a numeric predictor is drawn for the step in its "
            "label: a round amount near one standard deviation, unless you chose another."
        )
    if not known.all():
        notes.append(
            f"Not drawn: {counted(int((~known).sum()), 'effect')} with no finite estimate."
        )
    yield Figure(
        id="forest",
        title="Forest plot",
        alt=f"{quantity} with its {context.confidence} interval for {listed(labels)}.",
        x=Axis(
            label=f"{quantity} ({context.confidence} CI)", scale="log" if as_ratios else "linear"
        ),
        y=Axis(label="", categories=labels),
        marks=[
            Mark(kind="rule", name="No effect", x=[float(as_ratios)], guide=True),
            Mark(kind="interval", name=quantity, x=value, y=labels, low=low, high=high),
        ],
        notes=notes + shown.notes,
        settings=settings,
    )
