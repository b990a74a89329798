"""Making a dataset's versions. Small or large, a table that a person asks for is made by a job."""

import hashlib

from django.core.files.base import ContentFile
from django.utils import timezone
from pydantic import BaseModel

from analyses import jobs
from analyses.models import Dataset, Job, Upload, Version
from analyses.models.base import store
from analyses.overview import describe
from labs.models import User
from logitcore.data.options import Reading
from logitcore.data.reading import read_table
from logitcore.data.storage import dump_table
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.preparation import prepare
from logitcore.preparation.carrying import Source, doubts_in_carrying
from logitcore.preparation.steps import STEPS, Steps
from logitcore.runner import Runner
from logitcore.wording import counted

KIND = "version"
LARGE_BYTES = 2_000_000


class Question(BaseModel):
    accepted: str = ""  # doubts about a corrected file, which the user has read and set aside


def version_of(upload: Upload, author: User, reading: Reading, steps: Steps = ()) -> Version:
    """The same choices give the same version, along with the results already computed on it."""
    choices = {
        "reading_json": reading.model_dump_json(),
        "steps_json": STEPS.dump_json(steps).decode(),
    }
    version, _ = Version.objects.get_or_create(
        upload=upload,
        digest=hashlib.sha256("".join(choices.values()).encode()).hexdigest(),
        defaults={
            **choices,
            "lab_id": upload.lab_id,
            "dataset_id": upload.dataset_id,
            "author": author,
            "as_read": version_of(upload, author, reading) if steps else None,
        },
    )
    return version


def queue_for(version: Version) -> str:
    return jobs.BACKGROUND if version.upload.file.size > LARGE_BYTES else jobs.QUICK


def job_for(version: Version) -> Job:
    latest = version.jobs.filter(kind=KIND).order_by("-created_at").first()
    return _request(version, Question.model_validate_json(latest.question if latest else "{}"))


def _request(version: Version, question: Question) -> Job:
    queue = queue_for(version)
    return jobs.request(KIND, question, version.lab_id, version, queue, version.author_id)


def confirm(version: Version) -> None:
    """Go on in spite of the doubts that hold it up. Any others will hold it up again."""
    if (job := job_for(version)).asks:
        _request(version, Question(accepted=job.message))


def choose(version: Version) -> None:
    """Make it the dataset's current version: now, or as soon as its table has been made."""
    Dataset.objects.filter(pk=version.dataset_id).update(wanted=version)
    version.refresh_from_db(fields=["table", "overview_json"])
    if version.table:
        _adopt(version)
    else:
        # A refusal may have been for want of disk space, or about the version then current.
        version.jobs.filter(state=Job.State.REFUSED).delete()
        jobs.retry(job_for(version))


def perform(job: Job, runner: Runner) -> str:
    assert job.version
    version, current = job.version, job.version.dataset.current
    as_read = None
    if current and current.upload_id != version.upload_id:
        # Checked before it is stored, since `choose` adopts any version that has its table.
        as_read = _as_read(version)
        old = Source(_as_read(current), current.reading, current.steps)
        doubts = " ".join(doubts_in_carrying(old, Source(as_read, version.reading, version.steps)))
        if doubts not in ("", Question.model_validate_json(job.question).accepted):
            raise Refusal(doubts, "question")
    make_table(version, as_read)
    _adopt(version)
    return ""


def _as_read(version: Version) -> Table:
    first = version.as_read or version
    return first.load() if first.table else read_table(first.upload.read(), first.reading)


def make_table(version: Version, given: Table | None = None) -> Table:
    """`given` stands in for reading the upload."""
    if version.table:
        return version.load()
    if version.as_read:
        table = prepare(make_table(version.as_read, given), version.steps)
    else:
        table = given or _as_read(version)
    # The row changes last, so that no version ever points to half a file.
    store(version.table, "table.parquet", ContentFile(dump_table(table)))
    version.overview_json = describe(table).model_dump_json()
    unmade = Version.objects.filter(pk=version.pk, table="")
    if not unmade.update(table=version.table.name, overview_json=version.overview_json):
        version.table.delete(save=False)
        version.refresh_from_db()
    return table


def _adopt(version: Version) -> None:
    overview = version.overview
    Dataset.objects.filter(wanted=version).update(
        current=version,
        wanted=None,
        summary=f"{counted(overview.row_count, 'row')}, {counted(len(overview.columns), 'column')}",
        changed_at=timezone.now(),
    )
