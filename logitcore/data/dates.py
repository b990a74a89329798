"""Dates as people write them, respelt as 2021-06-30 so that they sort and compare."""

from datetime import date
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Floats
from logitcore.data.grid import TEXT, Cells, matches
from logitcore.data.options import DateOrder, Decision
from logitcore.wording import quoted

DATE_SHARE = 0.9
ISO = r"\d{4}-\d\d-\d\d"
# Plots 1.2.3 and 1-2-10 are no dates: with a short year, these marks need two digits throughout.
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    r"|\d\d?(?:st|nd|rd|th|\.)?[-/ ]?[A-Za-z]{3,9}[-/ .,]*(?:\d{4}|\d\d)"
    r"|[A-Za-z]{3,9}[-/ .]+\d\d?(?:st|nd|rd|th)?[-/ ,]+\d{4}"
)
_CELL = rf"(?P<date>{_DATE})(?P<time>(?:[ T]\d\d?:\d\d.*)?)"
_SWAPPABLE = r"^(\d{4})-(\d\d)-(0\d|1[0-2])$"
_SURE = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%d %B %y", "%b %d %Y", "%B %d %Y")
_BY_ORDER: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


def may_count_days(numbers: Floats | None) -> bool:
    """As a spreadsheet stores the dates from 1941 to 2050."""
    return numbers is not None and bool(
        15_000 < np.fmin.reduce(numbers) <= np.fmax.reduce(numbers) < 55_000
    )


def read_dates(name: str, cells: Cells, chosen: str) -> tuple[Cells, Decision | None] | None:
    """None unless the cells are dates. If their order is in doubt, they keep their spelling."""
    sample = cells.drop_null()[:50]
    if chosen == "text" or 2 * matches(sample, _CELL).sum() <= len(sample):
        return None
    parts = pc.extract_regex(cells, f"^{_CELL}$")
    dates, times = (pc.struct_field(parts, part) for part in ("date", "time"))
    tally = pc.value_counts(dates.drop_null())
    spellings = tally.field("values").to_pandas()
    if swapped := chosen == "swapped":
        spellings, chosen = spellings.str.replace(_SWAPPABLE, r"\1-\3-\2", regex=True), ""
    readings = {o: _parsed(spellings, o) for o in get_args(DateOrder) if chosen in ("", o)}
    if spellings.str.contains("/").all() and not chosen:
        del readings["ymd"]  # 21/06/30 is all but unknown
    counts = {o: tally.field("counts").to_numpy()[r.notna()].sum() for o, r in readings.items()}
    if max(counts.values()) < DATE_SHARE * (len(cells) - cells.null_count):
        return None
    best, *rivals = (order for order in readings if counts[order] == max(counts.values()))
    if rivals := [order for order in rivals if not readings[order].equals(readings[best])]:
        return cells, _question(name, spellings, {o: readings[o] for o in (best, *rivals)})
    if not (chosen or swapped) and (
        doubt := _half_converted(name, spellings, readings[best], best)
    ):
        return cells, doubt
    iso = pa.array(readings[best], TEXT).take(pc.index_in(dates, tally.field("values")))
    respelt = pc.coalesce(pc.binary_join_element_wise(iso, times, pa.scalar("", TEXT)), cells)
    changed = spellings.index[readings[best].notna() & (spellings != readings[best])]
    if not len(changed):
        return respelt, None
    example = f"{quoted(spellings[changed[0]])} was read as {readings[best][changed[0]]}"
    choices = {"Keep them as text": {"dates": "text"}}
    return respelt, Decision(f"{quoted(name)} holds dates: {example}.", choices, name)


def _parsed(spellings: "pd.Series[str]", order: DateOrder) -> "pd.Series[str]":
    words = spellings.str.replace(r"(?i)(\d)(?:st|nd|rd|th)\b", r"\1", regex=True)
    words = words.str.findall(r"\d+|[A-Za-z]+").str.join(" ").str.replace("Sept ", "Sep ")
    dates = pd.Series(pd.NaT, spellings.index, "datetime64[s]")
    for pattern in _SURE + _BY_ORDER[order]:
        found = pd.to_datetime(words, format=pattern, errors="coerce")
        if "%y" in pattern:  # records are of the past, so 65 is 1965
            found = found.mask(found.dt.year > date.today().year, found - pd.DateOffset(years=100))
        dates = dates.fillna(found.where(found.dt.year.between(1500, 2200)))
    return dates.dt.strftime("%Y-%m-%d")


def _question(
    name: str, spellings: "pd.Series[str]", readings: "dict[DateOrder, pd.Series[str]]"
) -> Decision:
    at = int(pd.DataFrame(readings).nunique(axis=1, dropna=False).argmax())
    meanings = " or ".join(dates[at] for dates in readings.values() if pd.notna(dates[at]))
    return Decision(
        f"In {quoted(name)}, the date {quoted(spellings[at])} could be {meanings}.",
        {_ORDER_NAMES[order].capitalize(): {"dates": order} for order in readings},
        name,
        asks=True,
    )


def _half_converted(
    name: str, spellings: "pd.Series[str]", dates: "pd.Series[str]", order: DateOrder
) -> Decision | None:
    """A spreadsheet of another country converts 03/06/2021 the wrong way round, and leaves
    13/06/2021 as text."""
    converted = spellings.str.fullmatch(ISO)
    could_be_swapped = dates.str[8:] <= "12"
    would_differ = converted & (dates.str[5:7] != dates.str[8:])
    if converted.all() or not would_differ.any() or (converted != could_be_swapped).any():
        return None
    return Decision(
        f"In {quoted(name)}, only the dates up to the 12th are true dates, such as "
        f"{spellings[would_differ].iloc[0]}. A spreadsheet may have swapped their day and month.",
        {"Swap them back": {"dates": "swapped"}, "They are right": {"dates": order}},
        name,
        asks=True,
    )
