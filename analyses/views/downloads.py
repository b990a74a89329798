"""One table or figure as a file."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from pydantic import ValidationError

from analyses.models import Run
from analyses.render.figures import PICTURES, picture
from analyses.render.figures.look import AS_IT_IS, MAX_LABEL, Look
from analyses.render.spreadsheet import as_csv, as_xlsx
from analyses.results import gather
from analyses.views.routes import RUN
from labs.access import MemberRequest, requires
from labs.models import Role
from logitcore.document import Block, Figure, Table
from logitcore.errors import Refusal

PATIENCE_SECONDS = 5
MAX_NAME = 80  # characters; of three bytes each, they still fit a file system
OFFICE = "application/vnd.openxmlformats-officedocument"
# Listed here because Python's own list is that of the operating system, which may lack some.
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "docx": f"{OFFICE}.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "pdf": "application/pdf",
    "png": "image/png",
    "R": "text/plain; charset=utf-8",
    "svg": "image/svg+xml",
    "xlsx": f"{OFFICE}.spreadsheetml.sheet",
    "zip": "application/zip",
}


@requires(Role.VIEWER, Run)
def block_file(
    request: MemberRequest, run: Run, tab: str, block_id: str, suffix: str
) -> HttpResponse:
    title = f"{run.analysis.title[: MAX_NAME // 2]} {block_id}"
    return block_download(request, _block(request, run, tab, block_id), title, suffix)


@requires(Role.VIEWER, Run)
def figure_options(request: MemberRequest, run: Run, tab: str, block_id: str) -> HttpResponse:
    figure = _block(request, run, tab, block_id)
    if not isinstance(figure, Figure):
        raise Http404
    address = reverse("block_file", args=[run.pk, tab, block_id, "svg"])
    context = {"run": run, "tab": tab} | look_fields(figure, AS_IT_IS, address)
    return render(request, "analyses/export_figure.html", context)


def _block(request: MemberRequest, run: Run, tab: str, block_id: str) -> Block:
    for patience in (0, PATIENCE_SECONDS):  # slow work on the same tab need not hold it up
        for block in gather(run, [tab], patience, request.user.pk).document.blocks:
            if block.id == block_id:
                return block
    raise Http404


def look_fields(figure: Figure, look: Look, svg_address: str) -> dict[str, object]:
    """What `analyses/export_look.html` needs."""
    stem = svg_address.removesuffix(".svg")
    return {"figure": figure, "look": look, "width": look.width_of(figure), "stem": stem}


def read_look(fields: dict[str, object]) -> Look:
    try:
        return Look.model_validate(fields)
    except ValidationError:
        raise Refusal(
            f"A label has at most {MAX_LABEL} characters, and the width is single or double.",
            "settings",
        ) from None


def block_download(request: HttpRequest, block: Block, title: str, suffix: str) -> HttpResponse:
    """A figure takes its look from the query."""
    if isinstance(block, Figure) and f".{suffix}" in PICTURES:
        try:
            look = read_look(dict(request.GET.items()))
        except Refusal as refusal:
            return HttpResponse(refusal.message, "text/plain; charset=utf-8", 422)
        return attachment(picture(block, f".{suffix}", look), title, suffix)
    if isinstance(block, Table | Figure) and suffix in ("csv", "xlsx"):
        return attachment(as_csv(block) if suffix == "csv" else as_xlsx(block), title, suffix)
    raise Http404


def attachment(content: str | bytes, title: str, suffix: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True)[:MAX_NAME] or 'report'}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, MEDIA_TYPES[suffix], headers=headers)


urlpatterns = [
    path(RUN + "<slug:block_id>.<slug:suffix>", block_file, name="block_file"),
    path(RUN + "<slug:block_id>/options/", figure_options, name="figure_options"),
]
