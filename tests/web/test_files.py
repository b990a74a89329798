"""What goes out as a figure, a CSV file or a report."""

import csv
import html
import io
import json
import re

import pandas as pd
import plotly.graph_objects as go
from django.urls import reverse

from analyses.examples import EXAMPLES
from analyses.models import Run
from logitcore.results import TABS
from tests.helpers import TABLES

TRAYS = pd.read_csv(TABLES / "trays.csv")
MARKUP = "<img src=x onerror=alert(1)>"


def page(client, run, tab):
    url = reverse("workbench", args=[run.pk, tab])
    client.get(url + "progress/")
    return client.get(url).text


def figures(text):
    found = re.findall(r'data-name="(.*?)" data-figure="(.*?)"', text)
    return {name: json.loads(html.unescape(figure)) for name, figure in found}


def test_the_examples_open_finished_and_show_every_figure_as_valid_plotly(owner, lab):
    seen = set()
    for name, example in EXAMPLES.items():
        owner.post(reverse("example", args=[lab.pk, name]))
        run = Run.objects.latest("created_at")
        report = owner.get(reverse("export", args=[run.pk, "html"])).text
        assert html.escape(example.credit) in report
        for figure_name, figure in figures(report).items():
            assert go.Figure(figure).data
            seen.add(figure_name)
    assert seen >= {"curves", "probability_plot", "forest", "null_deviance", "null_pearson"}


def test_users_text_stays_text_everywhere(owner, start):
    levels = {"dark": "=1+1", "full": "<a href='x'>%{y}</a>", "shade": "</script>`$é"}
    table = TRAYS.replace(levels).rename(columns={"light": MARKUP})
    run = start(table.to_csv(index=False), f"cbind(sprouted, failed) ~ `{MARKUP}` * warmth")
    pages = [page(owner, run, tab) for tab in TABS]
    pages.append(owner.get(reverse("dataset", args=[run.analysis.dataset_id])).text)
    pages.append(owner.get(reverse("export", args=[run.pk, "html"])).text.split("<script>")[0])
    for text in pages:
        assert html.escape(MARKUP) in text
        assert "<img src=x" not in text
        assert not re.search(r"<img|<a |%\{y\}<", json.dumps(figures(text)))

    sheet = owner.get(
        reverse("block_file", args=[run.pk, "effects", "probabilities", "csv"])
    ).content
    rows = list(csv.reader(sheet.decode("utf-8-sig").splitlines()))
    assert {row[0] for row in rows[1:]} == {"'=1+1", levels["full"], levels["shade"]}


def test_a_figures_numbers_download_unrounded(owner, run):
    drawn = figures(page(owner, run, "effects"))["forest"]["data"][0]["x"]
    sheet = owner.get(reverse("block_file", args=[run.pk, "effects", "forest", "csv"])).content
    table = pd.read_csv(io.BytesIO(sheet)).dropna()
    assert table["Log odds ratio (95% CI)"].tolist() == drawn


def test_a_model_that_cannot_be_fitted_exports_its_reason(owner, start):
    run = start("trays.csv", "cbind(sown, sprouted - sown) ~ 1")
    response = owner.get(reverse("export", args=[run.pk, "html"]))
    assert response.status_code == 409
    assert "Successes cannot exceed trials" in response.text
