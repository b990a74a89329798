import uuid

from reports import editing, quoting
from reports.models import Report


def _report(run):
    report, _ = Report.objects.get_or_create(lab=run.lab, author=run.author, title="Paper")
    if not report.items.exists():
        quotes = quoting.chosen(run, ["summary:coefficients"], run.author_id)
        editing.add(report, run.author, [quote.fields for quote in quotes], None)
    return report


OBJECTS = {Report: _report}
ARGUMENTS = {
    "item_key": lambda run: _report(run).items.first().pk,
    "link_key": uuid.uuid4(),
    ("export", "suffix"): "html",
    ("export_report", "suffix"): "html",
    ("item_file", "suffix"): "csv",
    ("block_file", "suffix"): "csv",
    ("figure_options", "block_id"): "curves",
}
POSTED = {"remove_item": {"revision": 0}, "update_item": {"revision": 0}}
OUTSIDE = dict.fromkeys(["shared", "shared_file", "shared_data"], "public")  # by a secret token
