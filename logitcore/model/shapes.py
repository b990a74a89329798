"""`poly()`, `ns()` and `scale()`: columns whose meaning is learnt from the data, as in R."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.errors import Refusal
from logitcore.model.syntax import Call, Keyword, Number, label
from logitcore.wording import listed, number

MAX_SIZE = 12
SIZE_NAMES = {"poly": "degree", "ns": "df"}
SHAPES = (*SIZE_NAMES, "scale")


@dataclass(frozen=True)
class Shape:
    columns: Callable[[Floats], Floats]
    width: int
    note: str
    unit: float | None = None  # for a straight line: how far the source moves it by 1


def shape_options(call: Call) -> tuple[int, bool]:
    """The number of columns, and whether a polynomial is raw."""
    options = dict(zip(call.names[1:], call.operands[1:], strict=True))
    well_formed = not call.names[0] and len(options) == len(call.names) - 1
    if call.function == "scale":
        if options or not well_formed:
            raise Refusal(f"In {call}, give scale() just one value.", "formula")
        return 1, False
    size = options.pop("", None) or options.pop(SIZE_NAMES[call.function], None)
    raw = options.pop("raw", Keyword("FALSE")) if call.function == "poly" else Keyword("FALSE")
    if (
        well_formed
        and not options
        and raw in (Keyword("TRUE"), Keyword("FALSE"))
        and isinstance(size, Number)
        and size.value in range(1, MAX_SIZE + 1)
    ):
        return int(size.value), raw == Keyword("TRUE")
    raise Refusal(
        f"Write {call.function}({call.operands[0]}, 3), with a {SIZE_NAMES[call.function]} "
        f"from 1 to {MAX_SIZE}.",
        "formula",
    )


def learn_shape(call: Call, values: Floats) -> Shape:
    """`values` are those of every row that has one: R, too, learns before it drops rows."""
    size, raw = shape_options(call)
    name, source = label(str(call)), label(str(call.operands[0]))
    if (distinct := len(np.unique(values))) <= size:
        raise Refusal(
            f"{name} needs at least {size + 1} different values of {source}, and there are "
            f"{distinct}. Use it as a plain number or as a category.",
            "predictors",
        )
    centre, spread = float(values.mean()), float(values.std(ddof=1))
    if call.function == "scale":
        note = f"{name} is ({source} − {number(centre, 6)}) / {number(spread, 6)}."
        return Shape(lambda x: (x[:, None] - centre) / spread, 1, note, spread)
    if raw:
        note = f"The columns of {name} are the powers of {source}."
        return Shape(lambda x: x[:, None] ** np.arange(1, size + 1), size, note)
    if call.function == "ns":
        return _natural_spline(name, values, size)

    def powers(x: Floats) -> Floats:
        return np.vander((x - centre) / spread, size + 1, increasing=True)

    _, triangle = np.linalg.qr(powers(values))
    weights = (np.linalg.inv(triangle) * np.sign(np.diag(triangle)))[:, 1:]
    note = f"The columns of {name} are orthogonal polynomials: read them together, as a curve."
    return Shape(lambda x: powers(x) @ weights, size, note)


def _natural_spline(name: str, values: Floats, size: int) -> Shape:
    from scipy.interpolate import BSpline

    knots = np.quantile(values, np.linspace(0, 1, size + 1))
    if (np.diff(knots) == 0).any():
        raise Refusal(
            f"Too many rows share one value to place the knots of {name}. "
            "Use fewer degrees of freedom, or poly().",
            "predictors",
        )
    padded = np.pad(knots, 3, "edge")
    splines = BSpline(padded, np.eye(size + 3)[:, 1:], 3)
    # Keep the combinations of B-splines that have no curvature at either end.
    straight = np.linalg.qr(splines(knots[[0, -1]], 2).T, mode="complete")[0][:, 2:]

    first_slope, last_slope = splines(knots[[0, -1]], 1) @ straight

    def columns(x: Floats) -> Floats:
        inside = np.clip(x, knots[0], knots[-1])
        found, beyond = splines(inside) @ straight, np.flatnonzero(x != inside)
        overshoot = (x - inside)[beyond, None]
        found[beyond] += overshoot * np.where(overshoot < 0, first_slope, last_slope)
        return found

    places = listed((number(knot, 4) for knot in knots), MAX_SIZE + 1)
    note = f"{name} is a natural cubic spline with knots at {places}: read its columns as a curve."
    return Shape(columns, size, note)
