"""Bringing a backup back. All that can be checked is checked before anything is changed."""

import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from labs.models import User
from logitweb import upgrades
from logitweb.backups import archive, rows
from logitweb.backups.archive import FILES, MANIFEST, ROWS, Manifest, Origin

DAMAGE = (
    *(BadZipFile, EOFError, RuntimeError, zlib.error),  # what zipfile raises
    *(IntegrityError, KeyError, SuspiciousFileOperation, TypeError, ValidationError, ValueError),
)


def restore(path: Path, replace: bool) -> tuple[Manifest, Path | None]:
    """Gives what was restored, and the backup that was first made of what it replaced."""
    in_use = upgrades.has_table(User) and User.objects.exists()
    if in_use and not replace:
        raise CommandError(
            "There are already accounts here, so nothing was changed. Restore into an empty data"
            " folder or database, or add --replace to put the backup in place of everything."
        )
    with ExitStack() as stack:
        lines = stack.enter_context(tempfile.TemporaryFile())
        try:
            backup = stack.enter_context(ZipFile(path))
            manifest = _checked(backup)
            _rehearse(backup, manifest, lines)
        except DAMAGE as error:
            raise CommandError(
                f"{path} is damaged, or is not a Logitweb backup. Nothing was changed. ({error})"
            ) from None
        safety = upgrades.safety_path("restore", ".zip") if in_use else None
        if safety:
            archive.write(safety)
        upgrades.upgrade()
        _put_in_place(backup, manifest, lines)
    return manifest, safety


def _checked(backup: ZipFile) -> Manifest:
    origin = Origin.model_validate_json(backup.read(MANIFEST))
    upgrades.refuse_newer("The backup", origin.release, origin.migrations)
    manifest = Manifest.model_validate_json(backup.read(MANIFEST))
    for name in (*manifest.files, *manifest.lost_files):
        validate_file_name(name, allow_relative_path=True)
    for name in manifest.files:
        backup.getinfo(FILES + name)
    if broken := backup.testzip():
        raise BadZipFile(f"{broken} fails its checksum")
    return manifest


def _rehearse(backup: ZipFile, manifest: Manifest, upgraded: IO[bytes]) -> None:
    """Load the rows into a scratch database of their own release, and migrate them to this one."""
    with _scratch_database():
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
        applied = set(manifest.migrations)
        earlier = [step for step in plan if (step[0].app_label, step[0].name) in applied]
        executor.migrate(manifest.migrations, earlier)
        models = rows.stored_models()
        with transaction.atomic(), backup.open(ROWS) as lines:
            rows.replace_all(models, lines, {})
        if sum(model._base_manager.count() for model in models) != manifest.rows:
            raise ValueError("rows are missing")
        if rows.file_names(models) != {*manifest.files, *manifest.lost_files}:
            raise ValueError("files are missing")
        upgrades.migrate()
        upgraded.writelines(rows.dump(rows.stored_models()))
    upgraded.seek(0)


@contextmanager
def _scratch_database() -> Iterator[None]:
    """It takes the place of the default, so that no migration can reach the real database."""
    real = connections[DEFAULT_DB_ALIAS]
    with tempfile.TemporaryDirectory() as folder:
        options = {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": Path(folder, "scratch.sqlite3"),
            "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
        }
        scratch = ConnectionHandler({DEFAULT_DB_ALIAS: options})[DEFAULT_DB_ALIAS]
        connections[DEFAULT_DB_ALIAS] = scratch
        try:
            yield
        finally:
            scratch.close()
            connections[DEFAULT_DB_ALIAS] = real


def _put_in_place(backup: ZipFile, manifest: Manifest, lines: IO[bytes]) -> None:
    """Files are only added until the rows are committed, so a failure leaves the old data whole."""
    models = rows.stored_models()
    moved: dict[str, str] = {}
    with ExitStack() as undo:
        for name in manifest.files:
            if not _is_stored(backup, name):
                with backup.open(FILES + name) as member:
                    moved[name] = default_storage.save(name, File(member))
                undo.callback(default_storage.delete, moved[name])
        with transaction.atomic():
            replaced = rows.file_names(models)
            rows.replace_all(models, lines, moved)
            replaced -= rows.file_names(models)
        undo.pop_all()
    for name in replaced:
        default_storage.delete(name)


def _is_stored(backup: ZipFile, name: str) -> bool:
    if not default_storage.exists(name):
        return False
    with default_storage.open(name) as stored, backup.open(FILES + name) as member:
        return stored.read() == member.read()
