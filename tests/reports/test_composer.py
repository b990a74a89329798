"""Composing a report, alone and beside someone else."""

import random

import pytest
from django.urls import reverse
from django.utils import timezone

from analyses import jobs, library
from analyses.models import Job
from analyses.works import empty_bin
from labs.models import Role
from logitcore.model.formula import read_formula
from reports.models import Report
from tests.reports.helpers import exported, html_tables, quote, text_of, write
from tests.web.conftest import member


@pytest.fixture
def editor(lab):
    return member(lab, "editor", Role.EDITOR)


def act(person, route, item, **fields):
    url = reverse(route, args=[item.report_id, item.pk])
    return person.post(url, {"revision": item.revision} | fields)


def refit(run, predictors, **changes):
    formula = f"cbind(sprouted, sown - sprouted) ~ {predictors}"
    spec = read_formula(formula, run.version.overview.by_name).replace(**changes)
    return library.add_run(run.analysis, run.author, spec, run.version)


def terms(person, report):
    tables = html_tables(exported(person, report, "html"))
    return [[row[0] for row in table[2:]] for table in tables]


def test_tables_of_two_analyses_are_numbered_as_they_stand(owner, report, run, start):
    quote(owner, report, run, "summary:coefficients")
    quote(owner, report, start("plots.csv", "found ~ soil.ph"), "summary:coefficients")
    first, second = report.items.all()
    assert terms(owner, report)[1] == ["soil.ph"]
    act(owner, "move_item", second, before=first.pk)
    assert terms(owner, report)[0] == ["soil.ph"]
    assert "ModelofTable1:found~soil.ph" in text_of(exported(owner, report, "html"), "html")


def test_any_adding_and_moving_gives_the_order_that_a_list_would(owner, report):
    draw, expected = random.Random(3), []
    for step in range(30):
        moved = expected.pop(draw.randrange(len(expected))) if step % 3 else None
        at = draw.randint(0, len(expected))
        before = expected[at].pk if at < len(expected) else ""
        if moved:
            act(owner, "move_item", moved, before=before)
        expected.insert(at, moved or write(owner, report, str(step), before))
        assert list(report.items.all()) == expected


def test_a_report_keeps_its_run_until_it_is_told_to_take_the_newer(owner, report, run):
    quote(owner, report, run, "summary:coefficients")
    assert "a newer run" not in owner.get(report.get_absolute_url()).text
    refit(run, "warmth")
    assert "a newer run" in owner.get(report.get_absolute_url()).text
    assert terms(owner, report) == [["lightfull", "lightshade", "warmth"]]
    assert "a newer run" not in act(owner, "update_item", report.items.get()).text
    assert terms(owner, report) == [["warmth"]]


def test_an_update_keeps_nothing_that_has_become_untrue_and_loses_no_words(owner, report, run):
    labels = {"x_label": "Warmth (°C)", "y_label": "Germination"}
    quote(owner, report, run, "summary:curves", "effects:odds_ratios", "summary:effects", **labels)
    curves, odds, words = report.items.all()
    act(owner, "edit_item", words, text="My own account")
    newer = refit(run, "sown", link="probit")
    answer = owner.post(reverse("update_report", args=[report.pk])).text
    assert "Table 1 was left as it is" in answer
    assert "your label was dropped" in answer
    curves, odds, words = report.items.all()
    assert (curves.run, curves.look.x_label, curves.look.y_label) == (newer, "", "Germination")
    assert (odds.run, words.run, words.text) == (run, run, "My own account")


def test_the_composer_warns_of_a_fit_that_is_in_doubt(owner, report, start):
    quote(owner, report, start("y,x\n0,1\n0,2\n0,3\n1,4\n1,5\n1,6", "y ~ x"), "summary:summary")
    assert "separat" in owner.get(report.get_absolute_url()).text


def test_nobody_overwrites_or_removes_words_that_they_have_not_seen(owner, editor, report):
    item = write(owner, report, "First")
    act(editor, "edit_item", item, text="Theirs")
    refused = act(owner, "edit_item", item, text="Mine")
    assert refused.status_code == act(owner, "remove_item", item).status_code == 409
    assert all(words in refused.text for words in ("editor changed this", "Theirs", "Mine"))
    assert report.items.get().text == "Theirs"
    act(owner, "edit_item", item, text="Mine", revision=refused.context["revision"])
    assert report.items.get().text == "Mine"

    title = reverse("retitle_report", args=[report.pk])
    editor.post(title, {"title": "Theirs", "revision": 0})
    assert owner.post(title, {"title": "Mine", "revision": 0}).status_code == 409
    assert Report.objects.get().title == "Theirs"


def test_words_for_an_item_that_was_removed_meanwhile_can_still_be_saved(owner, editor, report):
    item = write(owner, report, "First")
    act(editor, "remove_item", item)
    refused = act(owner, "edit_item", item, text="Mine")
    assert (refused.status_code, refused.context["typed"]["text"]) == (409, "Mine")
    owner.post(refused.context["address"], {"text": "Mine", "revision": 0})
    assert report.items.get().text == "Mine"


def test_bad_input_is_refused_and_changes_nothing(owner, outsider, report, run):
    theirs = Report.objects.create(lab=outsider.user.memberships.get().lab, author=outsider.user)
    new_text = reverse("new_text", args=[report.pk])
    refused = [
        quote(owner, theirs, run, "summary:coefficients"),
        quote(owner, report, run),
        quote(owner, report, run, "nowhere:coefficients"),
        quote(owner, report, run, "summary:curves", width="triple"),
        quote(owner, report, run, *["summary:equation"] * 201),
        owner.post(new_text, {"text": "a" * 50_001, "revision": 0}),
        owner.get(reverse("block_file", args=[run.pk, "summary", "curves", "png"]), {"grey": "?"}),
    ]
    assert {response.status_code for response in refused} == {422}
    assert owner.post(new_text, {"text": "a\0b", "revision": 0}).status_code == 400
    assert not (report.items.exists() or theirs.items.exists())


def test_a_report_outlives_its_stored_results_and_the_emptying_of_the_bin(owner, lab, report, run):
    quote(owner, report, run, "summary:coefficients")
    Job.objects.all().delete()
    owner.post(reverse("bin_dataset", args=[run.analysis.dataset_id]))
    assert empty_bin(lab, timezone.now()) == 2
    assert "which is in the bin" in owner.get(report.get_absolute_url()).text
    assert terms(owner, report) == [["lightfull", "lightshade", "warmth"]]
    assert list(Job.objects.values_list("kind", flat=True)) == ["export"]

    owner.post(reverse("bin_report", args=[report.pk]))
    assert act(owner, "remove_item", report.items.get()).status_code == 422
    assert (empty_bin(lab, timezone.now()), Job.objects.count()) == (0, 0)


def test_a_file_is_made_once_and_goes_with_its_report(
    owner, report, django_capture_on_commit_callbacks
):
    assert exported(owner, report, "docx") == exported(owner, report, "docx")
    file = Job.objects.get().file
    storage, name = file.storage, file.name
    assert storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        report.delete()
    assert not storage.exists(name)


def test_an_export_that_failed_says_why_and_can_be_asked_for_again(owner, report):
    exported(owner, report, "html")
    Job.objects.update(state=jobs.State.FAILED, message="The disk is full.")
    url = reverse("export_report", args=[report.pk, "html"])
    assert owner.get(url + "?check").status_code == 204
    assert "The disk is full." in owner.get(url).text
    assert exported(owner, report, "html")


def test_text_nested_beyond_reason_stays_plain_text(owner, report):
    text = write(owner, report, "*" * 700 + "a" + "*" * 700).text
    assert text in owner.get(report.get_absolute_url()).text
