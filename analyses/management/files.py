"""The options of `analyse` that say how its files are read."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from logitcore.data.limits import check_file_size
from logitcore.data.options import Reading
from logitcore.data.reading import read_table
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import require_column
from logitcore.preparation.new_file import NewFile, read_new_file


def add_reading_options(parser: ArgumentParser) -> None:
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument_group("the file").add_argument
    add("--sheet", metavar="NAME", default="", help="default: the first that holds a table")
    add("--decimal", choices=(".", ","), default="", help="the decimal mark")
    add("--missing", metavar="VALUE", help="another way of writing a missing value", **repeated)
    add("--measured", action="store_true", help="-999 and its kin are true values")
    add("--na-is-code", metavar="COLUMN", help="only blanks are missing here", **repeated)


def _contents(file: Path) -> bytes:
    check_file_size(file.stat().st_size)
    return file.read_bytes()


def read_as_asked(options: dict[str, Any]) -> tuple[Table, Reading]:
    reading = Reading().replace(
        **{name: options[name] for name in ("sheet", "decimal", "missing", "measured")},
        columns={name: {"only_blanks": True} for name in options["na_is_code"]},
    )
    table = read_table(_contents(options["file"]), reading)
    for name in options["na_is_code"]:
        require_column(name, table.columns)
    return table, reading


def new_file(options: dict[str, Any], like: Table, reading: Reading) -> NewFile | None:
    if not (file := options["predict"]):
        if options["predict_out"]:
            raise CommandError("--predict-out needs the new rows of --predict.")
        return None
    try:
        return read_new_file(_contents(file), like, reading)
    except Refusal as refusal:
        raise CommandError(f"{file.name}: {refusal.message}") from None
