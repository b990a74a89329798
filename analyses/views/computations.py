"""A lab's long computations, which go on after their model has been changed or its page closed."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import jobs, results
from analyses.models import Job
from labs.access import MemberRequest, requires
from labs.models import Lab, Role
from logitcore.model.formula import write_formula
from logitcore.results import OFFERS, TABS


@requires(Role.VIEWER, Lab)
def computations(request: MemberRequest, lab: Lab) -> HttpResponse:
    pending = Job.objects.filter(
        lab=lab, kind=results.KIND, queue=jobs.LONG, state__in=jobs.PENDING
    )
    listed = []
    for job in pending.select_related("asker", "version__dataset").order_by("created_at"):
        question = results.Question.model_validate_json(job.question)
        tab, formula = TABS[OFFERS[question.part].tab], write_formula(question.spec)
        listed.append({"job": job, "tab": tab, "formula": formula})
    return render(request, "analyses/computations.html", {"lab": lab, "listed": listed})


@requires(Role.EDITOR, Job)
@require_POST
def cancel_computation(request: MemberRequest, job: Job) -> HttpResponse:
    jobs.cancel(job)
    return redirect("computations", job.lab_id)


urlpatterns = [
    path("labs/<uuid:key>/computations/", computations, name="computations"),
    path("computations/<uuid:key>/cancel/", cancel_computation, name="cancel_computation"),
]
