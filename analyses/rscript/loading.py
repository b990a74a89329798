"""How the script gets the table as it was read: from a clean CSV, or written out in full."""

from collections.abc import Iterator

from analyses.render.clean_csv import needs_marks
from analyses.rscript.frame import ROW, Frame, parsed, suits_numbers
from analyses.rscript.text import call, comment, string, vector
from logitcore.data.table import Table

MAX_AT_ONCE = 1_000  # Rscript parses an unfinished statement again for each further line


def frame_of(table: Table) -> Frame:
    frame = Frame(table)
    # Names that R can use as they are have first claim on themselves.
    for column in sorted(table.columns, key=lambda c: not (c.isascii() and c.isidentifier())):
        frame.names[column] = frame.new_name(column)
    frame.numeric = {name for name, column in table.columns.items() if suits_numbers(column)}
    return frame


def renaming_lines(frame: Frame) -> Iterator[str]:
    for column, name in frame.names.items():
        if name != column:
            yield comment(f"{name} is the column {string(column)}.")


def inline_lines(frame: Frame) -> Iterator[str]:
    rows = frame.table.rows
    yield f"d <- data.frame({ROW} = {rows[0]}:{rows[0] + len(rows) - 1})"
    if rows[-1] - rows[0] >= len(rows):
        yield from _assignments(f"d${ROW}", list(map(str, rows)))
    for name, column in frame.table.columns.items():
        found = column.categories
        literals = [*frame.literals(name, found.levels), "NA"]
        yield from _assignments(frame.cells(name), [literals[c] for c in found.codes.tolist()])


def _assignments(cells: str, values: list[str]) -> Iterator[str]:
    if len(values) <= MAX_AT_ONCE:
        yield f"{cells} <- {vector(values)}"
        return
    yield f"{cells} <- NA"
    for start in range(0, len(values), MAX_AT_ONCE):
        part = values[start : start + MAX_AT_ONCE]
        yield f"{cells}[{start + 1}:{start + len(part)}] <- {vector(part)}"


def file_lines(frame: Frame, path: str, every_column: list[str]) -> Iterator[str]:
    columns = frame.table.columns
    options = ['colClasses = "character"', 'na.strings = ""', "check.names = FALSE"]
    yield f"d <- {call('read.csv', [string(path), *options])}"
    yield f"d <- d[{vector(['1', *(str(every_column.index(name) + 2) for name in columns)])}]"
    yield f"names(d) <- {vector(map(string, [ROW, *(frame.names[name] for name in columns)]))}"
    if any(needs_marks(column.text).any() for column in columns.values()):
        yield "# The file has an apostrophe before any text that a spreadsheet would run."
        yield """d[] <- lapply(d, function(cells) sub("^'", "", cells))"""
    yield f"d${ROW} <- as.numeric(d${ROW})"
    for name in (name for name in columns if name in frame.numeric):
        yield f"{frame.cells(name)} <- {parsed(columns[name], frame.cells(name))}"
