"""How the script gets the table as it was read: from a clean CSV, or written out in full."""

from collections.abc import Iterator

from analyses.rscript.clean_csv import needs_marks
from analyses.rscript.frame import ROW, Frame, parsed, suits_numbers
from analyses.rscript.text import call, comment, stacked, string, vector
from logitcore.data.table import Table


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
    in_a_run = rows.tolist() == list(range(rows[0], rows[0] + len(rows)))
    columns = [f"{ROW} = " + (f"{rows[0]}:{rows[-1]}" if in_a_run else vector(map(str, rows), 2))]
    for name, column in frame.table.columns.items():
        found = column.categories
        literals = [*frame.literals(name, found.levels), "NA"]
        cells = vector((literals[code] for code in found.codes.tolist()), 2)
        columns.append(f"{frame.names[name]} = {cells}")
    # data.frame() would take a column called row.names for an option.
    yield f"d <- list2DF({stacked('list', columns)})"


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
