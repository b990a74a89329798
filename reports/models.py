import secrets
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.urls import reverse
from pydantic import TypeAdapter

from analyses.models import Analysis, Job, Run, Version, Work
from analyses.models.base import Authored
from analyses.render.figures.look import Look
from analyses.render.paper.typesetter import Quotable
from labs.models import LabOwned, Membership, Role

EXPORT = "export"  # the kind of job
BLOCK: TypeAdapter[Quotable] = TypeAdapter(Quotable)


class Report(Work):
    byline = models.CharField(max_length=500, blank=True)
    revision = models.PositiveIntegerField(default=0)  # of the title and the byline

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])


class Item(Authored):
    """Markdown text, or a block quoted from a run. Its author is whoever last changed it.

    It keeps its own copy of the block, so a report never waits for a fit, and a later version of
    Logitweb cannot change its numbers.
    """

    report = models.ForeignKey(Report, models.CASCADE, related_name="items")
    position = models.IntegerField()
    revision = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)  # stands in for quoted words that have been rewritten
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    tab = models.CharField(max_length=20, blank=True)
    block_json = models.TextField(blank=True)
    warnings = models.TextField(blank=True)  # about the run's fit, one a line
    title = models.TextField(null=True)  # with none, the block's own
    notes = models.TextField(null=True)
    look_json = models.TextField(default="{}")

    class Meta:
        ordering = ["position"]

    @cached_property
    def quoted(self) -> Quotable:
        return BLOCK.validate_json(self.block_json)

    @property
    def block(self) -> Quotable:
        title = self.quoted.title if self.title is None else self.title
        notes = self.quoted.notes if self.notes is None else [self.notes]
        return self.quoted.model_copy(update={"title": title, "notes": notes})

    @property
    def look(self) -> Look:
        return Look.model_validate_json(self.look_json)

    @property
    def is_words(self) -> bool:
        return not self.block_json or self.quoted.kind in ("prose", "code")

    @property
    def is_behind(self) -> bool:
        if self.run is None or self.run.analysis.binned_at:
            return False
        return self.run.analysis.latest_id != self.run_id


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Link(LabOwned):
    """Shows a report to anyone who has it. It ends when its maker leaves the lab."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="links")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    name = models.CharField(max_length=100, blank=True)
    maker = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    # The data that an owner chose to share. What the report quotes later is not among them.
    versions = models.ManyToManyField(Version, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])


def exports_of(work: Work) -> models.QuerySet[Job]:
    return Job.objects.filter(lab_id=work.lab_id, kind=EXPORT, question__contains=str(work.pk))


@receiver(post_delete, sender=Report)
@receiver(post_delete, sender=Analysis)
def delete_exported_files(instance: Work, **kwargs: Any) -> None:
    exports_of(instance).delete()


@receiver(post_save, sender=Membership)
def stop_sharing_data(instance: Membership, **kwargs: Any) -> None:
    """Only an owner can share data, so the links of someone who is one no longer lose theirs."""
    if instance.role < Role.OWNER:
        Link.versions.through.objects.filter(link__maker=instance).delete()
