"""Which rows under the column names are data."""

import re

import numpy as np

from logitcore.arrays import Floats, Ints
from logitcore.data.grid import Grid, Row, among, matches, may_hold, select
from logitcore.data.header import NUMBER_LIKE, Head, is_comment
from logitcore.data.missing import EVERY_SPELLING
from logitcore.data.numerals import Numerals
from logitcore.data.options import Decision, Notes, Reading
from logitcore.errors import Refusal
from logitcore.wording import quoted, row_list

_SUMMARY_LABEL = (
    r"(?i:(?:grand |sub-?)?totals?|sum|mean|average|summe|gesamt|totaal|moyenne|median"
    r"|st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)\.?):?"
)
# These can be codes, such as N for north, so they count only below a label that is sure.
_FURTHER_LABEL = r"(?i:n|s\.?[de]\.?|sem|count|min(?:imum)?|max(?:imum)?|var(?:iance)?|cv):?"
_LEVEL_LABEL = r"(?i:total|sum|mean|average)"  # which can also name a treatment or a grade
_FOOTER_ROWS = 20
_KEEP = {"Keep such rows": {"keep_rows": True}}


def data_rows(
    grid: Grid, head: Head, header: Ints, body: Ints, reading: Reading, notes: Notes
) -> Ints:
    """Those of `body` that are not comments, repeated names or a footer."""
    if reading.keep_rows:
        return body
    for kind, found in (
        ("a row of dashes", _dashes(grid, body[:1])),
        ("a comment", _comments(grid, body)),
        ("a repeat of the column names", _repeats(grid, body, header)),
    ):
        if len(found):
            notes.append(Decision(f"Left out {row_list(found + 1)} as {kind}.", _KEEP))
            body = np.setdiff1d(body, found, assume_unique=True)
    if not reading.last_row:
        body = _without_footer(grid, head, body, notes)
        _refuse_second_table(grid, head, body)
    return body


def _dashes(grid: Grid, first: Ints) -> Ints:
    """A rule under the names, or a row of units in which no column has one."""
    cells = {cell for row in grid.rows(first) for cell in row}
    are_dashes = all(re.fullmatch(r"[(\[]?[-–:=]*[)\]]?", cell) for cell in cells)
    return first if are_dashes and len(grid.columns) > 1 else first[:0]


def _comments(grid: Grid, body: Ints) -> Ints:
    if not may_hold(grid.columns[0], "#"):
        return body[:0]
    marked = body[matches(grid.columns[0], "(?s)#.*")[body]]
    if 2 * len(marked) > len(body):  # tags such as "#12"
        return marked[:0]
    are_comments = [
        is_comment(row) and (not any(row[1:]) or re.match(r"#+ \D", " ".join(row)) is not None)
        for row in grid.rows(marked)
    ]
    return marked[np.array(are_comments, bool)]


def _repeats(grid: Grid, body: Ints, header: Ints) -> Ints:
    found = [body[:0]]
    for names in grid.rows(header):
        same = body
        for column, name in zip(grid.columns, names, strict=True):
            if len(same):
                same = same[among(select(column, same), [name])]
        found.append(same)
    return np.concatenate(found)


def _without_footer(grid: Grid, head: Head, body: Ints, notes: Notes) -> Ints:
    tail = body[1:][-_FOOTER_ROWS:]
    footer, sure = Notes(), 0
    for position, row in zip(tail[::-1], grid.rows(tail)[::-1], strict=True):
        column, label = next((i, cell) for i, cell in enumerate(row) if cell)
        is_further = _is_summary(row[column:], _FURTHER_LABEL)
        is_summary = is_further or _is_summary(row[column:], _SUMMARY_LABEL)
        if not (is_summary or _is_remark(head, row, column)):
            break
        if among(grid.columns[column], [label]).sum() > 1:  # a level, then
            break
        kind = "a summary of the rows above" if is_summary else "a remark under the table"
        text = f"Left out row {position + 1} ({quoted(label)}) as {kind}."
        footer.append(Decision(text, {"Keep it": {"last_row": int(position) + 1}}))
        sure = sure if is_further else len(footer)
    if sure and _is_last_level(grid, body[: len(body) - sure + 1]):
        sure -= 1
    notes.extend(reversed(footer[:sure]))
    return body[: len(body) - sure]


def _is_last_level(grid: Grid, body: Ints) -> bool:
    """As the "Total" after "None" and "Partial" is: a row like the one before it, with numbers of
    the usual size that sum up nothing."""
    before, last = grid.rows(body[-2:])
    column, label = next((i, cell) for i, cell in enumerate(last) if cell)
    if not re.fullmatch(_LEVEL_LABEL, label) or NUMBER_LIKE.fullmatch(before[column]):
        return False
    if body[-1] - body[-2] > 1 or any(a and not b for a, b in zip(before, last, strict=True)):
        return False
    is_usual = False
    for cells, written in zip(grid.columns, last, strict=True):
        numerals = Numerals(select(cells, body))
        for mark, fits in numerals.fits.items():
            if fits[-1] and fits[:-1].any():
                _, numbers = numerals.read(np.full(len(body), mark == ","), fits)
                above, own = numbers[:-1][fits[:-1]], numbers[-1]
                if _sums_up(above, own, len(written.partition(mark)[2])):
                    return False
                is_usual |= bool(abs(own) <= 3 * np.abs(above).max())
    return is_usual


def _sums_up(above: Floats, own: float, decimals: int) -> bool:
    is_sum = above.any() and np.isclose(own, above.sum(), rtol=0.02)
    rounding = max(10.0**-decimals / 2, abs(own) / 100)
    return bool(is_sum or (np.ptp(above) > 0 and abs(own - above.mean()) <= rounding))


def _is_summary(cells: Row, label: str) -> bool:
    return bool(re.fullmatch(label, cells[0])) and all(
        cell in EVERY_SPELLING or NUMBER_LIKE.fullmatch(cell) for cell in cells[1:]
    )


def _is_remark(head: Head, row: Row, column: int) -> bool:
    """Words at the left edge, in a row that is too empty to analyse."""
    label, others = row[column], [cell for cell in row[column + 1 :] if cell]
    if len(head.used) < 2 or column > head.used[0] or NUMBER_LIKE.fullmatch(label):
        return False
    if others:
        is_phrase = re.match(r"\w+:( |$)", label) or (column in head.numeric and " " in label)
        return bool(is_phrase) and 2 * len(others) < len(head.used)
    is_no_code = " " in label or not any(map(str.isalnum, label))
    return label not in EVERY_SPELLING and (column in head.numeric or is_no_code)


def _refuse_second_table(grid: Grid, head: Head, body: Ints) -> None:
    after_gaps = body[1:][np.diff(body) > 1][:1000]
    for position, row in zip(after_gaps, grid.rows(after_gaps), strict=True):
        labels = [row[i] for i in head.numeric if row[i] not in EVERY_SPELLING]
        if len(labels) > 1 and head.is_labels(row):
            raise Refusal(
                f"A second table seems to start in row {position + 1} ({quoted(labels[0])}). "
                "Give each table a sheet or file of its own, or say which row is the last.",
                "file",
            )
