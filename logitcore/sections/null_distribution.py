"""What every bootstrap shows: its settings, and a histogram with the observed value marked."""

import numpy as np

from logitcore.document import Axis, Figure, Mark, Setting
from logitcore.methods.bootstrap import NullDistribution
from logitcore.sections.context import Context
from logitcore.wording import counted, decimal, p_equals

MAX_BARS = 40


def simulation_settings(context: Context) -> list[Setting]:
    options = context.spec.bootstrap
    return [
        Setting(field="bootstrap.replicates", label="Replicates", value=str(options.replicates)),
        Setting(field="bootstrap.seed", label="Seed", value=str(options.seed)),
    ]


def lost_note(context: Context, null: NullDistribution) -> list[str]:
    lost = context.spec.bootstrap.replicates - len(null.replicates)
    return [f"{counted(lost, 'refit')} did not converge and had to be left out."] * bool(lost)


def null_figure(
    test: str, name: str, null: NullDistribution, index: int, truth: str = "the model"
) -> Figure:
    replicates, observed, p = null.replicates[:, index], null.observed[index], null.p_values[index]
    # Pearson's statistic can have a tail so long that it would squeeze the rest into one bar.
    lower, upper = np.quantile(replicates, [0.25, 0.75]) if len(replicates) else (0, 0)
    shown = replicates[replicates <= max(upper + 6 * (upper - lower), observed, 10)]
    heights, edges = np.histogram(shown.round(6), bins=min(int(np.sqrt(len(shown))) + 1, MAX_BARS))
    notes = [f"What the statistic looks like when {truth} is true; {p_equals(p)}."]
    if beyond := len(replicates) - len(shown):
        notes.append(f"{counted(beyond, 'replicate')} beyond the right edge, counted in p.")
    return Figure(
        id=f"null_{test}",
        title=f"Bootstrap: {name}",
        alt=f"A histogram of {len(replicates):,} simulated {name} statistics, "
        f"with the observed {decimal(observed, 2)} marked.",
        x=Axis(label=f"{name} statistic"),
        y=Axis(label="Replicates"),
        marks=[
            Mark(kind="bars", name="Replicates", x=(edges[1:] + edges[:-1]) / 2, y=heights),
            Mark(
                kind="rule",
                name="Observed",
                series=f"Observed {decimal(observed, 2)}",
                x=[observed],
            ),
        ],
        notes=notes,
        compact=True,
    )
