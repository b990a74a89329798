"""Whether a step that names a value is about particular cells, or about any that hold it."""

import re

import numpy as np

from logitcore.arrays import Floats
from logitcore.data.dates import ISO, as_days, day_numbers
from logitcore.data.missing import are_codes
from logitcore.data.table import Column


def _amounts(column: Column) -> Floats:
    """NaN where a cell is neither a number nor a date."""
    if column.is_date:
        return day_numbers(as_days(column.text))
    return np.full(len(column.text), np.nan) if column.numbers is None else column.numbers


def is_measurement(column: Column, value: str) -> bool:
    """Another row could truly have it, as it could not have "<0.5" or -999."""
    amounts = _amounts(column.where(column.holds(value)))
    return bool((np.isfinite(amounts) & ~are_codes(amounts)).any())


def is_slip(column: Column, value: str, to: str) -> bool:
    """A number or date that was put right in the one cell that had it, which says nothing of other
    rows. One that was made missing may be a code instead, if it lies beyond the rest."""
    cells = column.holds(value)
    if cells.sum() != 1:
        return False
    amounts = _amounts(column)
    own, others = amounts[cells][0], amounts[~cells]
    if column.is_date and to and not re.match(ISO, to):  # the name of a season, say
        return False
    return bool(np.isfinite(own) and (to or ((others <= own).any() and (others >= own).any())))
