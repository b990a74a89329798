"""Table columns that several sections share."""

from logitcore.document import Column, ColumnKind
from logitcore.sections.context import Context


def limit_columns(context: Context, kind: ColumnKind) -> list[Column]:
    meaning = "Values between the two limits are compatible with the data."
    return [
        Column(key=key, label=f"{side} {context.confidence}", kind=kind, help=meaning)
        for key, side in (("low", "Lower"), ("high", "Upper"))
    ]
