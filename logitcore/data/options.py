"""The user's say in how a file is read. Whatever is left at its default, the reader decides."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from logitcore.frozen import Frozen

Kind = Literal["number", "category"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Encoding = Literal["", "utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "mac_roman"]
Separator = Literal["", ",", ";", "\t", "|", " "]


class ValueReading(Frozen):
    """Choices that can be made for one column, or for all of them."""

    decimal: Literal["", ".", ","] = ""
    missing: tuple[str, ...] = Field(default=(), max_length=100)  # besides the usual spellings
    measured: bool = False  # -999 and its kin are true values


class ColumnReading(ValueReading):
    kind: Kind | Literal[""] = ""
    only_blanks: bool = False  # are missing, so NA is a real code
    spellings: Literal["", "apart", "together"] = ""
    dates: DateOrder | Literal["", "text", "swapped"] = ""
    whole_percent: bool = False  # 45% is 45
    fill_down: bool = False  # a blank repeats the cell above


class Reading(ValueReading):
    version: Literal[1] = 1
    sheet: str = Field(default="", max_length=200)
    encoding: Encoding = ""
    separator: Separator = ""
    first_row: int = Field(default=0, ge=0)  # of the table, counting its names
    name_rows: int | None = Field(default=None, ge=0, le=2)
    last_row: int = Field(default=0, ge=0)
    keep_rows: bool = False  # that look like comments, totals or the names again
    keep_row_names: bool = False
    columns: dict[str, ColumnReading] = {}

    def of(self, column: str) -> ColumnReading:
        own = self.columns.get(column, ColumnReading())
        return own.replace(
            decimal=own.decimal or self.decimal,
            missing=own.missing + self.missing,
            measured=own.measured or self.measured,
        )

    def changed(self, column: str, changes: Mapping[str, Any]) -> "Reading":
        """For one column or, given none, for the file."""
        if not column:
            return self.replace(**changes)
        own = self.columns.get(column, ColumnReading()).replace(**changes)
        columns = self.columns | {column: own}
        return self.replace(columns={k: v for k, v in columns.items() if v != ColumnReading()})

    def for_another_file(self) -> "Reading":
        """What the values mean carries over to a file like this one. Its layout may differ."""
        values = {name: getattr(self, name) for name in ValueReading.model_fields}
        return Reading(**values, columns=self.columns, keep_row_names=self.keep_row_names)


@dataclass(frozen=True)
class Decision:
    """Something that the reader did or noticed, and what the user could choose instead."""

    text: str
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)  # changes, by their caption
    column: str = ""  # whose reading the changes are to
    asks: bool = False  # only the user can know


Notes = list[Decision]
