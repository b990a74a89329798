from functools import cached_property

from django.db import models
from django.urls import reverse

from analyses.models.base import Authored, Work
from analyses.models.datasets import Dataset, Version
from logitcore.model.spec import Spec


class Analysis(Work):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="analyses")
    latest = models.ForeignKey("Run", models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "analyses"

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.pk])


class Run(Authored):
    """One state of an analysis. Each change makes a new run, so a run's URL keeps its meaning."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="runs")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="runs")
    spec_json = models.TextField()
    change = models.TextField(blank=True)  # from the run before, in words

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate_json(self.spec_json)


class Comment(Authored):
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="comments")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")  # what its author was shown
    text = models.TextField()
