"""The rows of every model, as lines of JSON.

Django's dumpdata knows only today's models, and rounds times. These are read and written through
the models of the database's own migrations, so a backup outlives the release that made it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, FileField, Model

from logitweb.upgrades import applied_migrations

Models = list[type[Model]]
REMADE = {"auth", "contenttypes"}  # Django fills these as it migrates
PASSING = {"axes", "sessions"}


def stored_models() -> Models:
    state = MigrationLoader(None).project_state(sorted(applied_migrations()))
    everything = state.apps.get_models(include_auto_created=True)
    return [
        model
        for model in everything
        if model._meta.app_label not in REMADE | PASSING and not model._meta.proxy
    ]


def file_names(models: Models) -> set[str]:
    return {
        name
        for model in models
        for field in model._meta.local_concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


def dump(models: Models) -> Iterator[bytes]:
    for model in models:
        fields = model._meta.local_concrete_fields
        for row in model._base_manager.order_by("pk").iterator(chunk_size=100):
            values = {field.name: _written(field, row) for field in fields}
            yield json.dumps([model._meta.label_lower, values]).encode() + b"\n"


def _written(field: "Field[Any, Any]", row: Model) -> Any:
    return None if field.value_from_object(row) is None else field.value_to_string(row)


def replace_all(models: Models, lines: Iterable[bytes], moved: Mapping[str, str]) -> None:
    """Call it in a transaction, at whose end the references between rows are checked."""
    passing = [model for label in PASSING for model in apps.get_app_config(label).get_models()]
    tables = {model._meta.db_table for model in (*models, *passing)}
    present = sorted(tables.intersection(connection.introspection.table_names()))
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), present))
    by_label = {model._meta.label_lower: model for model in models}
    for line in lines:
        label, values = json.loads(line)
        row = by_label[label]()
        for field in row._meta.local_concrete_fields:
            value = values[field.name]
            if isinstance(field, FileField):
                value = moved.get(value, value)
            setattr(row, field.attname, None if value is None else field.to_python(value))
        row.save_base(raw=True, force_insert=True)  # raw keeps the stored times
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
