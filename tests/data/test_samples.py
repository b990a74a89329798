"""One study, saved in many ways."""

import csv
from pathlib import Path

import pytest

from tests.data.helpers import noted, read, values

FILES = Path(__file__).parent / "files"


def sample(name):
    return read((FILES / name).read_bytes())


@pytest.fixture(scope="module")
def nests():
    rows = list(csv.DictReader((FILES / "nests.csv").read_text("utf-8").splitlines()))
    kinds = {"fledged": float, "habitat": str, "height": float}
    return {name: [kind(row[name]) for row in rows] for name, kind in kinds.items()}


@pytest.mark.parametrize(
    "name",
    [
        "nests.csv",
        "nests.xls",
        "nests_semicolon_cp1252.csv",
        "nests_title_and_gaps.csv",
        "nests_trailing_comma.csv",
        "nests_utf16.txt",
        "nests_write_table.txt",
    ],
)
def test_a_file_reads_as_its_clean_twin(name, nests):
    assert values(sample(name)) == nests


def test_a_clean_file_has_no_notes_and_starts_at_row_2():
    table = sample("nests.csv")
    assert (table.notes, table.sheet, table.sheets) == ((), "", ())
    assert table.rows.tolist() == list(range(2, 92))


def test_hand_typed_levels_merge(nests):
    found = values(sample("nests_typed_by_hand.csv"))
    assert found["habitat"] == nests["habitat"]
    assert found["fledged"] == ["yes" if fledged else "no" for fledged in nests["fledged"]]


def test_missing_spellings(nests):
    table = sample("nests_missing_spellings.csv")
    assert values(table)["height"] == nests["height"] + [None] * 8
    assert table.columns["height"].missing.sum() == 8


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("nests_genotypes.csv", {"AA", "Aa", "aa"}),
        ("nests_none_level.csv", {"Heavy", "Light", "None"}),
        ("nests_plot_ids.csv", {"1.1", "1.10", "1.2"}),
    ],
)
def test_codes_stay_apart(name, levels):
    assert set(sample(name).columns["habitat"].categories.levels) == levels


def test_a_stray_is_kept_and_pointed_at():
    table = sample("nests_stray_text.csv")
    height = table.columns["height"]
    assert table.rows[height.strays].tolist() == [18]
    assert height.text.iloc[height.strays].tolist() == ["<0.5"]
    assert noted(table, "height", "<0.5", "row 18")
