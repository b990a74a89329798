"""Which of the first rows name the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from logitcore.data.grid import Row
from logitcore.data.missing import EVERY_SPELLING
from logitcore.errors import Refusal
from logitcore.wording import quoted_list

NUMBER_LIKE = re.compile(r"(?!0/1$|1/0$)[-+−<>~≤≥]? ?[.,]?\d[\d.,:/'’\s-]*(?:[eE][-+]?\d+)?[%+]?")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµμn]?[gmlL][23²³]?|%|°.?|ha|h|s|min|days?|years?")


@dataclass(frozen=True)
class Header:
    first: int  # positions among the rows given
    last: int
    names: Row


def is_comment(row: Row) -> bool:
    return row[0].startswith("#") and row[0] not in EVERY_SPELLING


class Head:
    """The first rows that are not blank. The lower half shows what the data look like."""

    def __init__(self, rows: list[Row], row_numbers: list[int]) -> None:
        self.rows = rows
        self.row_numbers = row_numbers
        data = list(zip(*rows[len(rows) // 2 :], strict=True))
        self.used = [i for i, cells in enumerate(data) if 2 * _filled(cells) >= len(cells)]
        self.numeric = [i for i, cells in enumerate(data) if _mostly_numbers(cells)]
        self.tallies = [Counter(cells) for cells in zip(*rows, strict=True)]

    def find_header(self) -> Header:
        at = self.first_wide_row()
        at = next((i for i in range(at + 1, len(self.rows) - 1) if self._outranks(i, at)), at)
        row = self.rows[at]
        if self._is_data(row):
            raise Refusal(
                f"Row {self.row_numbers[at]} holds data ({quoted_list([c for c in row if c])}) "
                "where the column names should be. Add a row of names above it, "
                "or say that there is none.",
                "file",
            )
        if self._adjacent(at) and self._continues(row, self.rows[at + 1]):
            return self.header_at(at, 2)
        if at and self._adjacent(at - 1) and self._groups(self.rows[at - 1], row):
            return self.header_at(at - 1, 2)
        return self.header_at(at, 1)

    def header_at(self, first: int, count: int) -> Header:
        rows = self.rows[first : first + count] or [[""] * len(self.rows[0])]
        return Header(first, first + count - 1, reduce(_joined, rows))

    def is_labels(self, row: Row) -> bool:
        """Whether the row has words where the data have numbers."""
        cells = [row[i] for i in self.numeric if row[i] not in EVERY_SPELLING]
        return bool(cells) and not any(NUMBER_LIKE.fullmatch(cell) for cell in cells)

    def first_wide_row(self) -> int:
        has_columns = len(self.used) > 1 or any(
            _filled(row) > 1 and self.is_labels(row) for row in self.rows
        )
        enough = max(2 if has_columns else 1, (len(self.used) + 1) // 2)
        wide = [i for i, row in enumerate(self.rows) if _filled(row) >= enough] or [0]
        if (
            wide[0]
            and self._is_data(self.rows[wide[0]])
            and self._is_complete(self.rows[wide[0] - 1])
        ):
            return wide[0] - 1  # one name, beside R's unnamed row names
        for at, below in pairwise(wide):
            row, following = self.rows[at], self.rows[below]
            is_remark = is_comment(row) or row[0].endswith(":")
            # "# eggs" can also be the first column's name.
            if not is_remark or self._is_data(following) or self._recurs(following):
                return at
        return wide[0]

    def _outranks(self, lower: int, upper: int) -> bool:
        """Whether the upper row was only a title that happened to fill several cells."""
        row, above = self.rows[lower], self.rows[upper:lower]
        if lower > upper + 20 or not self._is_complete(row) or not self._is_fresh_labels(row):
            return False
        if lower == upper + 1 and not self._adjacent(upper):
            return True
        is_grouped = lower == upper + 1 and not all(row[i] for i in self.used)
        widest = max(_filled([title[i] for i in self.used]) for title in above)
        return not is_grouped and widest < _filled([row[i] for i in self.used])

    def _continues(self, upper: Row, lower: Row) -> bool:
        if not self._is_fresh_labels(lower):
            return self._interlock(upper, lower)
        labels = [lower[i] for i in self.numeric if lower[i] not in EVERY_SPELLING]
        # "ND, ND" under complete names is a first row of strays.
        are_units = len(set(labels)) > 1 or any(map(_UNIT.fullmatch, labels))
        return are_units or not self._is_complete(upper)

    def _interlock(self, upper: Row, lower: Row) -> bool:
        """Labels under a merged name can be numbers, such as years. Each row fills the other."""
        gaps = [i for i in self.used if not upper[i]]
        if not gaps or not all(lower[i] for i in gaps):
            return False
        first = self.used[0]
        return not lower[first] and self.tallies[first][""] == 1

    def _groups(self, upper: Row, lower: Row) -> bool:
        """Whether a sparse row above is needed to tell the columns apart."""
        if self._is_complete(lower) or is_comment(upper):
            return False
        names = [name for name in lower if name]
        fills_gap = any(upper[i] and not lower[i] for i in self.used)
        return (_filled(upper) > 1 or not upper[0]) and (fills_gap or len(set(names)) < len(names))

    def _adjacent(self, at: int) -> bool:
        return self.row_numbers[at + 1 : at + 2] == [self.row_numbers[at] + 1]

    def _is_complete(self, row: Row) -> bool:
        names = [name for name in row if name]
        # R leaves the first column unnamed.
        return all(row[i] for i in self.used[1:]) and len(set(names)) == len(names)

    def _is_fresh_labels(self, row: Row) -> bool:
        return self.is_labels(row) and not self._recurs(row)

    def _recurs(self, row: Row) -> bool:
        """Whether a cell comes again in its column. A name would not, short of a second header."""
        copies = max(1, self.rows.count(row))
        return any(
            cell not in EVERY_SPELLING and self.tallies[i][cell] > copies
            for i, cell in enumerate(row)
        )

    def _is_data(self, row: Row) -> bool:
        if not self.numeric:
            return all(self.tallies[i][row[i]] > 2 for i in self.used)
        cells = [row[i] for i in self.numeric if row[i] not in EVERY_SPELLING]
        if not cells or not all(NUMBER_LIKE.fullmatch(cell) for cell in cells):
            return False
        # Columns can be named for years, dates or visits 1, 2, 3.
        are_years = all(re.search(r"^(19|20)\d\d\b|[-/](19|20)\d\d$", cell) for cell in cells)
        are_visits = cells == [str(n + 1) for n in range(len(cells))] and len(cells) > 2
        words = ["" if i in self.numeric else cell for i, cell in enumerate(row)]
        return len(cells) < 2 or self._recurs(words) or not (are_years or are_visits)


def _filled(cells: Row | tuple[str, ...]) -> int:
    return len(cells) - cells.count("")


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    known = [cell for cell in cells if cell not in EVERY_SPELLING]
    return 2 * sum(NUMBER_LIKE.fullmatch(cell) is not None for cell in known) > len(known)


def _joined(upper: Row, lower: Row) -> Row:
    """An upper name spans the named columns to its right, as a merged cell does."""
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or (group if below else "")
        below = "" if below in ("-", "–") else below  # no unit
        names.append(group if group == below else f"{group} {below}".strip())
    return names
