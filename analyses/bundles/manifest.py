"""What a bundle holds, and the file in it that says how to restore the analysis."""

from typing import Annotated, Final, Literal

from pydantic import Field, NonNegativeInt

from logitcore.data.limits import MAX_COLUMNS
from logitcore.data.options import DateOrder, Decision, Kind, Reading
from logitcore.frozen import Frozen
from logitcore.model.spec import Spec
from logitcore.preparation.steps import Steps

MANIFEST = "logitweb.json"
AS_READ = "data/as_read.csv"
PREPARED = "data/prepared.csv"
ORIGINAL = "data/original"  # and the file's own suffix
FORMAT: Final = 1

Text = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]  # PostgreSQL holds no null
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class ColumnType(Frozen):
    name: Annotated[Text, Field(min_length=1)]
    kind: Kind
    strays: tuple[NonNegativeInt, ...]  # positions of cells that were not read as numbers
    order: tuple[str, ...]
    is_date: bool
    doubt: Text
    origin: Text
    date_order: DateOrder | Literal[""] = ""


class Data(Frozen):
    file_name: Text
    credit: Text
    original_path: Text
    original_sha256: Digest
    as_read_sha256: Digest
    reading: Reading
    columns: tuple[ColumnType, ...] = Field(min_length=1, max_length=MAX_COLUMNS)
    decisions: tuple[Decision, ...]
    found: Reading
    sheets: tuple[Text, ...]


class Manifest(Frozen):
    format: Literal[1]
    title: Text
    software: dict[str, str]  # versions, by name
    spec: Spec
    steps: Steps
    data: Data
