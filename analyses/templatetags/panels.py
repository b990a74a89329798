"""What the panels above the Compare and Predict tabs show."""

from typing import Any

from django.template import Library

from analyses import predictions, rivals
from analyses.models import Run, Upload
from analyses.render.html import Shown
from analyses.results import document_of
from logitcore.document import Notice, Table

MAX_FILES = 5

register = Library()


@register.simple_tag
def rivals_of(run: Run) -> dict[str, Any]:
    return {"chosen": rivals.chosen(run), "offered": rivals.offered(run)}


@register.simple_tag
def new_rows_of(run: Run, chosen: Upload | str) -> dict[str, Any]:
    """The chosen file is shown in full, or else the latest that this model has predicted."""
    recent = predictions.files_for(run)[:MAX_FILES]
    uploads = dict.fromkeys([chosen, *recent] if isinstance(chosen, Upload) else recent)
    found = {upload: predictions.find(run, upload) for upload in uploads}
    upload, job = next(((upload, job) for upload, job in found.items() if job), (None, None))
    blocks = document_of(job).blocks if job else []
    return {
        "upload": upload,
        "job": job,
        "form": predictions.form_of(job),
        "others": [other for other in uploads if other != upload],
        "notices": [block for block in blocks if isinstance(block, Notice)],
        "table": next((Shown(block) for block in blocks if isinstance(block, Table)), None),
    }
