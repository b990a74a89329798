from django.urls import reverse

from analyses import jobs, library
from analyses.models import Job
from logitcore.sections import context


def test_someone_at_their_limit_finds_and_cancels_an_earlier_bootstrap(
    run, owner, viewer, settings, monkeypatch
):
    def press(seed):
        spec = run.spec.replace(bootstrap={"replicates": 99_999, "seed": seed})
        changed = library.add_run(run.analysis, owner.user, spec, run.version)
        return owner.post(reverse("job", args=[changed.pk, "fit"]), {"part": "bootstrap"}).text

    call = jobs.call_worker
    monkeypatch.setattr(jobs, "call_worker", lambda queue: queue == jobs.LONG or call(queue))
    monkeypatch.setattr(context, "AUTOMATIC_SECONDS", 0)
    most, listing = settings.JOB_QUEUES[jobs.LONG].jobs, reverse("computations", args=[run.lab_id])
    assert all("Waiting for a worker" in press(seed) for seed in range(most))
    refused = press(most)
    assert "as one person may" in refused
    assert listing in refused

    assert owner.get(listing).text.count("~ light + warmth") == most
    assert "Cancel" not in viewer.get(listing).text
    first = Job.objects.filter(queue=jobs.LONG).earliest("created_at")
    shown = owner.post(reverse("cancel_computation", args=[first.pk]), follow=True).text
    assert shown.count("~ light + warmth") == most - 1
    assert "Waiting for a worker" in press(most)
