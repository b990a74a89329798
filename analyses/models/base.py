from django.conf import settings
from django.db import models

from labs.models import LabOwned


def in_own_folder(owner: LabOwned, name: str) -> str:
    return f"{owner.lab_id}/{owner.id}/{name}"


class Authored(LabOwned):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class Work(Authored):
    """What the lab's home lists, and what can go to the bin."""

    title = models.CharField(max_length=200)
    summary = models.TextField(blank=True)  # a line for lists, which is searched too
    changed_at = models.DateTimeField(auto_now=True)
    binned_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        raise NotImplementedError
