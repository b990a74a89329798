"""What has lately been done in a lab."""

from dataclasses import dataclass
from datetime import datetime

from analyses.models import Comment, Run, Version, Work
from analyses.works import listed, other_kinds
from labs.models import Lab
from logitcore.preparation.describing import describe_step

ACTIVITIES = 12
RUNS_SEARCHED = 200


@dataclass(frozen=True)
class Activity:
    at: datetime
    who: str
    what: str
    work: Work


def recent_activity(lab: Lab) -> list[Activity]:
    """The latest thing that each person did to each piece of work."""
    found = []
    for model, most in ((Run, RUNS_SEARCHED), (Comment, ACTIVITIES)):
        rows = model._default_manager.filter(lab=lab, analysis__binned_at=None)
        for row in rows.select_related("author", "analysis").order_by("-created_at")[:most]:
            what = row.change if isinstance(row, Run) else "commented"
            found.append(Activity(row.created_at, row.author.name, what, row.analysis))
    versions = Version.objects.filter(lab=lab, dataset__binned_at=None).exclude(table="")
    versions = versions.select_related("author", "dataset").defer("overview_json")
    for version in versions.order_by("-created_at")[:ACTIVITIES]:
        what = (
            f"added a step: {describe_step(version.steps[-1])}"
            if version.steps
            else "read in a file"
        )
        found.append(Activity(version.created_at, version.author.name, what, version.dataset))
    for kind in other_kinds():
        for work in listed(kind, lab).order_by("-created_at")[:ACTIVITIES]:
            what = f"started a {kind._meta.verbose_name}"
            found.append(Activity(work.created_at, work.author.name, what, work))
    found.sort(key=lambda event: event.at)
    latest = {(event.who, event.work.pk, event.what == "commented"): event for event in found}
    return sorted(latest.values(), key=lambda event: event.at, reverse=True)[:ACTIVITIES]
