"""How large a file may be."""

from logitcore.errors import Refusal

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000  # empty cells take memory too, so a small file can be a huge table

HEAD_ROWS = 200  # titles and column names are looked for in this many rows


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. "
            "Remove the columns or rows that you do not need, and upload it again.",
            "file",
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB. "
            "Save the sheet that you need as a CSV file, and upload that.",
            "file",
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise too_large(limit, unit)


def too_large(limit: int, unit: str) -> Refusal:
    return Refusal(
        f"The table has more than the limit of {limit:,} {unit}, counting empty ones. "
        "Copy the rows and columns that you need into a new file, and upload that.",
        "file",
    )
