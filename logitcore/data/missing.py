"""How people write that a value is missing."""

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
# Only the user knows whether these were measured. The last two often are.
CODES = (-99999, -9999, -999.9, -999, -99.9, -99, 999, 9999, 99999)
WEAK_CODES = (-9, 99)
