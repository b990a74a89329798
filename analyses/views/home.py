"""A lab's home, and the ways to add to it."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analyses import library
from analyses.examples import EXAMPLES
from analyses.forms import UploadForm
from analyses.models import Analysis, Dataset
from labs.access import MemberRequest, requires
from labs.models import Lab, Role
from logitcore.data.limits import MAX_FILE_BYTES
from logitcore.errors import Refusal


@requires(Role.VIEWER, Lab)
def lab_home(request: MemberRequest, lab: Lab) -> HttpResponse:
    return _page(request, lab)


def _page(request: MemberRequest, lab: Lab, error: str = "") -> HttpResponse:
    context = {
        "lab": lab,
        "error": error,
        "datasets": Dataset.objects.filter(lab=lab).order_by("-created_at"),
        "analyses": Analysis.objects.filter(lab=lab).order_by("-changed_at"),
        "examples": EXAMPLES,
        "max_bytes": MAX_FILE_BYTES,
        "max_megabytes": MAX_FILE_BYTES // 10**6,
    }
    return render(request, "analyses/home.html", context, status=422 if error else 200)


@requires(Role.EDITOR, Lab)
def upload(request: MemberRequest, lab: Lab) -> HttpResponse:
    if request.method != "POST":
        return redirect("lab", lab.pk)
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        return _page(request, lab, str(form.errors["file"][0]))
    name = form.cleaned_data["file"].name
    try:
        version = library.add_dataset(lab, request.user, name, form.read())
    except Refusal as refusal:
        return _page(request, lab, f"{name} was not added. {refusal.message}")
    return redirect("dataset", version.dataset_id)


@requires(Role.EDITOR, Lab)
@require_POST
def open_example(request: MemberRequest, lab: Lab, name: str) -> HttpResponse:
    example = EXAMPLES.get(name)
    if example is None:
        raise Http404
    version = library.add_dataset(lab, request.user, example.file, example.read(), example.credit)
    spec = example.spec(version.overview.by_name)
    run = library.add_analysis(version, request.user, example.title, spec)
    return redirect("workbench", run.pk, "summary")


urlpatterns = [
    path("labs/<uuid:key>/", lab_home, name="lab"),
    path("labs/<uuid:key>/upload/", upload, name="upload"),
    path("labs/<uuid:key>/examples/<slug:name>/", open_example, name="example"),
]
