"""The models that a run is compared with, and those of its dataset that it could be."""

from dataclasses import dataclass

from django.db.models import F, QuerySet

from analyses.models import Run
from logitcore.model.rivals import describe, identity, numbered_models, rival_of

MAX_RUNS_SEARCHED = 300
MAX_OFFERED = 40


@dataclass(frozen=True)
class Choice:
    key: str
    terms: str
    origin: str


def comparable_runs(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(analysis__dataset=run.analysis.dataset_id, analysis__binned_at=None)


def chosen(run: Run) -> list[Choice]:
    own = rival_of(run.spec)
    origins = {identity(model): f"model {n}" for n, model in numbered_models(run.spec).items()}
    return [
        Choice(key := identity(rival), describe(rival, own), origins[key])
        for rival in run.spec.compare.rivals
    ]


def offered(run: Run) -> list[Choice]:
    """This run's own model, then what other analyses end with, then earlier steps."""
    own, columns = rival_of(run.spec), run.version.overview.by_name.keys()
    recent = comparable_runs(run).select_related("analysis").order_by("-created_at")
    latest = recent.filter(analysis__latest=F("pk"))
    seen, choices = set(map(identity, run.spec.compare.rivals)), []
    for other in [run, *latest[:MAX_OFFERED], *recent[:MAX_RUNS_SEARCHED]]:
        if other.spec.outcome != run.spec.outcome or not set(other.spec.columns) <= columns:
            continue
        if (key := identity(rival := rival_of(other.spec))) not in seen:
            seen.add(key)
            choices.append(Choice(str(other.pk), describe(rival, own), _origin(run, other)))
    return choices[:MAX_OFFERED]


def _origin(run: Run, other: Run) -> str:
    if other.analysis_id == run.analysis_id:
        return "" if other == run else "tried in this analysis"
    title = other.analysis.title
    return title if other.analysis.latest_id == other.pk else f"tried in {title}"
