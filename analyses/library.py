"""Adding to what a lab has stored: datasets, analyses and their runs."""

import hashlib

from django.core.files.base import ContentFile
from django.db import transaction

from analyses.models import Analysis, Dataset, Run
from analyses.overview import describe
from labs.models import Lab, User
from logitcore.data.reading import read_table
from logitcore.data.storage import dump_table
from logitcore.model.formula import write_formula
from logitcore.model.spec import Spec


def add_dataset(
    lab: Lab, author: User, name: str, raw: bytes, sheet: str | None = None, credit: str = ""
) -> Dataset:
    """The same file again gives the same dataset, along with the results already computed."""
    table = read_table(raw, sheet)
    stored = dump_table(table)
    identity = {"lab": lab, "name": name[-200:], "digest": hashlib.sha256(stored).hexdigest()}
    if twin := Dataset.objects.filter(**identity).first():
        return twin
    dataset = Dataset(
        **identity,
        author=author,
        credit=credit,
        sheet=table.sheet,
        row_count=len(table.rows),
        column_count=len(table.columns),
        overview_json=describe(table).model_dump_json(),
    )
    # The row comes last, so that no dataset ever lacks its files.
    dataset.original.save("original", ContentFile(raw), save=False)
    dataset.table.save("table.parquet", ContentFile(stored), save=False)
    dataset.save()
    return dataset


@transaction.atomic
def add_analysis(dataset: Dataset, author: User, title: str, spec: Spec) -> Run:
    analysis = Analysis.objects.create(lab_id=dataset.lab_id, dataset=dataset, title=title[:200])
    return add_run(analysis, author, spec)


@transaction.atomic
def add_run(analysis: Analysis, author: User, spec: Spec) -> Run:
    analysis.formula = write_formula(spec) if spec.outcome.chosen else ""
    analysis.save(update_fields=["formula", "changed_at"])
    return analysis.runs.create(
        lab_id=analysis.lab_id, author=author, spec_json=spec.model_dump_json()
    )
