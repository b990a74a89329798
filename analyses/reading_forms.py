"""The forms that say how a file, or one of its columns, is to be read."""

from typing import Any

from django import forms

from logitcore.data.options import Reading
from logitcore.frozen import Frozen

AUTOMATIC = {"": "Automatic"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows, Western",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "mac_roman": "Mac Roman",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}
NAME_ROWS = {0: "None", 1: "One", 2: "Two"}


def _choice(label: str, options: dict[Any, str], **more: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, choices=AUTOMATIC | options, required=False, **more)


def _switch(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


class ValueForm(forms.Form):
    decimal = _choice("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"})
    missing = forms.CharField(
        label="Also missing",
        required=False,
        max_length=2000,
        widget=forms.TextInput(attrs={"placeholder": "-999; ND"}),
    )
    measured = _switch("-999 and the like are true values")

    def __init__(self, posted: Any, chosen: Frozen) -> None:
        initial = chosen.model_dump(exclude_defaults=True)
        initial["missing"] = "; ".join(dict(chosen)["missing"])
        super().__init__(posted, initial=initial, label_suffix="")
        self.order_fields(
            sorted(self.fields, key=lambda n: isinstance(self.fields[n], forms.BooleanField))
        )

    def clean_missing(self) -> list[str]:
        return [code for part in self.cleaned_data["missing"].split(";") if (code := part.strip())]


class ReadingForm(ValueForm):
    sheet = forms.CharField(
        label="Sheet, in a workbook", max_length=200, required=False, strip=False
    )
    separator = _choice("Separator", SEPARATORS)
    encoding = _choice("Encoding", ENCODINGS)
    first_row = forms.IntegerField(label="First row, with the names", min_value=1, required=False)
    name_rows = _choice("Rows of names", NAME_ROWS, coerce=int, empty_value=None)
    last_row = forms.IntegerField(label="Last row", min_value=1, required=False)
    keep_rows = _switch("Keep rows that look like comments or totals")
    keep_row_names = _switch("Keep a first column of row numbers")
    field_order = ["sheet", "first_row", "name_rows", "last_row", "separator", "encoding"]

    def __init__(self, posted: Any, chosen: Reading, found: Reading | None) -> None:
        """Beside "Automatic" stands what the reader found."""
        super().__init__(posted, chosen)
        if found is None:
            return
        self.fields["sheet"].widget = forms.HiddenInput()  # it has buttons of its own
        for name in ("first_row", "last_row"):
            self.fields[name].widget.attrs["placeholder"] = f"Automatic ({getattr(found, name)})"
        lists: dict[str, dict[Any, str]]
        lists = {"separator": SEPARATORS, "encoding": ENCODINGS, "name_rows": NAME_ROWS}
        for name, options in lists.items():
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            if getattr(chosen, name) in ("", None) and getattr(found, name) in options:
                field.choices = {"": f"Automatic ({options[getattr(found, name)]})"} | options
        if found.sheet:
            del self.fields["separator"], self.fields["encoding"]

    def clean_first_row(self) -> int:
        return self.cleaned_data["first_row"] or 0

    def clean_last_row(self) -> int:
        return self.cleaned_data["last_row"] or 0


class ColumnReadingForm(ValueForm):
    kind = _choice("Holds", {"number": "Numbers", "category": "Categories"})
    spellings = _choice("“Oak”, “OAK” and “oak.”", {"together": "One level", "apart": "Different"})
    dates = _choice(
        "Dates",
        {
            "dmy": "Day first",
            "mdy": "Month first",
            "ymd": "Year first",
            "swapped": "Half were swapped",
            "text": "As text",
        },
    )
    only_blanks = _switch("NA is a real code: only blanks are missing")
    whole_percent = _switch("45% is 45, not 0.45")
    fill_down = _switch("A blank means “as above”")
    field_order = ["kind"]
