import io

import pytest

from logitcore.data import storage
from logitcore.data.storage import dump_table, load_table
from logitcore.errors import Refusal
from tests.data.helpers import read, texts, values, workbook

ROWS = [["Nests"], ["rows", "a.b", "forêt", "none"], *[[1, "1.10", "bog"]] * 9, [], [0, "<1"]]


@pytest.fixture(scope="module")
def table():
    return read(workbook(first=ROWS, second=ROWS), "second")


def test_round_trip(table):
    loaded = load_table(io.BytesIO(dump_table(table)))
    assert list(values(loaded).items()) == [
        ("rows", [1] * 9 + [0]),
        ("a.b", [1.1] * 9 + [None]),
        ("forêt", ["bog"] * 9 + [None]),
        ("none", [None] * 10),
    ]
    assert texts(loaded.columns["a.b"]) == ["1.10"] * 9 + ["<1"]
    assert loaded.rows.tolist() == [*range(3, 12), 13]
    assert (loaded.sheet, loaded.sheets) == ("second", ("first", "second"))
    assert loaded.notes == table.notes != ()


@pytest.mark.parametrize(("names", "found"), [({"forêt", "other"}, ["forêt"]), ((), [])])
def test_only_the_named_columns_load(table, names, found):
    loaded = load_table(io.BytesIO(dump_table(table)), names)
    assert list(loaded.columns) == found
    assert len(loaded.rows) == 10


def test_another_version_is_refused(table, monkeypatch):
    stored = dump_table(table)
    monkeypatch.setattr(storage, "FORMAT_VERSION", 2)
    with pytest.raises(Refusal, match="Upload them again"):
        load_table(io.BytesIO(stored))
