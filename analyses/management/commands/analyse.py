from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from pydantic import ValidationError

from analyses.render.report import Heading, report
from analyses.render.text import as_json, as_text
from logitcore.data.limits import check_file_size
from logitcore.data.reading import read_table
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import require_column
from logitcore.model.formula import read_formula, write_formula
from logitcore.model.outcome import out_of_trials
from logitcore.model.spec import Bootstrap, Spec
from logitcore.results import READING, SECTIONS, Section, compute
from logitcore.sections.context import Context
from logitcore.wording import listed

TABLES = [table for section in SECTIONS for table in section.tables]


class Command(BaseCommand):
    help = "Analyse a table with the web application's own code, and no server."
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        pairs: dict[str, Any] = {"action": "append", "default": []}
        add("file", type=Path, help="a CSV, TSV or Excel file")
        add("--formula", required=True, action="append", help="in R's notation")
        add("--event", metavar="LEVEL", default="", help="the value of the outcome to model")
        add("--trials", metavar="COLUMN", help="the outcome is a count or proportion out of this")
        add("--sheet", metavar="NAME", help="default: the first that holds a table")
        add("--reference", metavar="COLUMN=LEVEL", help="a category's reference level", **pairs)
        add("--hold", metavar="COLUMN=VALUE", help="where to hold a predictor", **pairs)
        add("--per", metavar="COLUMN=K", help="odds ratio for a step of K", **pairs)
        add("--bootstrap", metavar="N", type=int, help="replicates of the parametric bootstrap")
        add("--seed", metavar="N", type=int, default=Bootstrap().seed)
        add("--only", metavar="TABLE,...", default="", help=f"any of: {', '.join(TABLES)}")
        add("--json", action="store_true", help="print unrounded numbers as JSON")
        add("--out", metavar="PATH", type=Path, help="write a self-contained .html report")

    def handle(self, *args: Any, **options: Any) -> None:
        only = [name.strip() for name in options["only"].split(",") if name.strip()]
        out: Path | None = options["out"]
        if out and out.suffix.lower() != ".html":
            raise CommandError("--out takes a file name that ends in .html.")
        try:
            sections = _sections(only)
            check_file_size(options["file"].stat().st_size)
            table = read_table(options["file"].read_bytes(), options["sheet"])
            spec = _spec(table, options)
            accepted = ["bootstrap"] if options["bootstrap"] else []
            context = Context(table, spec, accepted, accept_automatic=True)
            document = compute(context, sections)
            _check_view(context)
            if out:
                heading = Heading(options["file"].stem, write_formula(spec), options["file"].name)
                out.write_text(report(document, heading), encoding="utf-8", newline="\n")
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from None
        except ValidationError as error:
            fault = error.errors()[0]
            raise CommandError(
                f"{fault['loc'][0]} cannot be {fault['input']}. {fault['msg']}."
            ) from None
        self.stdout.write(as_json(document, only) if options["json"] else as_text(document))


def _sections(only: list[str]) -> list[Section]:
    if unknown := [name for name in only if name not in TABLES]:
        raise CommandError(f"There is no table {unknown[0]}. Choose from {listed(TABLES, 99)}.")
    return [s for s in SECTIONS if not only or s is READING or set(s.tables) & set(only)]


def _spec(table: Table, options: dict[str, Any]) -> Spec:
    if len(options["formula"]) > 1:
        raise CommandError("Give one --formula.")
    spec = read_formula(options["formula"][0], table.columns)
    outcome = spec.outcome
    if options["trials"] and outcome.chosen:
        require_column(options["trials"], table.columns)
        outcome = out_of_trials(table, outcome, options["trials"])
    if options["event"] and outcome.form != "binary":
        raise CommandError("--event is for an outcome with two values, not for counts.")
    replicates = spec.bootstrap.replicates if options["bootstrap"] is None else options["bootstrap"]
    return spec.replace(
        outcome=outcome.replace(event=options["event"]),
        references=_pairs(options, "reference"),
        bootstrap=Bootstrap(replicates=replicates, seed=options["seed"]),
        view=spec.view.replace(per=_pairs(options, "per"), held=_pairs(options, "hold")),
    )


def _pairs(options: dict[str, Any], option: str) -> dict[str, str]:
    if not all("=" in pair for pair in options[option]):
        raise CommandError(f"--{option} takes a column and a value, joined by =.")
    return dict(pair.split("=", 1) for pair in options[option])


def _check_view(context: Context) -> None:
    """An option that changes nothing is a slip, and ignoring it would mislabel the numbers."""
    space, spec = context.space, context.spec
    variables = space.design.recipe.variables.values()
    allowed: dict[str, tuple[Mapping[str, object], Iterable[str]]] = {
        "--reference": (spec.references, [category.name for category in space.categories]),
        "--per": (
            spec.view.per,
            [p.name for p in space.numbers] + [v.label for v in variables if not v.levels],
        ),
        "--hold": (spec.view.held, context.held),
    }
    for option, (given, names) in allowed.items():
        for name in given.keys() - set(names):
            raise CommandError(f"{option} {name}={given[name]} does not apply to this model.")
