"""Against MuMIn, anova(), dose.p() and predict(). tests/reference/comparing.R wrote the values."""

import json

import pytest

from tests.core.test_against_r import tolerance_for
from tests.helpers import REFERENCE, TABLES, analyse_json

CASES = json.loads((REFERENCE / "comparing.json").read_text())
LABELS = ("at", "rank", "row", "probability", "smaller", "larger")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_tables_match_r(case, monkeypatch):
    monkeypatch.chdir(TABLES)
    only = ",".join(case["tables"])
    tables = analyse_json(case["file"], *case["arguments"], "--only", only)["tables"]
    for name, expected_rows in case["tables"].items():
        for expected in expected_rows:
            labels = {k: v for k, v in expected.items() if isinstance(v, str) or k in LABELS}
            [row] = [row for row in tables[name] if labels.items() <= row.items()]
            for key in expected.keys() - labels.keys():
                tolerance = {} if expected[key] is None else tolerance_for(case, key)
                assert row[key] == pytest.approx(expected[key], **tolerance), (name, labels, key)
