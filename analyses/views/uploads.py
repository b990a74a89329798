"""Files coming in: new tables, corrections, bundles and examples."""

from collections.abc import Callable
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from analyses import bundles, library, versions
from analyses.examples import EXAMPLES
from analyses.forms import UploadForm
from analyses.models import Dataset, Job
from analyses.views.waiting import change_to
from labs.access import MemberRequest, requires
from labs.models import Lab, Role
from logitcore.data.options import Reading
from logitcore.errors import Refusal

DRAFT_LIFE = timedelta(days=1)


def _receive(
    request: MemberRequest, take: Callable[["UploadedFile[bytes]"], HttpResponse]
) -> HttpResponse:
    """The page sends the file itself, to show progress, so it is told where to go next."""
    try:
        file = UploadForm(request.POST, request.FILES).received()
        return JsonResponse({"next": take(file)["Location"]})
    except Refusal as refusal:
        return JsonResponse({"problem": refusal.message})


@requires(Role.EDITOR, Lab)
@require_POST
def upload(request: MemberRequest, lab: Lab) -> HttpResponse:
    def take(file: "UploadedFile[bytes]") -> HttpResponse:
        if bundles.is_bundle(file):
            return redirect(bundles.restore(lab, request.user, file).analysis)
        if twin := library.untouched_twin(lab, file):
            return redirect(twin.dataset)
        with library.new_dataset(lab, request.user, file) as stored:
            version = versions.version_of(stored, request.user, Reading())
        return change_to(version, version.dataset.get_absolute_url())

    old = Q(created_at__lt=timezone.now() - DRAFT_LIFE)
    refused = Q(author=request.user, wanted__jobs__state=Job.State.REFUSED)
    Dataset.objects.filter(old | refused, lab=lab, current=None).delete()
    return _receive(request, take)


@requires(Role.EDITOR, Dataset)
@require_POST
def correct(request: MemberRequest, dataset: Dataset) -> HttpResponse:
    """Another file for the same dataset, which is read and prepared as the last one was."""

    def take(file: "UploadedFile[bytes]") -> HttpResponse:
        if not (current := dataset.current):
            raise Http404
        stored = library.add_upload(dataset, request.user, file)
        reading = current.reading.replace(sheet=current.overview.sheet)
        version = versions.version_of(stored, request.user, reading, current.steps)
        return change_to(version, dataset.get_absolute_url())

    return _receive(request, take)


@requires(Role.EDITOR, Lab)
@require_POST
def open_example(request: MemberRequest, lab: Lab, name: str) -> HttpResponse:
    example = EXAMPLES.get(name)
    if example is None:
        raise Http404
    version = library.add_dataset(lab, request.user, example.file, example.read(), example.credit)
    spec = example.spec(version.overview.by_name)
    earlier = version.dataset.analyses.count()
    title = f"{example.title} {earlier + 1}" if earlier else example.title
    run = library.add_analysis(version, request.user, title, spec)
    return redirect("workbench", run.pk, "summary")


urlpatterns = [
    path("labs/<uuid:key>/upload/", upload, name="upload"),
    path("labs/<uuid:key>/examples/<slug:name>/", open_example, name="example"),
    path("datasets/<uuid:key>/correct/", correct, name="correct"),
]
