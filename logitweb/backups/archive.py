"""What a backup holds, and how one is written while people keep working."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from pydantic import BaseModel

from logitweb import upgrades
from logitweb.backups import rows

MANIFEST, ROWS, FILES = "manifest.json", "rows.jsonl", "files/"
TRIES = 5


class Origin(BaseModel):
    """What every release's manifest has, so that an earlier one can tell that it is too old."""

    release: str
    migrations: list[upgrades.Migration]


class Manifest(Origin):
    rows: int = 0
    files: list[str] = []
    lost_files: list[str] = []  # named by a row, and already gone from the storage


def write(path: Path) -> Manifest:
    """The file appears only when it is whole, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".logitweb-") as folder:
        partial = Path(folder, "partial")
        partial.touch(mode=0o600)
        for _ in range(TRIES):
            with partial.open("wb") as file:
                manifest = _write_snapshot(file)
            # A missing file whose row has gone too was deleted under us: start again.
            lost = set(manifest.lost_files)
            if not lost or lost <= rows.file_names(rows.stored_models()):
                partial.replace(path)
                return manifest
    raise CommandError("Files kept being deleted while they were copied. Try again.")


def _write_snapshot(file: IO[bytes]) -> Manifest:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot(), archive.open(ROWS, "w", force_zip64=True) as member:
            release, applied = upgrades.stored_release(), sorted(upgrades.applied_migrations())
            upgrades.refuse_newer("The database", release, applied)
            manifest = Manifest(release=release, migrations=applied)
            models = rows.stored_models()
            for line in rows.dump(models):
                member.write(line)
                manifest.rows += 1
            names = rows.file_names(models)
        # A file is stored before its row and never changes, so these belong to the snapshot.
        for name in sorted(names):
            (manifest.files if _copy(name, archive) else manifest.lost_files).append(name)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _copy(name: str, archive: ZipFile) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False
    with stored, archive.open(FILES + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(stored, member)
    return True


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees one moment. Django's `atomic` would hold up SQLite's writers."""
    begin = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
