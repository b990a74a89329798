"""A worker keeps its latest fit, which must never answer for another model or table."""

import json

import pytest
from scipy.special import logit

from analyses import computing, library, results
from analyses.models import Job
from logitcore.results import TABS
from logitcore.sections import context
from tests.core.simulated import grouped_table
from tests.helpers import column

FORMULA = "cbind(y, n - y) ~ g"


@pytest.fixture
def fits(monkeypatch):
    made, fit_design = [], context.fit_design
    monkeypatch.setattr(context, "fit_design", lambda *a: made.append(a) or fit_design(*a))
    return made


def answer(run, tab):
    results.ask(run, tab)
    return results.find(run, tab).get(state=Job.State.DONE)


def blocks(run, tab):
    return {block.id: block for block in results.document_of(answer(run, tab)).blocks}


def changed(run, **changes):
    return library.add_run(run.analysis, run.author, run.spec.replace(**changes), run.version)


def test_tabs_and_ways_of_showing_share_one_fit(run, fits):
    assert "coefficients" in blocks(run, "summary")
    assert "odds_ratios" in blocks(run, "effects")
    assert "odds_ratios" in blocks(changed(run, confidence=0.9, view={"flip": True}), "effects")
    assert len(fits) == 1


def test_another_table_or_model_is_fitted_afresh(start):
    def intercept(run):
        return column(blocks(run, "summary")["coefficients"], "estimate")[0]

    assert intercept(start("g,y,n\na,1,10\nb,6,10", FORMULA)) == pytest.approx(logit(0.1))
    run = start("g,y,n\na,3,10\nb,6,10", FORMULA)
    assert intercept(run) == pytest.approx(logit(0.3))
    assert intercept(changed(run, references={"g": "b"})) == pytest.approx(logit(0.6))
    assert intercept(changed(run, method="firth")) == pytest.approx(logit(3.5 / 11))


@pytest.mark.parametrize(
    ("terms", "method"),
    [("x + g", m) for m in ("binomial", "quasi", "firth", "betabinomial")]
    + [("x + (1 | g:h)", "binomial")],
)
def test_no_tab_depends_on_which_came_before(start, terms, method):
    run = start(grouped_table(1, rows=60).to_csv(index=False), f"cbind(y, n - y) ~ {terms}")
    run = changed(run, method=method, intervals="profile")

    def sections(tab):
        job = answer(run, tab)
        found = json.loads(job.result, parse_float=lambda text: f"{round(float(text), 9) + 0:.5g}")
        job.delete()
        return found["sections"]

    in_turn = {tab: sections(tab) for tab in reversed(TABS)}
    for tab in TABS:
        computing.forget_fit()
        assert sections(tab) == in_turn[tab]
