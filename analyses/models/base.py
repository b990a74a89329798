from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import models
from django.db.models.fields.files import FieldFile

from labs.models import LabOwned
from logitcore.errors import Refusal


def in_own_folder(owner: LabOwned, name: str) -> str:
    return f"{owner.lab_id}/{owner.id}/{name}"


def save_whole(field: FieldFile, name: str, content: "File[Any]") -> None:
    """All of the file or, as on a full disk, none of it. The row is not saved."""
    try:
        field.save(name, content, save=False)
    except OSError:
        field.storage.delete(field.field.generate_filename(field.instance, name))
        raise


def store(field: FieldFile, name: str, content: "File[Any]") -> None:
    """As `save_whole`, with a failure put into words."""
    try:
        save_whole(field, name, content)
    except OSError as error:
        message = f"The server could not store the file ({error.strerror}). Nothing was changed."
        raise Refusal(message, "file") from error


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

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)

    def get_absolute_url(self) -> str:
        raise NotImplementedError
