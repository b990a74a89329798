import io
import json
from pathlib import Path

import pandas as pd
from django.core.management import call_command

from logitcore.data.reading import read_table
from logitcore.model.formula import read_formula
from logitcore.results import SECTIONS, compute
from logitcore.sections.context import Context

REFERENCE = Path(__file__).parent / "reference"
TABLES = REFERENCE / "tables"


def analyse(*arguments):
    out = io.StringIO()
    call_command("analyse", *map(str, arguments), stdout=out)
    return out.getvalue()


def analyse_json(*arguments):
    return json.loads(analyse(*arguments, "--json"))


def table_of(source):
    """From the name of a reference table, CSV text, or anything that makes a data frame."""
    if not isinstance(source, str):
        source = pd.DataFrame(source).to_csv(index=False)
    return read_table(
        (TABLES / source).read_bytes() if source.endswith(".csv") else source.encode()
    )


def context_of(source, formula, *, outcome=None, accepted=(), **options):
    table = table_of(source)
    spec = read_formula(formula, table.columns).replace(**options)
    return Context(table, spec.replace(outcome=spec.outcome.replace(**outcome or {})), accepted)


def blocks_of(source, formula, *sections, **options):
    chosen = [section for section in SECTIONS if section.name in sections or not sections]
    document = compute(context_of(source, formula, **options), chosen)
    return {block.id: block for block in document.blocks}


def column(table, key):
    return [row[key] for row in table.rows]
