"""Numbers as people write them: decimal commas, thousands marks and percentages."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Flags, Floats
from logitcore.data.grid import Cells, blanked, matches

OTHER_MARK = {".": ",", ",": "."}
_SPACER = "[ \u00a0\u202f\u2009'’]"
_SIGN = "[-+−–]?"
_PERCENT = "[ \u00a0\u202f]?%"
_ENDING = rf"(?:[eE][-+]?\d+|{_PERCENT})?"
_EITHER_WAY = rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}"


def _pattern(decimal: str) -> str:
    group = f"[{OTHER_MARK[decimal]}]"
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_SPACER}\d{{3}})+)"
    lakhs = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|" if decimal == "." else ""
    return rf"{_SIGN}(?:(?:{lakhs}{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+){_ENDING}"


def plain_numbers(cells: Cells) -> Floats | None:
    """The fast path, for a column with nothing but ordinary numbers and nulls."""
    try:
        cells[:100].cast(pa.float64())  # a cast is slow to fail on a long column
        numbers = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return numbers if np.isfinite(numbers).sum() == len(cells) - cells.null_count else None


@dataclass(frozen=True)
class Numerals:
    """Cells, and what each could mean under a decimal point and under a decimal comma."""

    cells: Cells

    @cached_property
    def fits(self) -> dict[str, Flags]:
        return {mark: matches(self.cells, _pattern(mark)) for mark in OTHER_MARK}

    @cached_property
    def are_numbers(self) -> Flags:
        return self.fits["."] | self.fits[","]

    @cached_property
    def either_way(self) -> Flags:
        """Cells such as 1,234 and 1.234."""
        return matches(self.cells, _EITHER_WAY)

    @cached_property
    def percentages(self) -> Flags:
        return self.holding("%") & self.are_numbers

    def holding(self, mark: str) -> Flags:
        found = pc.match_substring(self.cells, mark).fill_null(False)
        return found.to_numpy(zero_copy_only=False)

    def proving(self, mark: str) -> Flags:
        """Cells that are numbers only if this is the decimal mark."""
        return self.fits[mark] & ~self.fits[OTHER_MARK[mark]]

    def read(self, with_comma: Flags, readable: Flags) -> tuple[Cells, Floats]:
        """Each readable cell's spelling with a decimal point, and its value."""
        text = pc.replace_substring(self.cells, ",", "")
        if with_comma.any():
            pointed = pc.replace_substring(pc.replace_substring(self.cells, ".", ""), ",", ".")
            text = pc.if_else(with_comma, pointed, text)
        text = blanked(text, ~readable)
        if (numbers := plain_numbers(text)) is None:
            text = pc.replace_substring_regex(text, _SPACER, "")
            text = pc.replace_substring_regex(text, "[−–]", "-")
            values = pc.replace_substring(text, "%", "e-2").cast(pa.float64())
            numbers = values.to_numpy(zero_copy_only=False)
        return pc.coalesce(text, self.cells), np.where(np.isfinite(numbers), numbers, np.nan)
