from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from labs import links
from labs.models import User


class Command(BaseCommand):
    help = "Print a one-time link that signs someone in and lets them choose a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", nargs="?", help="needed when there are several accounts")

    def handle(self, *args: Any, email: str | None, **options: Any) -> None:
        if User._meta.db_table not in connection.introspection.table_names():
            raise CommandError(f"Nothing is stored in {settings.DATA_DIR}. Check --data-dir.")
        accounts = User.objects.order_by("email")
        matching = list(accounts.filter(email=email.lower()) if email else accounts)
        if accounts and len(matching) != 1:
            raise CommandError(f"Name one of: {', '.join(user.email for user in accounts)}")
        self.stdout.write(links.new_link(matching[0] if matching else None))
