"""Files coming in, and the versions that steps and corrections make of them."""

import errno
import io
import math
import re
from pathlib import Path

import pandas as pd
import pytest
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from analyses import jobs, library
from analyses.models import Analysis, Dataset, Upload, Version
from logitcore.preparation.steps import MAX_STEPS, Filter
from tests.helpers import TABLES

TRAYS = pd.read_csv(TABLES / "trays.csv")
TEXT = TRAYS.to_csv(index=False).encode()

pytestmark = pytest.mark.django_db(transaction=True)  # files are deleted on commit


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in Path(tmp_path).rglob("*") if path.is_file()]


def send(client, route, key, raw, name="trays.csv"):
    reply = client.post(reverse(route, args=[key]), {"file": SimpleUploadedFile(name, raw)}).json()
    return reply.get("problem") or client.get(reply["next"], follow=True).text


def change(client, route, **form):
    dataset = Dataset.objects.latest("created_at")
    url = reverse(route, args=[dataset.wanted_id or dataset.current_id])
    return client.post(url, form, follow=True).text


def fill_disk(monkeypatch, full_at):
    save = FileSystemStorage._save

    def run_out(storage, name, content):
        saved = save(storage, name, content)
        if name.endswith(full_at):
            raise OSError(errno.ENOSPC, "No space left on device")
        return saved

    monkeypatch.setattr(FileSystemStorage, "_save", run_out)


def workbook(**sheets):
    with pd.ExcelWriter(out := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return out.getvalue()


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_an_upload_is_previewed_and_kept(kind, owner, lab):
    text = TRAYS.to_csv(index=False, sep="\t" if kind == "tsv" else ",")
    raw = workbook(trays=TRAYS) if kind == "xlsx" else text.encode()
    preview = send(owner, "upload", lab.pk, raw, f"trays.{kind}")
    assert "30 rows and 7 columns" in preview
    assert re.findall(r'class="badge \w+">(\w+)', preview) == ["category"] * 2 + ["number"] * 5
    assert owner.get(reverse("original", args=[Version.objects.get().upload_id])).getvalue() == raw


def test_another_sheet_becomes_a_dataset_of_its_own_once_the_first_is_in_use(owner, lab):
    send(owner, "upload", lab.pk, workbook(all=TRAYS, some=TRAYS.head(9)), "book.xlsx")
    assert "9 rows" in change(owner, "sheet", sheet="some")
    change(owner, "new_analysis")
    assert "30 rows" in change(owner, "sheet", sheet="all")
    assert sorted(d.current.overview.row_count for d in Dataset.objects.all()) == [9, 30]


@pytest.mark.parametrize("raw", [b"", b"%PDF-1.7 and so on", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_file_that_is_no_table_is_refused_and_leaves_nothing(raw, owner, lab, stored_files):
    assert "notes.csv was not added" in send(owner, "upload", lab.pk, raw, "notes.csv")
    assert "notes.csv" not in owner.get(reverse("lab", args=[lab.pk])).text
    owner.post(reverse("give_up", args=[Dataset.objects.get().pk]))
    assert (Dataset.objects.count(), stored_files()) == (0, [])


def test_a_refused_file_can_be_read_another_way(owner, lab):
    assert "holds data" in send(owner, "upload", lab.pk, b"1,2\n3,4\n5,6\n")
    assert "3 rows and 2 columns" in change(owner, "reread", name_rows="0")


@pytest.mark.parametrize("full_at", ["original", "table.parquet"])
def test_a_full_disk_leaves_no_half_made_dataset(full_at, owner, lab, monkeypatch, stored_files):
    fill_disk(monkeypatch, full_at)
    assert "No space left" in send(owner, "upload", lab.pk, TEXT)
    assert not Dataset.objects.exclude(current=None).exists()
    assert not [path for path in stored_files() if path.name == full_at]
    monkeypatch.undo()
    assert "30 rows" in send(owner, "upload", lab.pk, TEXT)
    assert (Dataset.objects.count(), len(stored_files())) == (1, 2)


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ({"kind": "compute", "name": "any", "expression": "sprouted>0"}, "8 columns"),
        ({"kind": "filter", "condition": "warmth < 1000"}, "after 1 step"),
        ({"kind": "drop_rows", "rows": ["2, 4 - 6", "31"]}, "25 rows"),
        ({"kind": "drop_values", "column": "light", "value": ["dark"], "to": "x"}, "20 rows"),
        ({"kind": "blank", "column": "light", "value": ["dark"], "to": "x"}, "10 missing"),
        (
            {"kind": "bin", "column": "warmth", "name": "class", "breaks": "20, 15.5"},
            "15.5 to under 20",
        ),
        ({"kind": "pool", "outcome": "soaked\tyes", "by": ["light"]}, "3 rows and 3 columns"),
    ],
)
def test_a_step_can_be_added_and_undone(form, shown, owner, lab):
    send(owner, "upload", lab.pk, TEXT)
    first = Dataset.objects.get().current
    assert shown in change(owner, "add_step", **form)
    change(owner, "undo_step", step="1")
    assert Dataset.objects.get().current == first


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"kind": "compute", "name": "any", "expression": "sprutd > 0"}, "Did you mean sprouted"),
        ({"kind": "replace", "column": "light", "to": "dim"}, "tick some values"),
        ({"kind": "drop_rows", "rows": "1-999999999"}, "at most 10,000"),
        ({"kind": "bin", "column": "warmth", "name": "class", "breaks": "1,5"}, "decimal points"),
        ({"kind": "bin", "column": "warmth", "name": "class", "breaks": "nan"}, "give the breaks"),
        ({"kind": "launch"}, "Check the steps"),
    ],
)
def test_a_bad_step_is_explained_and_changes_nothing(form, cause, owner, lab):
    send(owner, "upload", lab.pk, TEXT)
    page = change(owner, "add_step", back="prepare", **form)
    assert cause in page
    assert form.get("expression", "").replace(">", "&gt;") in page
    assert (Dataset.objects.get().current.steps, Dataset.objects.get().wanted) == ((), None)


def test_a_step_on_data_that_someone_has_changed_is_not_done(owner, lab):
    send(owner, "upload", lab.pk, TEXT)
    seen = reverse("add_step", args=[Dataset.objects.get().current_id])
    change(owner, "add_step", kind="drop_rows", rows="2")
    assert (
        "nothing was done" in owner.post(seen, {"kind": "drop_rows", "rows": "3"}, follow=True).text
    )


def test_a_row_left_out_is_never_swapped_for_another_by_a_corrected_file(owner, lab):
    send(owner, "upload", lab.pk, TEXT)
    change(owner, "add_step", kind="drop_rows", rows="2")
    key = Dataset.objects.get().pk
    longer = pd.concat([TRAYS, TRAYS.tail(2)]).to_csv(index=False).encode()
    assert "31 rows" in send(owner, "correct", key, longer)
    assert "other values" in send(owner, "correct", key, TRAYS[::-1].to_csv(index=False).encode())
    assert "30 rows" in change(owner, "undo_step", step="1")


def test_an_analysis_keeps_its_data_until_rerun_and_follows_a_renamed_column(owner, run):
    dataset = run.analysis.dataset
    change(owner, "add_step", kind="rename", column="warmth", name="temperature (°C)")
    assert (
        "still uses its own version" in owner.get(run.analysis.get_absolute_url(), follow=True).text
    )
    page = owner.post(reverse("rerun_all", args=[dataset.pk]), follow=True).text
    assert "~ light + `temperature (°C)`" in page
    change(owner, "add_step", kind="pool", outcome="soaked\tyes", by=["light"])
    assert (
        "no longer have sprouted"
        in owner.post(reverse("rerun_all", args=[dataset.pk]), follow=True).text
    )


def test_a_rerun_keeps_the_reference_and_never_brings_back_rows_left_out(owner, run):
    def rerun(**fields):
        library.add_run(run.analysis, run.author, run.spec.replace(**fields), run.version)
        page = owner.post(reverse("rerun_all", args=[run.version.dataset_id]), follow=True).text
        return page, Analysis.objects.get().latest.spec

    change(owner, "add_step", kind="replace", column="light", value=["shade"], to="tinted")
    assert rerun(references={"light": "shade"})[1].references == {"light": "tinted"}
    assert "no longer have the level “shade”" in rerun(recodes={"light": {"shade": ""}})[0]


def test_a_corrected_file_waits_where_a_choice_no_longer_fits(owner, lab):
    send(owner, "upload", lab.pk, b"g,x\na,1\nb,2\nc,3\nz,9\n")
    change(owner, "reread", last_row="4")
    change(owner, "add_step", kind="drop_values", column="g", value=["a", "b"])
    key = Dataset.objects.get().pk
    assert "are none of this" in send(owner, "correct", key, b"h,y\na,1\nb,2\n")
    assert "last row again" in send(owner, "correct", key, b"g,x\na,1\nc,3\nd,4\ne,5\nz,9\n")
    assert "has no “b”" in change(owner, "reread", last_row="5")
    assert "3 rows" in change(owner, "undo_step", step="1\tb")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [(b"h,y\na,1\nb,2\n", "are none of this"), (b"g,x\na,1\nb,2\nc,3\nd,4\nz,9\n", "row again")],
)
def test_a_correction_that_was_refused_is_refused_again(raw, cause, owner, lab):
    send(owner, "upload", lab.pk, b"g,x\na,1\nb,2\nc,3\nz,9\n")
    change(owner, "reread", last_row="4")
    before = Dataset.objects.get()
    for _ in range(2):
        assert cause in send(owner, "correct", before.pk, raw)
    assert Dataset.objects.get().current == before.current


def test_a_correction_that_ends_at_the_same_row_can_be_confirmed(owner, lab):
    send(owner, "upload", lab.pk, b"g,x\na,1\nb,2\nc,3\nz,9\n")
    change(owner, "reread", last_row="4")
    page = send(owner, "correct", Dataset.objects.get().pk, b"g,x\na,1\nb,2\nc,4\ny,8\nz,9\n")
    assert "would end with “c, 4”" in page
    assert "That is right" in page
    change(owner, "confirm_version")
    assert Dataset.objects.get().current.load().columns["x"].numbers.tolist() == [1, 2, 4]


def test_a_refusal_that_is_no_question_cannot_be_confirmed(owner, lab):
    send(owner, "upload", lab.pk, TEXT)
    assert "That is right" not in send(owner, "correct", Dataset.objects.get().pk, b"h,y\na,1\n")
    assert "are none of this" in change(owner, "confirm_version")


def test_a_step_says_how_many_rows_it_removed(owner, lab):
    send(owner, "upload", lab.pk, b"day,x\n13/05/2022,1\n02/06/2022,2\n21/06/2022,3\n")
    period = {"column": "day", "first": "2022-06-02", "last": "2022-06-21"}
    page = change(owner, "add_step", kind="period", back="prepare", **period)
    assert "That removed 1 of 3 rows." in page
    assert "<small>Removed 1 of 3 rows</small>" in page


def test_a_rerun_that_mends_a_model_does_not_repeat_its_refusal(owner, start):
    run = start("dose,y,n\n0,0,8\n1,2,8\n10,6,8\n", "cbind(y, n - y) ~ log10(dose)")
    page = owner.get(run.analysis.get_absolute_url(), follow=True).text
    assert "keep the rows where dose &gt; 0" in page
    change(owner, "add_step", kind="filter", condition="dose > 0")
    page = owner.post(reverse("rerun_one", args=[run.analysis_id]), follow=True).text
    assert "is undefined" not in page
    assert f"{2 * math.log(3):.3f}" in page


def test_new_rows_in_doubt_are_asked_about_and_can_be_deleted(owner, start, stored_files):
    run = start("age,y,n\nadult,1,4\nold,3,4\n", "cbind(y, n - y) ~ age")
    change(owner, "add_step", kind="replace", column="age", value=["adult"], to="middle")
    change(owner, "add_step", kind="replace", column="age", value=["old"], to="adult")
    owner.post(reverse("rerun_one", args=[run.analysis_id]))
    run, files = Analysis.objects.get().latest, set(stored_files())
    file = SimpleUploadedFile("new.csv", b"age\nadult\n")
    assert "Which are they?" in owner.post(reverse("new_rows", args=[run.pk]), {"file": file}).text
    keys = [run.pk, Upload.objects.get(name="new.csv").pk]
    for form, share in (("original", 0.25), ("prepared", 0.75), ("", 0.75), ("original", 0.25)):
        owner.post(reverse("predict", args=keys), {"written": form})
        table = pd.read_csv(io.BytesIO(owner.get(reverse("predicted", args=keys)).getvalue()))
        assert table.Probability.tolist() == pytest.approx([share])
    assert "new.csv" not in owner.post(reverse("delete_rows", args=keys)).text
    owner.post(reverse("delete_rows", args=[run.pk, run.version.upload_id]))
    assert set(stored_files()) == files


def test_a_step_that_waits_to_be_refused_leaves_the_label_of_its_namesake(owner, lab, monkeypatch):
    send(owner, "upload", lab.pk, TEXT)
    change(owner, "label", column="warmth", label="Temperature", unit="°C")
    monkeypatch.setattr(jobs, "call_worker", lambda queue: True)
    monkeypatch.setattr(jobs, "wait_for_any", lambda pending, seconds: False)
    change(owner, "add_step", kind="compute", name="warmth", expression="warmth + 273")
    assert Dataset.objects.get().labels["warmth"].name == "Temperature"


def test_moving_a_level_keeps_to_the_limit_on_steps(owner, lab):
    steps = (Filter(condition="sown > 0"),) * MAX_STEPS
    library.add_dataset(lab, owner.user, "trays.csv", TEXT, steps=steps)
    assert "at most 200" in change(owner, "add_step", column="light", **{"raise": "shade"})
    assert Dataset.objects.get().wanted is None


def test_a_title_with_a_space_at_its_edge_can_be_changed(owner, lab):
    dataset = library.add_dataset(lab, owner.user, " trays.csv", TEXT).dataset
    owner.post(reverse("retitle_dataset", args=[dataset.pk]), {"title": "T", "was": dataset.title})
    assert Dataset.objects.get().title == "T"


def test_predictions_that_fill_the_disk_leave_no_file_and_can_be_tried_again(
    owner, run, monkeypatch, stored_files
):
    def predict():
        file = SimpleUploadedFile("new.csv", b"light,warmth\nfull,12\n")
        return owner.post(reverse("new_rows", args=[run.pk]), {"file": file}).text

    fill_disk(monkeypatch, "predictions.csv")
    assert "The disk is full" in predict()
    assert "predictions.csv" not in [path.name for path in stored_files()]
    monkeypatch.undo()
    assert "Predicted 1 of 1 row" in predict()


def test_the_grid_pages_and_sorts_with_blanks_last(owner, start):
    run = start("y,x\n" + "".join(f"{i % 2},{(i * 7) % 120 or ''}\n" for i in range(120)), "y ~ x")

    def shown(query):
        page = owner.get(f"{run.analysis.dataset.get_absolute_url()}?sort=x&{query}").text
        return re.findall(r">(\d*)</td></tr>", page)

    assert shown("page=2") == [str(x) for x in range(51, 101)]
    assert shown("order=descending&page=3") == [*map(str, range(19, 0, -1)), ""]
