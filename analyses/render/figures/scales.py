"""The limits and ticks of a figure's axes, for the screen and for print alike."""

import math
from dataclasses import dataclass, field
from typing import Any

from logitcore.document import Axis, Figure

MAX_TICK_LABELS = 40
MAX_WHOLE_TICKS = 7


@dataclass(frozen=True)
class Scale:
    """What is left empty is the renderer's to choose."""

    limits: tuple[float, float] | None = None
    ticks: dict[float, str] = field(default_factory=dict)
    grid: bool = False


def scales(figure: Figure) -> tuple[Scale, Scale]:
    sideways = bool(figure.y.categories)
    xs = [v for m in figure.marks for v in m.x + (m.low + m.high) * sideways]
    if sideways:
        levels = figure.y.categories
        downwards = Scale((len(levels) - 0.4, -0.6), dict(enumerate(levels)), grid=True)
        return _scale(figure.x, xs), downwards
    ys = [v for m in figure.marks for v in m.y + m.low + m.high]
    across = _scale(figure.x, xs)
    return Scale(ticks=_whole_ticks(xs)) if across == Scale() else across, _scale(figure.y, ys)


def _scale(axis: Axis, values: list[Any]) -> Scale:
    if count := len(axis.categories):
        labelled = range(0, count, math.ceil(count / MAX_TICK_LABELS))
        return Scale((-0.6, count - 0.4), {i: axis.categories[i] for i in labelled})
    if axis.scale == "log":
        return Scale(ticks=_log_ticks([value for value in values if value]))
    if axis.scale == "probability":
        # The whole scale, unless the event is so rare that most of it would be empty.
        highest = max(filter(None, values), default=1)
        top = 1 if highest > 0.65 else 1.05 * highest
        return Scale((-0.04 * top, 1.04 * top), grid=True)
    return Scale()


def _whole_ticks(values: list[Any]) -> dict[float, str]:
    """For a few whole numbers, such as years, between which a renderer would put halves."""
    known = {value for value in values if value is not None}
    if len(known) < 3 or any(value % 1 for value in known):
        return {}
    first, last = int(min(known)), int(max(known))
    return {n: str(n) for n in range(first, last + 1)} if last - first < MAX_WHOLE_TICKS else {}


def _log_ticks(values: list[float]) -> dict[float, str]:
    """Plotly's own labels on a log axis leave out the power of ten, so 20 reads as 2."""
    decades = math.log10(max(values, default=1)) - math.log10(min(values, default=1))
    if decades < 0.8:
        return {}
    first, last = (math.floor(math.log10(end(values))) for end in (min, max))
    leads = (1, 2, 5) if decades < 3.5 else (1,)
    powers = range(first - 1, last + 2, math.ceil(decades / 8))
    ticks = (float(f"{lead}e{power}") for power in powers for lead in leads)
    return {tick: f"{tick:,g}" for tick in ticks if 0 < tick < math.inf}
