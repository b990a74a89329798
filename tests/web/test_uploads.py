import io
import re

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from analyses.models import Dataset
from tests.helpers import TABLES

TRAYS = pd.read_csv(TABLES / "trays.csv")


def upload(client, lab, name, raw):
    return client.post(
        reverse("upload", args=[lab.pk]), {"file": SimpleUploadedFile(name, raw)}, follow=True
    )


def workbook(**sheets):
    with pd.ExcelWriter(out := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return out.getvalue()


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_an_upload_is_previewed_and_kept(kind, owner, lab):
    text = TRAYS.to_csv(index=False, sep="\t" if kind == "tsv" else ",")
    raw = workbook(trays=TRAYS) if kind == "xlsx" else text.encode()
    preview = upload(owner, lab, f"trays.{kind}", raw).text
    assert "30 rows and 7 columns" in preview
    assert re.findall(r'class="badge \w+">(\w+)', preview) == ["category"] * 2 + ["number"] * 5
    assert owner.get(reverse("original", args=[Dataset.objects.get().pk])).getvalue() == raw


@pytest.mark.parametrize("raw", [b"", b"%PDF-1.7 and so on", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_file_that_is_no_table_is_refused_and_leaves_nothing(raw, owner, lab):
    response = upload(owner, lab, "notes.csv", raw)
    assert (response.status_code, Dataset.objects.count()) == (422, 0)
    assert "notes.csv was not added" in response.text
