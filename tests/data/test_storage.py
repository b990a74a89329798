import io

import numpy as np
import pyarrow.parquet as pq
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


def test_chosen_rows_load_in_their_order_from_any_part_of_the_file(table, monkeypatch):
    monkeypatch.setattr(storage, "_GROUP_ROWS", 3)
    loaded = load_table(io.BytesIO(dump_table(table)), None, np.array([9, 0, 4, 3]))
    assert loaded.rows.tolist() == [13, 3, 7, 6]


def test_another_version_is_refused(table):
    stored = dump_table(table)
    other = pq.read_table(io.BytesIO(stored)).replace_schema_metadata({"logitweb": '{"version":2}'})
    pq.write_table(other, file := io.BytesIO())
    with pytest.raises(Refusal, match="Upload them again"):
        load_table(file)
