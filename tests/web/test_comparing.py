from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from analyses import library, predictions, rivals
from analyses.models import Analysis, Run
from logitcore.model.formula import read_formula

SEEDS = "cbind(sprouted, sown - sprouted) ~ "


def change_rivals(client, run, **posted):
    response = client.post(reverse("rivals", args=[run.pk, "compare"]), posted)
    return response.content.decode(), Analysis.objects.get(pk=run.analysis_id).latest


def another(run, formula):
    spec = read_formula(formula, run.version.overview.by_name)
    return library.add_analysis(run.version, run.author, "Another", spec)


def upload(client, run, text):
    file = SimpleUploadedFile("new.csv", text.encode())
    return client.post(reverse("new_rows", args=[run.pk]), {"file": file}).content.decode()


def test_only_models_of_the_same_outcome_are_offered_and_once_each(run):
    for formula in (SEEDS + "soaked", SEEDS + "warmth + light", "cbind(failed, sprouted) ~ 1"):
        another(run, formula)
    binned = another(run, SEEDS + "sown").analysis_id
    Analysis.objects.filter(pk=binned).update(binned_at=timezone.now())
    assert [choice.terms for choice in rivals.offered(run)] == ["light + warmth", "soaked"]


def test_a_rival_is_added_and_removed_by_new_runs(run, owner):
    page, added = change_rivals(owner, run, add=another(run, SEEDS + "soaked").pk)
    assert "Model comparison" in page
    assert Run.objects.get(pk=run.pk).spec.compare.rivals == ()
    [choice] = rivals.chosen(added)
    assert change_rivals(owner, added, remove=choice.key)[1].spec == run.spec


def test_a_run_of_another_dataset_or_a_bad_formula_changes_nothing(run, owner, start):
    for posted, message in [
        ({"add": start("nests.csv", "survived ~ cover").pk}, "no longer there"),
        ({"add": "nonsense"}, "no longer there"),
        ({"formula": "soaked ~ light"}, "one outcome"),
    ]:
        page, latest = change_rivals(owner, run, **posted)
        assert message in page
        assert latest == run


def test_new_rows_are_kept_for_the_lab_and_shown_as_text(run, owner, viewer):
    page = upload(owner, run, "light,warmth\nfull,12\n<b>dusk</b>,12\n")
    assert "Predicted 1 of 2 rows" in page
    assert "<b>" not in page
    [file] = predictions.files_for(run)
    response = viewer.get(reverse("predicted", args=[run.pk, file.pk]))
    assert len(response.getvalue().decode().splitlines()) == 3


def test_a_file_that_is_no_table_is_refused_in_the_panel(run, owner):
    assert "a PDF document" in upload(owner, run, "%PDF-1.4")


def test_new_rows_of_another_dataset_are_out_of_reach(run, owner, start):
    other = start("nests.csv", "survived ~ cover")
    upload(owner, other, "cover\n3\n")
    [file] = predictions.files_for(other)
    for route in ("predict", "predicted"):
        assert owner.get(reverse(route, args=[run.pk, file.pk])).status_code == 404
