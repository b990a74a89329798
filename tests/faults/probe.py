"""The site's URLs, and a few more through which a test asks for jobs and looks at them."""

from django.http import JsonResponse
from django.template.loader import render_to_string
from django.urls import path

from analyses import jobs
from analyses.models import Job
from logitweb.urls import urlpatterns as site
from tests.faults.scripted import Script


def ask(request, queue):
    script = Script.model_validate_json(request.GET["script"])
    lab = request.user.memberships.get().lab_id
    return look(request, jobs.request("scripted", script, lab, None, queue, request.user.pk).pk)


def look(request, key):
    job = Job.objects.get(pk=key)
    shown = render_to_string("analyses/workbench/job.html", {"job": job})
    fields = ("id", "state", "result", "progress", "interruptions")
    return JsonResponse({name: getattr(job, name) for name in fields} | {"shown": shown})


def cancel(request, key):
    jobs.cancel(Job(pk=key))
    return JsonResponse({})


def withdraw(request, key):
    jobs.withdraw(Job.objects.filter(pk=key))
    return JsonResponse({})


def call(request, queue):
    return JsonResponse({"taken": jobs.call_worker(queue)})


urlpatterns = [
    path("probe/ask/<queue>/", ask),
    path("probe/look/<key>/", look),
    path("probe/cancel/<key>/", cancel),
    path("probe/withdraw/<key>/", withdraw),
    path("probe/call/<queue>/", call),
    *site,
]
