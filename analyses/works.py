"""A lab's datasets, analyses and reports, taken together: lists and the bin."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet, RestrictedError
from django.utils import timezone

from analyses.models import Analysis, Dataset, Work
from labs.models import Lab


def other_kinds() -> list[type[Work]]:
    """Those of the apps that build on this one, such as reports."""
    return [m for m in apps.get_models() if issubclass(m, Work) and m not in (Analysis, Dataset)]


def kinds() -> list[type[Work]]:
    """Each before those that it depends on."""
    return [*other_kinds(), Analysis, Dataset]


def _all(kind: type[Work], lab: Lab) -> QuerySet[Any]:
    found = kind._default_manager.filter(lab=lab).select_related("author")
    return found.exclude(Q(current=None)) if kind is Dataset else found


def listed(kind: type[Work], lab: Lab, search: str = "") -> QuerySet[Work]:
    found = _all(kind, lab).filter(binned_at=None)
    for word in search.split()[:10]:
        fields = ("title", "summary", "author__name", *["dataset__title"] * (kind is Analysis))
        found = found.filter(Q.create([(f"{f}__icontains", word) for f in fields], Q.OR))
    return found.order_by("-changed_at")


def binned(kind: type[Work], lab: Lab) -> QuerySet[Work]:
    return _all(kind, lab).exclude(binned_at=None).order_by("-binned_at")


@transaction.atomic
def put_in_bin(work: Work) -> None:
    now = timezone.now()
    moved = type(work)._default_manager.filter(pk=work.pk, binned_at=None).update(binned_at=now)
    if moved and isinstance(work, Dataset):
        work.analyses.filter(binned_at=None).update(binned_at=now)


@transaction.atomic
def take_from_bin(work: Work) -> None:
    """A dataset brings the analyses that went with it, and an analysis brings its dataset."""
    if isinstance(work, Dataset):
        work.analyses.filter(binned_at=work.binned_at).update(binned_at=None)
    if isinstance(work, Analysis):
        Dataset.objects.filter(pk=work.dataset_id).update(binned_at=None)
    work.binned_at = None
    work.save(update_fields=["binned_at"])


def empty_bin(lab: Lab, before: datetime) -> int:
    """Deletes what was binned up to then, with its files. Returns how many a report still needs."""
    kept = 0
    for kind in kinds():
        doomed = kind._default_manager.filter(lab=lab, binned_at__lte=before)
        for key in list(doomed.values_list("pk", flat=True)):
            with suppress(ProtectedError, RestrictedError), transaction.atomic():
                # Fetched again, since someone may have restored it meanwhile.
                work = doomed.select_for_update().filter(pk=key).first()
                if work and not (isinstance(work, Dataset) and work.analyses.exists()):
                    work.delete()
        kept += doomed.count()
    return kept
