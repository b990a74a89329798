"""Makes this release's data folder: `python -m tests.stored.make`. Never remake an earlier one."""

import io
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import django

from logitcore import __version__

STEPS = [
    {"kind": "rename", "column": "warmth", "name": "warmth (°C)"},
    {"kind": "replace", "column": "light", "values": ["dark", "shade"], "to": "dim"},
    {"kind": "reorder", "column": "light", "levels": ["full", "dim"]},
    {"kind": "compute", "name": "unsprouted", "expression": "sown - sprouted"},
    {"kind": "bin", "column": "sown", "name": "density", "breaks": [9, 11, 13, 15]},
    {"kind": "retype", "column": "failed", "to": "category"},
    {"kind": "filter", "condition": "sown > 0"},
    {"kind": "drop_rows", "rows": [5]},
]
FORMULA = "cbind(sprouted, unsprouted) ~ light + `warmth (°C)`"
MODELS = {
    **{method: (FORMULA, method) for method in ("binomial", "quasi", "firth", "betabinomial")},
    "mixed": (f"{FORMULA} + (1 | density)", "binomial"),
}


def fill(folder):
    from django.test import Client
    from django.urls import reverse

    from analyses import library, tasks  # noqa: F401 (registers the task, so that it runs here)
    from analyses.models import Job
    from labs.models import Lab, Role, User
    from logitcore.data.options import Reading
    from logitcore.model.formula import read_formula
    from logitcore.model.spec import Label
    from logitcore.preparation.steps import STEPS as STEP_LIST
    from logitcore.results import TABS
    from reports.models import Report
    from tests.helpers import TABLES
    from tests.reports.helpers import quote, write

    lab = Lab.objects.create(name="Stored lab")
    user = User.objects.create(email="owner@example.org", name="Owner")
    lab.memberships.create(user=user, role=Role.OWNER)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    raw, steps = (TABLES / "trays.csv").read_bytes(), STEP_LIST.validate_python(STEPS)
    version = library.add_dataset(lab, user, "trays.csv", raw, "", Reading(missing=("?",)), steps)
    library.set_label(version.dataset, user, "warmth (°C)", Label(name="soil warmth", unit="°C"))
    report = Report.objects.create(lab=lab, author=user, title="Stored report")
    write(client, report, "# Germination\n\nIn *five* models.")
    for title, (formula, method) in MODELS.items():
        spec = read_formula(formula, version.overview.by_name).replace(method=method)
        run = library.add_analysis(
            version, user, title, spec.replace(intervals=spec.default_intervals)
        )
        for tab in TABS if title == "mixed" else ["summary"]:
            client.get(reverse("workbench", args=[run.pk, tab]))
        quote(client, report, run, "summary:coefficients", "summary:curves")
    client.post(reverse("comments", args=[run.pk]), {"text": "A stored comment"})
    client.post(reverse("report_links", args=[report.pk]), {"with_data": "on"})
    bundle = client.get(reverse("export", args=[run.pk, "zip"])).content
    with ZipFile(io.BytesIO(bundle)) as whole, ZipFile(folder / "bundle.zip", "w") as small:
        for member in whole.infolist():  # the report and figures are megabytes, and never read back
            if not member.filename.startswith(("report", "figures")):
                small.writestr(member, whole.read(member))
    Job.objects.filter(kind="export").delete()
    client.logout()


def main():
    folder = Path(__file__).with_name(__version__)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            LOGITWEB_DATA_DIR=scratch, DJANGO_SETTINGS_MODULE="logitweb.settings.site"
        )
        django.setup()
        from django.core.management import call_command

        from logitweb.celery import app

        app.conf.CELERY_TASK_ALWAYS_EAGER = True
        call_command("migrate", verbosity=0)
        fill(folder)
        shutil.copytree(Path(scratch, "files"), folder / "data/files")
        with closing(sqlite3.connect(Path(scratch, "logitweb.sqlite3"))) as database:
            database.execute("VACUUM INTO ?", [str(folder / "data/logitweb.sqlite3")])


if __name__ == "__main__":
    main()
