from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from pydantic import ValidationError

from analyses.exports import FORMATS
from analyses.management.comparing import check_comparing_options
from analyses.management.files import add_reading_options, new_file, read_as_asked
from analyses.management.question import add_question_options, check_options_apply, spec_from
from analyses.render.new_file import with_columns
from analyses.render.text import as_json, as_text
from analyses.study import Study
from logitcore.errors import Refusal
from logitcore.results import OFFERS, READING, SECTIONS, Section, compute
from logitcore.sections.context import Context
from logitcore.sections.predicting import predict_rows
from logitcore.wording import every, listed

TABLES = [table for section in SECTIONS for table in section.tables]
ON_REQUEST = ("all_subsets", "cross_validate")
SUFFIXES = every((f".{suffix}" for suffix in FORMATS), "or")


class Command(BaseCommand):
    help = "Analyse a table with the web application's own code, and no server."
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="a CSV, TSV or Excel file")
        add("--only", metavar="TABLE,...", default="", help=f"any of: {', '.join(TABLES)}")
        add("--json", action="store_true", help="print unrounded numbers as JSON")
        add("--out", metavar="PATH", type=Path, help=f"write a {SUFFIXES} file")
        add_reading_options(parser)
        add_question_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        only = [name.strip() for name in options["only"].split(",") if name.strip()]
        out: Path | None = options["out"]
        writers = {f".{suffix.lower()}": write for suffix, write in FORMATS.items()}
        if out and out.suffix.lower() not in writers:
            raise CommandError(f"--out takes a file name that ends in {SUFFIXES}.")
        try:
            accepted = _accepted(options, only)
            sections = _sections(only, accepted)
            file = options["file"]
            table, reading = read_as_asked(options)
            spec, new = spec_from(table, options), new_file(options, table, reading)
            context = Context(
                table,
                spec,
                accepted,
                accept_automatic=True,
                every_row=bool(only),
                new_rows=new.table if new else None,
            )
            document = compute(context, sections)
            check_options_apply(context)
            check_comparing_options(context)
            if new and options["predict_out"]:
                text = with_columns(new, predict_rows(context, new.table).by_label)
                options["predict_out"].write_bytes(text.encode())
            if out:
                study = Study(
                    file.stem, file.name, file.read_bytes, lambda: table, spec, document, reading
                )
                out.write_bytes(writers[out.suffix.lower()](study))
        except Refusal as refusal:
            hint = " (See --help for the options.)" * (refusal.control in ("outcome", "model"))
            raise CommandError(refusal.message + hint) from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from None
        except ValidationError as error:
            fault = error.errors()[0]
            option = " ".join(str(part) for part in fault["loc"] if part != "view")
            raise CommandError(f"{option} cannot be {fault['input']}. {fault['msg']}.") from None
        self.stdout.write(as_json(document, only) if options["json"] else as_text(document, only))


def _accepted(options: dict[str, Any], only: list[str]) -> list[str]:
    """Asking for such work's table, or giving one of its options, asks for the work."""
    implied = {
        "all_subsets": options["always"],
        "cross_validate": options["folds"] or options["hold_out"],
    }
    return [
        offer
        for offer, section in OFFERS.items()
        if options[offer]
        or (offer in ON_REQUEST and (implied[offer] or set(section.tables) & set(only)))
    ]


def _sections(only: list[str], accepted: list[str]) -> list[Section]:
    if unknown := [name for name in only if name not in TABLES]:
        raise CommandError(f"There is no table {unknown[0]}. Choose from {listed(TABLES, 99)}.")
    unasked = [OFFERS[offer] for offer in ON_REQUEST if offer not in accepted]
    wanted = (s for s in SECTIONS if not only or s is READING or set(s.tables) & set(only))
    return [section for section in wanted if section not in unasked]
