"""History, comments, two people at once, the home page and the bin."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from analyses import library, results
from analyses.models import Analysis, Dataset, Job, Run
from labs.models import Role
from reports.models import Report
from tests.reports.helpers import quote
from tests.web.conftest import member


@pytest.fixture
def editor(lab):
    return member(lab, "editor", Role.EDITOR)


def post(client, route, *keys, **form):
    return client.post(reverse(route, args=keys), form, follow=True).text


def set_threshold(client, run, value):
    text = post(client, "setting", run.pk, "accuracy", field="view.threshold", value=value)
    return Run.objects.latest("created_at"), text


def current(run):
    return Analysis.objects.get(pk=run.analysis_id).latest


def test_a_change_never_replaces_another_persons_unseen(run, owner, editor):
    theirs, _ = set_threshold(editor, run, "0.2")
    mine, page = set_threshold(owner, run, "0.3")
    assert "has not replaced another" in page
    further, _ = set_threshold(owner, mine, "0.4")
    assert current(run) == theirs
    post(owner, "restore_run", further.pk)
    assert current(run).spec.view.threshold == 0.4
    set_threshold(editor, theirs, "0.6")
    assert current(run).spec.view.threshold == 0.4


def test_ones_own_clicks_can_overtake_each_other(run, owner):
    set_threshold(owner, run, "0.2")
    assert set_threshold(owner, run, "0.3")[0] == current(run)


def test_a_title_never_replaces_another_persons_unseen(run, owner, editor):
    post(editor, "retitle_analysis", run.analysis_id, title="Theirs", was="Germination")
    page = post(owner, "retitle_analysis", run.analysis_id, title="Mine", was="Germination")
    assert ("Not saved" in page, Analysis.objects.get().title) == (True, "Theirs")


def test_history_says_who_changed_what_and_runs_can_be_compared_and_copied(run, owner, editor):
    spec = run.spec.replace(terms=[["light"], ["soaked"]], link="probit")
    library.add_run(run.analysis, editor.user, spec, run.version)
    change = "added soaked; removed warmth; set the link to probit"
    assert f"editor {change}" in owner.get(reverse("history", args=[run.analysis_id])).text
    page = owner.get(reverse("versus", args=[run.analysis_id]), {"run": run.pk}).text
    assert all(part in page for part in (change, "soakedyes", "gone"))
    post(owner, "duplicate", run.pk)
    assert Analysis.objects.get(title="Germination (copy)").latest.spec == run.spec


def test_anyone_in_the_lab_comments_and_only_authors_and_owners_delete(run, owner, viewer, editor):
    assert "&lt;b&gt;Why?" in post(viewer, "comments", run.pk, text="<b>Why?")
    url = reverse("delete_comment", args=[run.analysis.comments.get().pk])
    assert [person.post(url).status_code for person in (editor, owner)] == [403, 200]


def test_no_page_makes_more_queries_as_a_lab_grows(run, lab, owner):
    report = Report.objects.create(lab=lab, author=owner.user, title="Paper")
    dataset = run.analysis.dataset
    keys = {
        "lab": lab.pk,
        "bin": lab.pk,
        "members": lab.pk,
        "report": report.pk,
        "comments": run.pk,
    }
    keys |= {"dataset": dataset.pk, "versions": dataset.pk, "history": run.analysis_id}
    pages = [reverse(route, args=[key]) for route, key in keys.items()]

    def grow(number):
        person = member(lab, f"person{number}", Role.EDITOR)
        later = library.add_run(run.analysis, person.user, run.spec, run.version)
        for binned_at in (None, timezone.now()):
            added = library.add_analysis(run.version, person.user, f"Trial {number}", run.spec)
            Analysis.objects.filter(pk=added.analysis_id).update(binned_at=binned_at)
        post(person, "comments", later.pk, text="Seen")
        quote(person, report, added, "summary:coefficients")
        post(
            person, "add_step", Dataset.objects.get().current_id, kind="drop_rows", rows=number + 2
        )

    def queries(page):
        owner.get(page)
        with CaptureQueriesContext(connection) as made:
            assert owner.get(page).status_code == 200
        return len(made)

    grow(0)
    few = list(map(queries, pages))
    for number in range(1, 4):
        grow(number)
    assert list(map(queries, pages)) == few


def test_search_looks_for_every_word(run, lab, owner):
    library.add_analysis(run.version, owner.user, "Trial", run.spec)
    found = owner.get(reverse("lab", args=[lab.pk]), {"search": "GERMINATION warmth"})
    assert [work.title for work in found.context["pages"]["analyses"]] == ["Germination"]


def test_a_dataset_takes_its_analyses_to_the_bin_and_back(run, lab, owner):
    earlier = library.add_analysis(run.version, owner.user, "Earlier", run.spec).analysis
    post(owner, "bin_analysis", earlier.pk)
    assert "Germination" not in post(owner, "bin_dataset", earlier.dataset_id)
    post(owner, "unbin_dataset", earlier.dataset_id)
    assert [a.title for a in Analysis.objects.filter(binned_at=None)] == ["Germination"]


def test_emptying_the_bin_removes_the_files_of_what_was_seen_in_it(
    run, lab, owner, django_capture_on_commit_callbacks
):
    files, too_early = [run.version.table, run.version.upload.file], timezone.now().isoformat()
    owner.get(reverse("workbench", args=[run.pk, "summary"]))
    post(owner, "comments", run.pk, text="Done with this")
    post(owner, "bin_dataset", run.analysis.dataset_id)
    post(owner, "empty_bin", lab.pk, seen=too_early)
    assert Dataset.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        post(owner, "empty_bin", lab.pk, seen=timezone.now().isoformat())
    assert not Dataset.objects.exists()
    assert not any(file.storage.exists(file.name) for file in files)


def test_binning_twice_is_binning_once(run, owner):
    for route in ("bin_dataset", "bin_dataset", "unbin_dataset"):
        post(owner, route, run.analysis.dataset_id)
    assert Analysis.objects.get().binned_at is None


def test_what_is_restored_while_the_bin_is_emptied_survives(run, lab, owner, monkeypatch):
    library.add_analysis(run.version, owner.user, "Another", run.spec)
    Analysis.objects.update(binned_at=timezone.now())
    delete = Analysis.delete

    def delete_and_restore_the_rest(analysis):
        delete(analysis)
        Analysis.objects.update(binned_at=None)

    monkeypatch.setattr(Analysis, "delete", delete_and_restore_the_rest)
    post(owner, "empty_bin", lab.pk, seen=timezone.now().isoformat())
    assert Analysis.objects.count() == 1


def test_a_null_character_is_never_stored(run, owner):
    assert owner.post(reverse("sheet", args=[run.version_id]), {"sheet": "a\0b"}).status_code == 400


def test_an_export_names_a_failed_tab_and_does_not_wait_for_long_work(run, owner):
    failed, slow = (results.ask(run, part) for part in ("predict", "bootstrap"))
    Job.objects.filter(pk=failed.pk).update(state="failed", result="", message="Out of time.")
    Job.objects.filter(pk=slow.pk).update(state="queued", result="")
    page = owner.get(reverse("export", args=[run.pk, "html"]))
    assert "The Predict tab has no results. Out of time." in page.text
