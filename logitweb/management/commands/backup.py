from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from labs.models import User
from logitweb import upgrades
from logitweb.backups import archive


class Command(BaseCommand):
    help = "Save the database and the stored files in one zip file. Logitweb may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that does not exist yet")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} already exists. Name a new file.")
        try:
            if not upgrades.has_table(User):
                raise CommandError(f"Nothing is stored in {settings.DATA_DIR}. Check --data-dir.")
            manifest = archive.write(file)
        except (DatabaseError, OSError) as error:
            raise CommandError(f"No backup was made: {error}") from None
        for name in manifest.lost_files:
            self.stderr.write(f"Left out, because it is missing from the storage: {name}")
        self.stdout.write(
            f"Saved {manifest.rows:,} rows and {len(manifest.files):,} files in {file}"
        )
        if manifest.lost_files:
            raise CommandError("The backup can be restored, but lacks the files named above.")
