"""Dates as people write them, respelt as 2021-06-30 so that they sort and compare."""

from datetime import date
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Flags, Floats
from logitcore.data.grid import TEXT, Cells, flags, matches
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


def as_days(text: "pd.Series[str]") -> "pd.Series[pd.Timestamp]":
    """Of cells as the reader spells dates, without their times. NaT for any other."""
    days = text.str.extract(f"^({ISO})(?:$|[ T])", expand=False)
    return pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")


def day_numbers(days: "pd.Series[pd.Timestamp]") -> Floats:
    return np.asarray((days - pd.Timestamp(0)).dt.days, float)


class _Spellings:
    """The distinct ways in which cells spell a date."""

    def __init__(self, cells: Cells) -> None:
        parts = pc.extract_regex(cells, f"^{_CELL}$")
        dates, self._times = (pc.struct_field(parts, part) for part in ("date", "time"))
        tally = pc.value_counts(dates.drop_null())
        self._cells, self._places = cells, pc.index_in(dates, tally.field("values"))
        self.texts: pd.Series[str] = tally.field("values").to_pandas()
        self.counts = tally.field("counts").to_numpy()

    def readings(self, also: str = "") -> "dict[DateOrder, pd.Series[str]]":
        """In each order that is likely, and in `also`. 21/06/30 is all but unknown."""
        unlikely = "ymd" if self.texts.str.contains("/").all() and also != "ymd" else ""
        return {o: _parsed(self.texts, o) for o in get_args(DateOrder) if o != unlikely}

    def respelt(self, dates: "pd.Series[str]") -> Cells:
        iso = pa.array(dates, TEXT).take(self._places)
        timed = pc.binary_join_element_wise(iso, self._times, pa.scalar("", TEXT))
        return pc.coalesce(timed, self._cells)

    def cells_with(self, chosen: "pd.Series[bool]") -> Flags:
        return flags(pa.array(chosen, pa.bool_()).take(self._places))


class Dates(NamedTuple):
    cells: Cells
    decision: Decision | None
    order: DateOrder | Literal[""] = ""  # unless every order would give the same


def read_dates(name: str, cells: Cells, chosen: str) -> Dates | None:
    """None unless the cells are dates. If their order is in doubt, they keep their spelling."""
    sample = cells.drop_null()[:50]
    if chosen == "text" or 2 * matches(sample, _CELL).sum() <= len(sample):
        return None
    found = _Spellings(cells)
    if swapped := chosen == "swapped":
        found.texts, chosen = found.texts.str.replace(_SWAPPABLE, r"\1-\3-\2", regex=True), ""
    spellings, possible = found.texts, found.readings(chosen)
    readings = {order: dates for order, dates in possible.items() if chosen in ("", order)}
    counts = {order: found.counts[dates.notna()].sum() for order, dates in readings.items()}
    if max(counts.values()) < DATE_SHARE * (len(cells) - cells.null_count):
        return None
    best, *rivals = (order for order in readings if counts[order] == max(counts.values()))
    dates = readings[best]
    if rivals := [order for order in rivals if not readings[order].equals(dates)]:
        return Dates(cells, _question(name, spellings, {o: readings[o] for o in (best, *rivals)}))
    if not (chosen or swapped) and (suspect := _half_converted(spellings, dates)).any():
        return Dates(cells, _swap_question(name, spellings[suspect].iloc[0], best))
    matters = any(not other.equals(dates) for other in possible.values())
    changed, note = spellings.index[dates.notna() & (spellings != dates)], None
    if len(changed):
        example = f"{quoted(spellings[changed[0]])} was read as {dates[changed[0]]}"
        choices = {"Keep them as text": {"dates": "text"}}
        note = Decision(f"{quoted(name)} holds dates: {example}.", choices, name)
    return Dates(found.respelt(dates), note, best if matters else "")


def read_like(cells: Cells, settled: DateOrder | Literal[""]) -> tuple[Cells, Flags]:
    """However few of the cells are dates, and which of them could be either of two. The order that
    another file `settled` holds, unless one of these dates contradicts it."""
    found = _Spellings(cells)
    if not len(found.texts):
        return cells, np.zeros(len(cells), bool)
    readings = pd.DataFrame(found.readings(settled))
    are_dates = readings.notna().any(axis=1)
    fitting = [o for o in readings if settled in ("", o) and readings[o][are_dates].notna().all()]
    readings = readings[fitting] if fitting else readings
    dates = readings.bfill(axis=1).iloc[:, 0]
    unsure = (readings.nunique(axis=1) > 1) | _half_converted(found.texts, dates)
    return found.respelt(dates), found.cells_with(unsure)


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


def _half_converted(spellings: "pd.Series[str]", dates: "pd.Series[str]") -> "pd.Series[bool]":
    """A spreadsheet of another country converts 03/06/2021 the wrong way round, and leaves
    13/06/2021 as text. These are the dates that it may have changed."""
    converted, known = spellings.str.fullmatch(ISO), dates.notna()
    could_be_swapped = dates.str[8:] <= "12"
    is_half = bool(not converted[known].all() and (converted == could_be_swapped)[known].all())
    return converted & known & (dates.str[5:7] != dates.str[8:]) & is_half


def _swap_question(name: str, example: str, order: DateOrder) -> Decision:
    return Decision(
        f"In {quoted(name)}, only the dates up to the 12th are true dates, such as "
        f"{example}. A spreadsheet may have swapped their day and month.",
        {"Swap them back": {"dates": "swapped"}, "They are right": {"dates": order}},
        name,
        asks=True,
    )
