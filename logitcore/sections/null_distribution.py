"""A histogram of a bootstrapped statistic, with the observed value marked."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Axis, Figure, Mark
from logitcore.wording import counted, decimal, p_equals

MAX_BARS = 40


def null_figure(test: str, name: str, replicates: Floats, observed: float, p: float) -> Figure:
    # Pearson's statistic can have a tail so long that it would squeeze the rest into one bar.
    lower, upper = np.quantile(replicates, [0.25, 0.75]) if len(replicates) else (0, 0)
    shown = replicates[replicates <= max(upper + 6 * (upper - lower), observed)]
    heights, edges = np.histogram(shown.round(6), bins=min(int(np.sqrt(len(shown))) + 1, MAX_BARS))
    notes = [f"What the statistic looks like when the model is true; {p_equals(p)}."]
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
