"""One-time links, which stand in for a default password and for open registration."""

import hashlib
import secrets
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from labs.models import Membership, OneTimeLink, SecretLink, User

Link = TypeVar("Link", bound=SecretLink)


def remember_address(url: str) -> None:
    """So that a command in another terminal can print links that work."""
    (settings.DATA_DIR / "address").write_text(url)


def address() -> str:
    remembered = settings.DATA_DIR / "address"
    local = remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000"
    return settings.SITE_URL or local


def issue(link: SecretLink, route: str, lifetime: timedelta) -> str:
    """Save `link` and give its address, which cannot be found out again."""
    token = secrets.token_urlsafe(32)
    link.digest, link.expires_at = _digest(token), timezone.now() + lifetime
    link.save()
    return address() + reverse(route, args=[token])


def new_link(user: User | None, issuer: Membership | None = None) -> str:
    """A link to choose a password, which replaces any earlier one for the same person."""
    OneTimeLink.objects.filter(user=user).delete()
    lifetime = timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    return issue(OneTimeLink(user=user, issuer=issuer), "welcome", lifetime)


def live(model: type[Link], token: str) -> QuerySet[Link]:
    return model._default_manager.filter(digest=_digest(token), expires_at__gt=timezone.now())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
