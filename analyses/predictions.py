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
from logitcore.preparation.replaying import Form
from logitcore.runner import Runner

KIND = "predictions"
PREVIEW_ROWS = 20


class Question(BaseModel):
    upload: UUID
    spec: Spec
    form: Form = ""  # as the user answered, if they were asked


def _question(run: Run, upload: Upload, form: Form) -> Question:
    view = {"averaged": run.spec.view.averaged}
    spec = pruned(run.spec).replace(view=view, compare=Compare(), before=None)
    return Question(upload=upload.pk, spec=spec, form=form)


def files_for(run: Run) -> QuerySet[Upload]:
    """The dataset's uploads that are no version of it, from the latest back."""
    return Upload.objects.filter(dataset=run.analysis.dataset_id, versions=None).order_by(
        "-created_at"
    )


def _jobs(run: Run, upload: Upload, form: Form) -> QuerySet[Job]:
    return jobs.find(KIND, _question(run, upload, form), run.lab_id, run.version)


def find(run: Run, upload: Upload) -> Job | None:
    """With the user's answer, if there is one."""
    return (_answered(run, upload) or _jobs(run, upload, "")).first()


def _answered(run: Run, upload: Upload) -> QuerySet[Job]:
    return _jobs(run, upload, "original") | _jobs(run, upload, "prepared")


def form_of(job: Job | None) -> Form:
    return Question.model_validate_json(job.question).form if job else ""


def ask(run: Run, upload: Upload, asker: int, form: Form = "") -> Job:
    """An answer stands until it is changed."""
    question = _question(run, upload, form or form_of(find(run, upload)))
    job = jobs.request(KIND, question, run.lab_id, run.version, jobs.BACKGROUND, asker)
    _answered(run, upload).exclude(pk=job.pk).delete()
    jobs.retry(job)
    return job


def delete(upload: Upload) -> None:
    """With its predictions, which hold its rows too."""
    asked = Job.objects.filter(kind=KIND, version__dataset=upload.dataset_id)
    asked.filter(question__contains=str(upload.pk)).delete()
    upload.delete()


def perform(job: Job, runner: Runner) -> str:
    # Imported here, so that a web process never loads statsmodels.
    from logitcore.sections.context import Context
    from logitcore.sections.predicting import predict_rows, prediction_blocks

    version, question = job.version, Question.model_validate_json(job.question)
    assert version
    raw = Upload.objects.get(pk=question.upload, dataset=version.dataset_id).read()
    original, spec = (version.as_read or version).load(), question.spec
    needed = spec.predictor_columns + spec.group_columns
    file = read_new_file(raw, original, version.reading, version.steps, question.form, needed)
    context = Context(version.load(spec.columns), spec, runner=runner)
    found = predict_rows(context, file.table)
    text = with_columns(file, found.by_label)
    save_whole(job.file, "predictions.csv", ContentFile(text.encode()))
    blocks = list(prediction_blocks(context, found, PREVIEW_ROWS))
    return Document(sections={KIND: blocks}).model_dump_json()
