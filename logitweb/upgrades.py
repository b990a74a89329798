"""Bringing a database up to this release, and keeping away from one that is past it."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone
from packaging.version import Version

from logitcore import __version__
from logitweb.models import Release

Migration = tuple[str, str]


def has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def stored_release() -> str:
    """The newest release that has used the database."""
    versions = Release.objects.values_list("version", flat=True) if has_table(Release) else []
    return max(versions, key=Version, default="0")


def _known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def refuse_newer(what: str, release: str, migrations: Iterable[Migration]) -> None:
    if Version(release) > Version(__version__) or set(migrations) - _known_migrations():
        needed = release if Version(release) > Version(__version__) else "a later one"
        raise CommandError(
            f"{what} comes from a newer release of Logitweb. This is {__version__}: install"
            f" {needed}. Nothing was changed."
        )


def upgrade() -> Path | None:
    """Migrate, and give the copy that was first made of the embedded database, if one was."""
    release, applied = stored_release(), applied_migrations()
    refuse_newer("The database", release, applied)
    if release == __version__ and applied == _known_migrations():
        return None
    copy = _copy_embedded() if applied and connection.vendor == "sqlite" else None
    migrate()
    return copy


def migrate() -> None:
    call_command("migrate", verbosity=0)
    Release.objects.get_or_create(version=__version__)


def safety_path(occasion: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def _copy_embedded() -> Path:
    path = safety_path(__version__, ".sqlite3")
    partial = path.with_suffix(".partial")
    try:
        with closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        partial.unlink(missing_ok=True)
        raise CommandError(f"The database could not be copied before upgrading: {error}") from None
    return partial.replace(path)
