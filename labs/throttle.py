"""Limits on guessing passwords and on sending mail, kept in the database for every process."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from labs.models import User

BETWEEN_RESET_MAILS = timedelta(minutes=5)


def account_tried(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """For django-axes, which would count each spelling of an address apart."""
    return (credentials or {}).get("username", "").lower()


def claim_reset_mail(email: str) -> bool:
    now = timezone.now()
    due = Q(reset_mailed_at=None) | Q(reset_mailed_at__lt=now - BETWEEN_RESET_MAILS)
    return bool(User.objects.filter(due, email=email).update(reset_mailed_at=now))
