"""From a grid to named columns of data cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Ints
from logitcore.data import limits
from logitcore.data.body import data_rows
from logitcore.data.grid import Cells, Grid, RawColumn, Row, matches, select
from logitcore.data.header import Head
from logitcore.data.levels import tidied
from logitcore.errors import Refusal
from logitcore.wording import listed, quoted, row_list

_LAY_OUT = "Put the column names in one row, with a row for each observation below it."


def find_table(grid: Grid, notes: list[str]) -> tuple[list[RawColumn], Ints]:
    """The cells of each column, and the spreadsheet's number for each row."""
    top = grid.occupied[: limits.HEAD_ROWS]
    if len(top) < 2:
        raise Refusal(f"The file has no rows of data under a row of names. {_LAY_OUT}", "file")
    head = Head(grid.rows(top), (top + 1).tolist())
    _refuse_prose(head)
    header = head.find_header()
    header_rows = top[header.first : header.last + 1]
    if header.first:
        notes.append(f"Skipped {row_list(top[: header.first] + 1)} above the column names.")
    if len(header_rows) > 1:
        notes.append(f"Joined {row_list(header_rows + 1)} to make the column names.")
    body = data_rows(grid, head, header_rows, notes)
    if not len(body):
        raise Refusal(f"The file has no rows of data under a row of names. {_LAY_OUT}", "file")
    limits.check_shape(len(body), len(grid.columns))
    names = _aligned(grid, header.names, header_rows, body, notes)
    columns = {
        position: select(column, body)
        for position, column in enumerate(_with_merges_filled(grid, body, notes))
        if names[position] or grid.filled[position][body].any()
    }
    if len(columns) > 1 and 0 in columns and not names[0] and _counts_rows(columns[0]):
        notes.append("Left out the unnamed first column, which only numbers the rows.")
        del columns[0]
    unique = _unique_names({position: names[position] for position in columns}, notes)
    return [
        RawColumn(name, cells, position in grid.fraction_columns)
        for name, (position, cells) in zip(unique, columns.items(), strict=True)
    ], body + 1


def _refuse_prose(head: Head) -> None:
    cells = [cell for row in head.rows for cell in row if cell]
    is_wordy = sum(len(cell.split()) for cell in cells) > 2 * len(cells)
    sentences = sum("".join(row).endswith((".", "!", "?")) for row in head.rows)
    is_prose = (is_wordy or 2 * sentences > len(head.rows)) and len(set(cells)) > 0.7 * len(cells)
    is_unsplit = len(head.used) == 1 and all(any(m in c for m in ",;\t") for c in cells)
    if not head.numeric and (is_prose or is_unsplit):
        raise Refusal(
            f"The file holds lines of text, such as {quoted(' '.join(head.rows[0]))}, not columns. "
            + _LAY_OUT,
            "file",
        )


def _aligned(grid: Grid, names: Row, header: Ints, body: Ints, notes: list[str]) -> Row:
    """The names, once it is sure that every line of a text file has its cells under them."""
    if grid.lengths is None:
        return names
    width, lengths = grid.lengths[header].max(), grid.lengths[body]
    if (lengths == width + 1).all() and _has_row_names(grid, body, width):
        notes.append("The rows have one more cell than the header, which was read as row names.")
        names, width = ["", *names[:-1]], width + 1
    is_short = lengths < width
    is_misfit = is_short & (grid.separator == " ")
    for filled in grid.filled[width:]:
        is_misfit |= filled[body]
    if is_misfit.any():
        first = body[is_misfit][:1]
        cells = grid.rows(first)[0][: grid.lengths[first[0]]]
        cause = "Put quotation marks around any value that contains the separator"
        if grid.separator == " ":
            cause = "Write NA for missing values and put quotation marks around values with spaces"
        raise Refusal(
            f"Row {first[0] + 1} has {len(cells)} cells ({quoted(' | '.join(cells))}), but "
            f"row {header[0] + 1} names {width} columns. {cause}, and give every column a name.",
            "file",
        )
    last_named = max(i for i, name in enumerate(names) if name)
    if len(short := body[lengths <= last_named]):
        notes.append(f"The last cells of {row_list(short + 1)} are absent, and count as missing.")
    return names


def _has_row_names(grid: Grid, body: Ints, width: int) -> bool:
    """R's write.table gives the row names no heading, not even an empty one."""
    if not grid.filled[width][body].any():
        return False
    # Unquoted decimal commas add a cell too.
    if grid.separator == "," and not grid.quotes_rows:
        return False
    return len(pc.unique(select(grid.columns[0], body))) == len(body)


def _counts_rows(cells: Cells) -> bool:
    if not matches(cells, r"\d{1,9}").all():
        return False
    return bool((np.diff(cells.cast(pa.int64()).to_numpy()) > 0).all())


def _with_merges_filled(grid: Grid, body: Ints, notes: list[str]) -> list[Cells]:
    columns = list(grid.columns)
    sources: dict[int, Ints] = {}
    for (top, left), (bottom, _) in grid.merges:
        if body[0] <= top < bottom and top <= body[-1] and left < len(columns):
            if left not in sources:
                sources[left] = np.arange(len(columns[left]))
            sources[left][top : bottom + 1] = top
    for position, source in sources.items():
        columns[position] = columns[position].take(source)
    if sources:
        letters = listed([column_letter(position) for position in sorted(sources)])
        notes.append(f"Merged cells in column {letters} give their value to every row they span.")
    return columns


def _unique_names(given: dict[int, str], notes: list[str]) -> list[str]:
    # Formulas quote names with backticks.
    tidy = {position: tidied(name.replace("`", "'")) for position, name in given.items()}
    names: list[str] = []
    for position, name in tidy.items():
        letter = column_letter(position)
        unique = stem = name or f"column_{letter}"
        copy = 1
        while unique in names or (unique != name and unique in tidy.values()):
            copy += 1
            unique = f"{stem}_{copy}"
        if unique != name:
            fault = f"repeats the name {quoted(name)}" if name else "has no name"
            notes.append(f"Column {letter} {fault}, so it is called {quoted(unique)}.")
        names.append(unique)
    return names


def column_letter(position: int) -> str:
    """0 is A and 26 is AA, as in a spreadsheet."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
