"""From a grid to named columns of data cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcore.arrays import Ints
from logitcore.data import limits
from logitcore.data.body import data_rows
from logitcore.data.grid import Cells, Grid, RawColumn, Row, matches, select
from logitcore.data.header import Head, Header
from logitcore.data.levels import tidied
from logitcore.data.options import Decision, Notes, Reading
from logitcore.errors import Refusal
from logitcore.wording import listed, quoted, row_list

_LAY_OUT = "Put the column names in one row, with a row for each observation below it."
_NO_ROWS = f"The file has no rows of data under a row of names. {_LAY_OUT}"


def find_table(grid: Grid, reading: Reading, notes: Notes) -> tuple[list[RawColumn], Ints, Ints]:
    """The cells of each column, then the spreadsheet's rows of data and of names."""
    span = grid.occupied[grid.occupied >= reading.first_row - 1]
    if reading.last_row and len(beyond := span[span >= reading.last_row]):
        text = f"Left out {row_list(beyond + 1)}, below the last row that you chose."
        notes.append(Decision(text, {"Read to the end": {"last_row": 0}}))
        span = span[: -len(beyond)]
    top = span[: limits.HEAD_ROWS]
    if len(top) < 2:
        raise Refusal(_NO_ROWS, "file")
    head = Head(grid.rows(top), (top + 1).tolist())
    header = _header(head, reading)
    header_rows = top[header.first : header.last + 1]
    _note_header(grid.occupied[grid.occupied < top[header.first]] + 1, header_rows + 1, notes)
    body = data_rows(grid, head, header_rows, span[header.last + 1 :], reading, notes)
    if not len(body):
        raise Refusal(_NO_ROWS, "file")
    limits.check_shape(len(body), len(grid.columns))
    names = _aligned(grid, header.names, header_rows, body, notes)
    columns = {
        position: select(column, body)
        for position, column in enumerate(_with_merges_filled(grid, body, notes))
        if names[position] or grid.filled[position][body].any()
    }
    has_row_names = len(columns) > 1 and 0 in columns and len(header_rows) and not names[0]
    if has_row_names and not reading.keep_row_names and _counts_rows(columns[0]):
        text = "Left out the unnamed first column, which only numbers the rows."
        notes.append(Decision(text, {"Keep it": {"keep_row_names": True}}))
        del columns[0]
    given = {position: names[position] for position in columns}
    unique = _unique_names(given, notes if len(header_rows) else [])
    raw = [
        RawColumn(name, cells, position in grid.fraction_columns, reading.of(name))
        for name, (position, cells) in zip(unique, columns.items(), strict=True)
    ]
    return raw, body + 1, header_rows + 1


def _header(head: Head, reading: Reading) -> Header:
    if reading.name_rows is not None:
        return head.header_at(0 if reading.first_row else head.first_wide_row(), reading.name_rows)
    if reading.first_row:
        return head.header_at(0, 1)
    _refuse_prose(head)
    return head.find_header()


def _note_header(skipped: Ints, names_at: Ints, notes: Notes) -> None:
    def only(row: int) -> dict[str, dict[str, int]]:
        return {f"The names are in row {row}": {"first_row": int(row), "name_rows": 1}}

    if len(skipped):
        text = f"Skipped {row_list(skipped)} above the column names."
        notes.append(Decision(text, only(skipped[-1])))
    if len(names_at) > 1:
        text = f"Joined {row_list(names_at)} to make the column names."
        notes.append(Decision(text, only(names_at[0]) | only(names_at[1])))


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


def _aligned(grid: Grid, names: Row, header: Ints, body: Ints, notes: Notes) -> Row:
    """The names, once it is sure that every line of a text file has its cells under them."""
    if grid.lengths is None or not len(header):
        return names
    width, lengths = grid.lengths[header].max(), grid.lengths[body]
    if (lengths == width + 1).all() and _has_row_names(grid, body, width):
        notes.append(
            Decision("The rows have one more cell than the header, which was read as row names.")
        )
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
        notes.append(
            Decision(f"The last cells of {row_list(short + 1)} are absent, and count as missing.")
        )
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


def _with_merges_filled(grid: Grid, body: Ints, notes: Notes) -> list[Cells]:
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
        notes.append(
            Decision(f"Merged cells in column {letters} give their value to every row they span.")
        )
    return columns


def column_name(text: str) -> str:
    return tidied(text.replace("`", "'"))  # formulas quote names with backticks


def _unique_names(given: dict[int, str], notes: Notes) -> list[str]:
    tidy = {position: column_name(name) for position, name in given.items()}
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
            notes.append(Decision(f"Column {letter} {fault}, so it is called {quoted(unique)}."))
        names.append(unique)
    return names


def column_letter(position: int) -> str:
    """0 is A and 26 is AA, as in a spreadsheet."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
