"""The observed proportion against any column, and the correlations among columns."""

from typing import Any

from django.http import QueryDict
from django.urls import path

from analyses import exploring
from analyses.models import Job, Version
from analyses.overview import ColumnOverview, Overview
from analyses.render.html import Shown
from analyses.results import document_of
from analyses.selects import Select
from analyses.views.datasets import data_page
from labs.access import MemberRequest
from logitcore.model.outcome import conventional_event
from logitcore.model.spec import Outcome, Spec
from logitcore.model.syntax import Name

MOST_LEVELS = 30
PRESENCE = "\t"  # in place of a column of trials; no column can have this name


def answered(jobs: list[Job]) -> dict[str, Any]:
    """The context of `answers.html`."""
    return {
        "answers": [(job, list(map(Shown, document_of(job).blocks))) for job in jobs],
        "pending": any(job.pending for job in jobs),
    }


def _select(
    query: QueryDict, name: str, label: str, options: dict[str, str], usual: str = ""
) -> Select:
    value = query.get(name, "")
    return Select(
        name, label, value if value in options else usual or next(iter(options), ""), options
    )


def _outcome(overview: Overview, query: QueryDict) -> tuple[Outcome, list[Select]]:
    possible = [c for c in overview.columns if c.distinct == 2 or c.is_number]
    possible.sort(key=lambda c: (not conventional_event(c.outcomes), c.distinct != 2))
    response = _select(query, "outcome", "Outcome", {c.name: c.name for c in possible})
    if not response.value:
        return Outcome(), []
    column, name = overview.by_name[response.value], str(Name(response.value))
    if column.distinct == 2:
        values = {value: value for value in column.outcomes}
        event = _select(query, "event", "Event", values, conventional_event(column.outcomes))
        return Outcome(response=name, event=event.value), [response, event]
    others = [c.name for c in possible if c.is_number and c is not column]
    options = {PRESENCE: "above zero"} | {
        f"{form}\t{other}": f"{words} {other}"
        for form, words in (("trials", "out of"), ("failures", "against failures in"))
        for other in others
    }
    partner = _select(query, "counted", "Counted", options)
    form, _, other = partner.value.partition("\t")
    if not form:
        return Outcome(response=f"{name} > 0"), [response, partner]
    return Outcome().replace(form=form, response=name, partner=str(Name(other))), [
        response,
        partner,
    ]


def _is_crowded(column: ColumnOverview) -> bool:
    return column.distinct < 2 or (column.distinct > MOST_LEVELS and not column.is_number)


@data_page("explore")
def explore(request: MemberRequest, version: Version) -> dict[str, Any]:
    outcome, selects = _outcome(version.overview, request.GET)
    questions = [exploring.Question(correlations_without=outcome.columns)]
    others = {name: name for name in version.overview.by_name if name not in outcome.columns}
    if outcome.chosen and others:
        usual = min(others, key=lambda name: _is_crowded(version.overview.by_name[name]))
        selects.append(_select(request.GET, "against", "Against", others, usual))
        spec = Spec(outcome=outcome, terms=((str(Name(selects[-1].value)),),))
        spec = spec.replace(view={"labels": version.dataset.labels})
        questions.insert(0, exploring.Question(proportions=spec))
    jobs = [exploring.answer(version, question, request.user) for question in questions]
    return {"selects": selects} | answered(jobs)


urlpatterns = [path("datasets/<uuid:key>/explore/", explore, name="explore")]
