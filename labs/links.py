"""One-time links, which stand in for a default password."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from labs.models import OneTimeLink, User

LIFETIME = timedelta(hours=24)


def remember_address(url: str) -> None:
    """So that a command in another terminal can print links that work."""
    (settings.DATA_DIR / "address").write_text(url)


def address() -> str:
    remembered = settings.DATA_DIR / "address"
    local = remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000"
    return settings.SITE_URL or local


def new_link(user: User | None) -> str:
    """A link that replaces any earlier one for the same person."""
    token = secrets.token_urlsafe(32)
    OneTimeLink.objects.filter(user=user).delete()
    OneTimeLink.objects.create(
        digest=_digest(token), user=user, expires_at=timezone.now() + LIFETIME
    )
    return address() + reverse("welcome", args=[token])


def live_links(token: str) -> QuerySet[OneTimeLink]:
    return OneTimeLink.objects.filter(digest=_digest(token), expires_at__gt=timezone.now())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
