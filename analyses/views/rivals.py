"""Choosing the models that a run is compared with."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.urls import path
from django.views.decorators.http import require_POST

from analyses.models import Run
from analyses.rivals import comparable_runs
from analyses.views.routes import RUN
from analyses.views.workbench import advance
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.errors import Refusal
from logitcore.model.rivals import identity, read_rival, rival_of, with_rivals
from logitcore.model.spec import Spec


@requires(Role.EDITOR, Run)
@require_POST
def change_rivals(request: MemberRequest, run: Run, tab: str) -> HttpResponse:
    try:
        return advance(request, run, tab, _changed(run, request.POST), {})
    except Refusal as refusal:
        return advance(request, run, tab, run.spec, {"rival_error": refusal.message})


def _changed(run: Run, posted: QueryDict) -> Spec:
    spec = run.spec
    rivals = [rival for rival in spec.compare.rivals if identity(rival) != posted.get("remove")]
    if "add" in posted:
        try:
            rivals.append(rival_of(comparable_runs(run).get(pk=str(posted["add"])).spec))
        except (Run.DoesNotExist, ValidationError):
            raise Refusal("That model is no longer there.", "settings") from None
    if typed := posted.get("formula", "").strip():
        rivals.append(read_rival(typed, run.version.overview.by_name, spec))
    return with_rivals(spec, rivals)


urlpatterns = [path(RUN + "rivals/", change_rivals, name="rivals")]
