"""How numbers and lists are written for people. All rounding for display happens here."""

import math
from collections.abc import Callable, Iterable
from itertools import compress

from logitcore.arrays import Ints

MINUS = "−"
NO_VALUE = "–"


def number(value: float | None, digits: int = 3) -> str:
    """At least `digits` significant digits, keeping trailing zeros and every whole digit."""
    if value is None or math.isnan(value):
        return NO_VALUE
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    if value == 0:
        return "0"
    scientific = f"{value:.{digits - 1}e}"
    mantissa, _, power = scientific.partition("e")
    if -5 <= int(power) < 7:
        return decimal(value, max(digits - 1 - int(power), 0))
    return f"{mantissa}e{int(power)}".replace("-", MINUS)


def decimal(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".replace("-", MINUS)


def exact(value: float) -> str:
    """A value that the user gave or will recognise, with no rounding that they could notice."""
    return f"{value:z.12g}"


def percent(share: float) -> str:
    """Never rounds to 0% or 100%, which would claim certainty."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 < share < 1:
        return ">99.9%"
    return f"{decimal(100 * share, 1)}%"


def change(share: float) -> str:
    size = abs(100 * share)
    text = (
        number(size, 2) if size < 10 or size >= 1e7 else decimal(size, 1 if 99 < size < 100 else 0)
    )
    if -1 <= share < -0.9995:
        text = "99.9"
    return f"{MINUS if share < 0 else '+'}{text}%"


def p_value(p: float) -> str:
    if p < 0.0001:
        return "<0.0001"
    # A fourth decimal where three would hide which side of 0.05 it is on.
    return decimal(p, 4 if p < 0.001 or 0.0495 <= p < 0.05 else 3)


def p_equals(p: float) -> str:
    text = p_value(p)
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def aligned(value: float, places: int) -> str:
    """With the decimals of its neighbours, unless that would leave it under two digits."""
    readable = value == 0 or 10.0 ** (1 - places) <= abs(value) < 1e7
    return decimal(value, places) if readable else number(value, 2 if abs(value) < 1 else 3)


def common_places(values: Iterable[float]) -> int:
    """Decimals that give three digits to most of the values."""
    sizes = sorted(abs(value) for value in values if value)
    return min(max(2 - math.floor(math.log10(sizes[len(sizes) // 4])), 2), 5) if sizes else 2


def near_one(value: float, places: int) -> str:
    """An odds ratio or a probability near 1 carries its information in its distance from 1."""
    distance = abs(value - 1)
    if 1e-9 < distance < 2 * 10.0**-places:
        return decimal(value, 1 - math.floor(math.log10(distance)))
    return number(value) if value >= 100 else aligned(value, places)


def ratio(value: float) -> str:
    return near_one(value, 2)


def probability(value: float) -> str:
    return near_one(value, 3)


def alike(show: Callable[[float], str], *values: float) -> list[str]:
    """An estimate and its limits, with the decimals of whichever `show` gives the most.

    A value with an exponent stays as it is, and so does one of a very different size.
    """
    texts = [show(value) for value in values]
    plain = [math.isfinite(v) and "e" not in text for v, text in zip(values, texts, strict=True)]
    # An estimate near 1 needs extra decimals only if a limit does.
    deciding = [plain[0] and not (abs(values[0] - 1) < 0.1 and any(plain[1:])), *plain[1:]]
    places = max((len(text.partition(".")[2]) for text in compress(texts, deciding)), default=0)
    return [
        decimal(value, places)
        if is_plain
        and (abs(value) < 100 or places < 2)
        and places - len(text.partition(".")[2]) < 3
        else text
        for value, text, is_plain in zip(values, texts, plain, strict=True)
    ]


def round_step(size: float) -> float:
    """The nearest of 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(size))
    steps = (float(f"{lead}e{power}") for lead in (1, 2, 5, 10))
    return min(steps, key=lambda step: abs(math.log(step / size)))


def round_within(value: float, spread: float) -> float:
    """Round to about a hundredth of `spread`, so that the value stated is the value used."""
    return round(value, 1 - math.floor(math.log10(spread))) if spread > 0 else value


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}" + ("" if count == 1 else "s")


def listed(items: Iterable[str], most: int = 5, joiner: str = "and") -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def every(items: Iterable[str], joiner: str = "and") -> str:
    """However many, as a paper must."""
    words = list(items)
    return listed(words, len(words), joiner)


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def quoted_list(items: Iterable[str], joiner: str = "and") -> str:
    return listed(map(quoted, items), joiner=joiner)


def row_list(rows: Ints) -> str:
    return ("row " if len(rows) == 1 else "rows ") + listed(map(str, rows.tolist()))


def tally(successes: float, trials: float, rows: int, pooled_into: int) -> str:
    """Such as "9 of 17 trials (53%) in 4 rows"."""
    single = trials == rows
    size = counted(trials, "row" if single else "trial")
    within = "" if single else f" in {counted(rows, 'row')}"
    pooling = f", pooled into {counted(pooled_into, 'group')}" * bool(pooled_into)
    return f"{successes:,.0f} of {size} ({percent(successes / trials)}){within}{pooling}"
