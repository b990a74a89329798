"""The job that predicts the rows of an uploaded file."""

from uuid import UUID

from django.core.files.base import ContentFile
from django.db.models import QuerySet
from pydantic import BaseModel

from analyses import jobs
from analyses.models import Job, Run, Upload
from analyses.models.base import save_whole
from analyses.render.new_file import with_columns
from logitcore.document import Document
from logitcore.model.editing import pruned
from logitcore.model.spec import Compare, Spec
from logitcore.preparation.new_file import read_new_file
from logitcore.runner import Runner

KIND = "predictions"
PREVIEW_ROWS = 20


class Question(BaseModel):
    upload: UUID
    spec: Spec


def _question(run: Run, upload: Upload) -> Question:
    view = {"averaged": run.spec.view.averaged}
    spec = pruned(run.spec).replace(view=view, compare=Compare(), before=None)
    return Question(upload=upload.pk, spec=spec)


def files_for(run: Run) -> QuerySet[Upload]:
    """The dataset's uploads that are no version of it, from the latest back."""
    return Upload.objects.filter(dataset=run.analysis.dataset_id, versions=None).order_by(
        "-created_at"
    )


def find(run: Run, upload: Upload) -> Job | None:
    return jobs.find(KIND, _question(run, upload), run.lab_id, run.version).first()


def ask(run: Run, upload: Upload, asker: int) -> Job:
    job = jobs.request(
        KIND, _question(run, upload), run.lab_id, run.version, jobs.BACKGROUND, asker
    )
    jobs.retry(job)
    return job


def perform(job: Job, runner: Runner) -> str:
    # Imported here, so that a web process never loads statsmodels.
    from logitcore.sections.context import Context
    from logitcore.sections.predicting import predict_rows, prediction_blocks

    version, question = job.version, Question.model_validate_json(job.question)
    assert version
    raw = Upload.objects.get(pk=question.upload, dataset=version.dataset_id).read()
    file = read_new_file(raw, (version.as_read or version).load(), version.reading, version.steps)
    context = Context(version.load(question.spec.columns), question.spec, runner=runner)
    found = predict_rows(context, file.table)
    text = with_columns(file, found.by_label)
    save_whole(job.file, "predictions.csv", ContentFile(text.encode()))
    blocks = list(prediction_blocks(context, found, PREVIEW_ROWS))
    return Document(sections={KIND: blocks}).model_dump_json()
