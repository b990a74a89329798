"""Fits a table to the page, in the same way for Word and PDF. Lengths are in points.

Words wrap and numbers do not. A table that is still too wide is set smaller, and then cut into
panels that each repeat the columns that name the row.
"""

from dataclasses import dataclass
from itertools import pairwise

from analyses.render.lettering import ems
from analyses.render.paper.parts import Cells

PAGE_WIDTH = 481  # A4, less margins of 20 mm
PADDING = 4  # on each side of a cell
SIZES = (9, 8)
LONGEST_WORD = 11  # ems; a longer one may be broken
EASY_WIDTH = 14  # ems; words are not squeezed below it when they could have it
SHORT = 25  # rows, that are kept on one page


@dataclass(frozen=True)
class Panel:
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    widths: list[float]
    indents: list[float]  # keep words off the numbers to their left
    size: int
    unbroken: bool


@dataclass(frozen=True)
class _Column:
    position: int
    least: float  # ems
    most: float


def panels(cells: Cells) -> list[Panel]:
    columns = [_measure(cells, position) for position in range(len(cells.header))]
    for size in SIZES:
        if _fits(columns, size):
            return [_panel(cells, columns, size)]
    size = SIZES[-1]
    names = columns[:1]
    for column in columns[1:]:
        if cells.numeric[column.position] or not _fits([*names, column], size, PAGE_WIDTH / 2):
            break
        names.append(column)
    groups: list[list[_Column]] = [[]]
    for column in columns[len(names) :]:
        if groups[-1] and not _fits([*names, *groups[-1], column], size):
            groups.append([])
        groups[-1].append(column)
    return [_panel(cells, [*names, *group], size) for group in groups]


def _measure(cells: Cells, position: int) -> _Column:
    label, texts = cells.header[position], {row[position] for row in cells.rows}
    widest = max(map(ems, texts), default=0)
    heading = 1.08 * max(map(ems, label.split()), default=1)  # it is bold
    least = max(min(heading, LONGEST_WORD + 1), min(widest, EASY_WIDTH))
    return _Column(position, least, max(least, widest, 1.08 * ems(label)))


def _fits(columns: list[_Column], size: int, room: float = PAGE_WIDTH) -> bool:
    return sum(column.least * size + 2 * PADDING for column in columns) <= room


def _panel(cells: Cells, columns: list[_Column], size: int) -> Panel:
    spare = PAGE_WIDTH - sum(column.least * size + 2 * PADDING for column in columns)
    wanted = sum(column.most - column.least for column in columns) * size
    share = min(spare / wanted, 1) if wanted else 0
    air = min((spare - share * wanted) / len(columns), 3 * size)
    widths = [(c.least + share * (c.most - c.least)) * size + 2 * PADDING + air for c in columns]
    lines = sum(
        max(ems(row[c.position]) * size // width for c, width in zip(columns, widths, strict=True))
        + 1
        for row in cells.rows[: SHORT + 1]
    )
    numeric = [cells.numeric[column.position] for column in columns]
    return Panel(
        header=[cells.header[column.position] for column in columns],
        rows=[[row[column.position] for column in columns] for row in cells.rows],
        numeric=numeric,
        widths=widths,
        indents=[0, *(0.7 * air * (left and not this) for left, this in pairwise(numeric))],
        size=size,
        unbroken=lines <= SHORT,
    )
