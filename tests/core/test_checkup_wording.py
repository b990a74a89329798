"""The check-up's sentences agree with its numbers, use labels, and say each thing once."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from analyses.render.text import as_text
from benchmarks.checkup_designs import FAULTS, Design, simulate
from logitcore.checks.examination import examine
from logitcore.document import Card, Document, Figure, Prose
from tests.core.test_checkup import GROUPED, MIXED, blocks, findings, subject_of
from tests.helpers import blocks_of, context_of

SEPARATED = {"g": list("abc") * 40, "y": [1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0] * 10}


def test_no_sentence_denies_what_its_p_suggests():
    exams = (examine(subject_of(simulate(Design(60, (10, 30)), [seed]))) for seed in range(60))
    passed = [(c, f) for e in exams for c, f in e.findings.items() if f.verdict == "ok" and f.p]
    hinted = [(check, found) for check, found in passed if found.p < 0.05]
    assert {"spatial", "temporal", "linearity"} <= {check for check, _ in hinted}
    for _, found in hinted:
        assert found.sentence.startswith(("There is a hint that", "The dispersion is"))
    assert not any("hint" in found.sentence for _, found in passed if found.p >= 0.05)


def test_a_strong_pull_is_owned_to_though_it_raises_no_caution():
    table = {"x": range(10), "k": [4, 5, 4, 6, 5, 4, 6, 5, 5, 800], "n": [10] * 9 + [1000]}
    found = findings(table, "cbind(k, n - k) ~ x")["influence"]
    assert (found.verdict, found.size > 1) == ("ok", True)
    assert found.sentence.startswith("Some rows move the estimates by a standard error or more")


def test_a_high_vif_from_strong_effects_is_not_called_small():
    random = np.random.default_rng(1)
    x, z = random.normal(size=(2, 2000))
    table = {"x": x, "z": z, "y": random.binomial(1, expit(6 * x + 6 * z))}
    found = findings(table, "y ~ x + z")["collinearity"]
    assert (found.verdict, found.size > 5) == ("ok", True)
    assert "comes from strong effects" in found.sentence


def words_of(block):
    yield from (remedy.label for remedy in block.remedies)
    if isinstance(block, Figure):
        yield from (block.title, block.x.label, block.legend, *block.y.categories)
    elif isinstance(block, Prose):
        yield from (*map(str, block.sentences), *block.notes)
    elif not isinstance(block, Card):
        yield block.text


@pytest.mark.parametrize("design", [GROUPED, MIXED], ids=["grouped", "mixed"])
def test_a_column_with_a_label_is_never_called_by_its_name(design):
    said = set()
    for fault in FAULTS:
        context = simulate(design, [7], fault)
        labels = {name: {"name": f"<{name.upper()}>"} for name in context.table.columns}
        spec = context.spec.replace(view={"labels": labels})
        for block in blocks(replace(context, spec=spec)).values():
            said |= {word.strip(".,:()“”") for text in words_of(block) for word in text.split()}
    assert not said & {"x", "z", "twin", "habitat", "rain", "age", "sex", "east", "day"}
    assert {"<X>", "<TWIN>", "<HABITAT>", "<RAIN>", "<PLOT>", "<EAST>", "<DAY>"} <= said


def test_labels_reach_inside_functions_and_coefficients():
    table = {"a": range(1, 41), "g": list("uv") * 20, "h": list("uv") * 20, "y": [0, 1, 1, 0] * 10}
    labels = {"a": {"name": "Area"}, "h": {"name": "Habitat"}}
    found = findings(table, "y ~ log(a) + log2(a) + g + h", view={"labels": labels})
    assert "left out of the fit: log2(Area) and Habitat v." in found["collinearity"].sentence


@pytest.mark.parametrize("fault", ["Counts vary a quarter as much", "Plots left out, SD 1"])
def test_the_terminal_gives_the_gravity_once(fault):
    verdict = blocks(simulate(GROUPED, [7], fault))["verdict"]
    shown = as_text(Document(sections={"checkup": [verdict]}))
    assert shown.lower().count(f"{verdict.level}:") == 1


def test_the_verdict_adds_to_the_notice_of_separation():
    assert "no successes for g “b”" in blocks_of(SEPARATED, "y ~ g")["separation"].text
    verdict = blocks(context_of(SEPARATED, "y ~ g"))["verdict"]
    assert verdict.level == "problem"
    assert verdict.text.startswith("Apart from the separation, ")
    assert "Firth" not in verdict.text
