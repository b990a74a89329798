"""Which character parts the columns of a text file.

General sniffers take the comma in `mass, g;length, mm` over `1,5;2,5`, and a column of decimal
commas for two columns. Here the separator must also run through the line of column names.
"""

import re
from collections import Counter
from itertools import groupby

from logitcore.data.limits import HEAD_ROWS

QUOTED_CELL = r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"'
NO_SEPARATOR = "\x1f"  # a table of one column
_BY_PREFERENCE = "\t;|,"  # the comma is last because it also occurs in numbers and names


def outline(head: str) -> list[str]:
    """The first lines, without comments or what is inside quotation marks."""
    lines = [line for line in re.sub(QUOTED_CELL, "q", head).split("\n") if line.strip()]
    return ([line for line in lines if not line.startswith("#")] or lines)[:HEAD_ROWS]


def find_separator(lines: list[str]) -> str:
    width, count = Counter(len(re.findall("[^ \t]+", line)) for line in lines).most_common(1)[0]
    candidates = [mark for mark in _BY_PREFERENCE if _parts_columns(mark, lines)]
    if width > 1 and count == len(lines):  # spaces fit every line, so a rival must do as well
        candidates = [mark for mark in candidates if all(mark in line for line in lines[1:])]
    if candidates:
        return max(candidates, key=lambda mark: _longest_run(mark, lines))
    return " " if width > 1 and count >= 0.8 * (len(lines) - 2) else NO_SEPARATOR


def _parts_columns(mark: str, lines: list[str]) -> bool:
    holding = [line for line in lines if mark in line]
    if 3 * len(holding) < len(lines):
        return False
    if mark != ",":
        return True
    only_decimal = sum(not re.search(r"(?<!\d),|,(?!\d)|,\d+,", line) for line in holding)
    return only_decimal < len(holding) or mark in lines[0]


def _longest_run(mark: str, lines: list[str]) -> int:
    return max(len(list(run)) for holds, run in groupby(lines, lambda x: mark in x) if holds)
