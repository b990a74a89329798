"""Our numbers against R's. The scripts in tests/reference wrote the expected values."""

import json

import numpy as np
import pytest

from tests.helpers import REFERENCE, TABLES, analyse_json, context_of

CASES = [
    case
    for name in ("fits", "inference", "mixed")
    for case in json.loads((REFERENCE / f"{name}.json").read_text())
]
MATRICES = json.loads((REFERENCE / "matrices.json").read_text())
TOLERANCES = {
    "p": {"rel": 1e-5, "abs": 0},
    # Both sides are Monte Carlo estimates; this is four standard errors of their difference.
    "p_bootstrap": {"abs": 0.017},
}
DEFAULT_TOLERANCE = {"rel": 1e-6, "abs": 1e-10}


def tolerance_for(case, key):
    """R's mixed-model optimisers stop sooner than glm(), so those cases state their own."""
    if "tolerance" in case:
        return case["tolerance"].get(key, case["tolerance"]["default"])
    return TOLERANCES.get(key, DEFAULT_TOLERANCE)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_tables_match_r(case):
    only = ",".join(case["tables"])
    tables = analyse_json(TABLES / case["file"], *case["arguments"], "--only", only)["tables"]
    for name, expected_rows in case["tables"].items():
        for expected in expected_rows:
            labels = {k: v for k, v in expected.items() if isinstance(v, str) or k == "at"}
            [row] = [row for row in tables[name] if labels.items() <= row.items()]
            for key in expected.keys() - labels.keys():
                tolerance = {} if expected[key] is None else tolerance_for(case, key)
                assert row[key] == pytest.approx(expected[key], **tolerance), (name, labels, key)
    if "coefficients" in case["tables"]:
        terms = [row["term"] for row in case["tables"]["coefficients"]]
        assert [row["term"] for row in tables["coefficients"]] == terms


@pytest.mark.parametrize("case", MATRICES, ids=lambda case: case["formula"])
def test_model_matrix_matches_r(case):
    design = context_of("plots.csv", case["formula"]).fit.design
    matrix = design.matrix[design.patterns.group]
    assert design.recipe.names == case["names"]
    assert np.sin(np.arange(len(matrix)) + 1) @ matrix == pytest.approx(case["checksums"], rel=1e-9)
