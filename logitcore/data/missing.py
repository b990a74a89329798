"""How people write that a value is missing."""

import numpy as np

from logitcore.arrays import Flags, Floats

PLAIN = ("", "NA")  # too usual to deserve a note
_SPREADSHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#N/D")
# "Na" is sodium, and "None" is a level.
ANYWHERE = (
    *PLAIN,
    *("na", "n/a", "N/A", "N/a", "n.a.", "N.A.", "#N/A", "#NA", "<NA>", "NaN", "nan", "NULL"),
    *_SPREADSHEET_ERRORS,
)
# Among categories these can be levels, as in a +/- column.
AMONG_NUMBERS = (".", "-", "--", "---", "–", "—", "?", "null", "Na", "NAN", "missing", "Missing")
EVERY_SPELLING = frozenset(ANYWHERE + AMONG_NUMBERS)
# Only the user knows whether these were measured. The weak ones often are.
_NINES = (-999999, -99999, -9999, -999.9, -999, -99.9, -99, 999, 9999, 99999, 999999)
# A map's empty cells hold the last value that its type of number can.
_NO_DATA = (-2147483648, -2147483647, -32768, -32767, 32767, 65535, 2147483647, 4294967295, 1e20)
_NO_DATA_FROM = 1e30  # such as -3.4028235e+38, to however many digits
WEAK_CODES = (-9, 99)


def are_codes(numbers: Floats) -> Flags:
    return np.isin(numbers, _NINES + _NO_DATA) | (np.abs(numbers) >= _NO_DATA_FROM)
