from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from logitweb.backups.restoring import restore


class Command(BaseCommand):
    help = "Bring back a backup made on either database, by this release or an earlier one."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="replace all that is here, after backing it up"
        )

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            manifest, safety = restore(file, replace)
        except (DatabaseError, OSError) as error:
            raise CommandError(f"The restore did not finish: {error}") from None
        if safety:
            self.stdout.write(f"What was here before is saved in {safety}")
        for name in manifest.lost_files:
            self.stderr.write(f"Already missing when the backup was made: {name}")
        self.stdout.write(f"Restored {manifest.rows:,} rows and {len(manifest.files):,} files.")
