import pytest

from logitcore.data import limits
from tests.data.helpers import read, refusal


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\t\n", "empty"),
        (b"y,site,x\n", "no rows"),
        (b"Nest survey\n\ny,site,x\n", "no rows"),
        (b",,\n,,\n", "no rows"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (b"y,x\n1,2\n0,\x003\n", "Line 3"),
        (b"<!DOCTYPE html>\n<html><body>1,2</body></html>", "web page"),
        (b'[\n{"y": 1, "x": 2},\n{"y": 0, "x": 3}\n]', "JSON"),
        (b"We went to the bog in May.\nIt rained all week and no nests were found.\n", "text"),
        (b"In May, we went to the bog.\nIt rained all week, and we found no nests.\n", "text"),
        (b"Dear Ann,\n\nHere are the data, as promised, from May.\nAll the best,\nBo\n", "text"),
        (b'"y,site,x"\n"1,bog,2"\n"0,fen,3"\n', "not columns"),
    ],
)
def test_what_is_not_a_table(raw, cause):
    assert cause in refusal(raw)


def test_too_many_bytes(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    assert "larger than the limit" in refusal("y,x\n1,2\n0,3\n")


def test_too_many_rows():
    assert "5,000,000 rows" in refusal(b"y,x\n" + b"1,2\n" * 5_001_000)


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read("y,x\n" + "1,2\n" * 3).rows) == 3
    assert "3 rows" in refusal("y,x\n" + "1,2\n" * 4)


def test_too_many_columns():
    names = ",".join(f"x{i}" for i in range(2001))
    assert "2,000 columns" in refusal(f"{names}\n{'1,' * 2000}1\n")


def test_a_small_file_cannot_unfold_into_a_huge_table():
    assert "cells" in refusal("y,x\n" + "1,2\n" * 100_000 + "," * 1500 + "3\n")
