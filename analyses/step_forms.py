"""From a submitted form to preparation steps."""

import re
from collections.abc import Callable
from typing import Any

from django.http import QueryDict
from pydantic import ValidationError

from analyses.overview import ColumnOverview, Overview
from logitcore.data.layout import column_name
from logitcore.data.levels import tidied
from logitcore.errors import Refusal
from logitcore.model.syntax import Name, Text
from logitcore.preparation.describing import values_named
from logitcore.preparation.grammar import Percentage, parse_step, written_number
from logitcore.preparation.steps import STEPS, DropRows, Pool, Reorder, Steps
from logitcore.wording import quoted

MAX_ROWS_TYPED = 10_000
_TIDIERS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("column", "part", "source"), str),
    **dict.fromkeys(("name", "successes", "trials"), column_name),
    **dict.fromkeys(("expression", "condition"), lambda text: str(parse_step(text))),
    "to": lambda text: re.sub(r"^([-+\d.]+) %$", r"\1%", tidied(text)),
}
_CAPTIONS = {"values": "tick some values", "rows": "give row numbers", "breaks": "give the breaks"}

Fields = dict[str, Any]


def with_step(steps: Steps, posted: QueryDict, overview: Overview) -> Steps:
    column = overview.by_name.get(str(posted.get("column")))
    try:
        if "raise" in posted and column:
            return STEPS.validate_python(_raised(steps, column, str(posted["raise"])))
        return STEPS.validate_python([*steps, *_added(posted, column)])
    except ValidationError as error:
        fault = error.errors()[0]
        field = next((str(part) for part in fault["loc"][2:]), "steps")
        advice = f"First {_CAPTIONS[field]}." if field in _CAPTIONS else ""
        raise Refusal(advice or f"Check the {field}. {fault['msg']}.", "file") from None


def without_step(steps: Steps, posted: QueryDict) -> Steps:
    """Without one step or, where the form names one, without one of its values."""
    place, _, value = str(posted.get("step")).partition("\t")
    for index, step in enumerate(steps):
        if str(index + 1) != place:
            continue
        later = steps[index + 1 :]
        if isinstance(step, Pool) and any(isinstance(other, DropRows) for other in later):
            raise Refusal("A later step leaves out pooled rows. Undo that one first.", "file")
        if value and (rest := [other for other in values_named(step) if other != value]):
            later = (
                step.replace(**{"levels" if isinstance(step, Reorder) else "values": rest}),
                *later,
            )
        return steps[:index] + later
    return steps


def _added(posted: QueryDict, column: ColumnOverview | None) -> list[Fields]:
    """Numbers become a category before one of them is replaced by a word."""
    step = _fields(posted)
    if step["kind"] == "replace" and column and column.is_number and _is_word(step["to"]):
        return [{"kind": "retype", "column": column.name, "to": "category"}, step]
    return [step]


def _fields(posted: QueryDict) -> Fields:
    kind = posted.get("kind", "")
    fields: Fields = {
        name: tidy(str(posted[name])) for name, tidy in _TIDIERS.items() if name in posted
    }
    if kind in ("replace", "blank", "drop_values"):
        fields["values"] = posted.getlist("value")
    if kind == "replace" and not fields.get("to"):
        raise Refusal("Type what the ticked values are to become.", "file")
    match kind:
        case "blank":
            return fields | {"kind": "replace", "to": ""}
        case "drop_values":
            fields.pop("to", None)
        case "drop_rows":
            fields["rows"] = _rows(" ".join(posted.getlist("rows")))
        case "date_part":
            fields["name"] = fields.get("name") or fields.get("part")
        case "bin":
            fields |= _breaks(str(posted.get("breaks", "")))
        case "period":
            name = Name(fields.get("column", ""))
            first, last = (Text(str(posted.get(end, ""))) for end in ("first", "last"))
            return {"kind": "filter", "condition": f"{name} >= {first} & {name} <= {last}"}
        case "pool":
            fields["column"], _, fields["event"] = str(posted.get("outcome")).partition("\t")
            fields["by"] = [name for name in posted.getlist("by") if name != fields["column"]]
    return fields | {"kind": kind}


def _is_word(text: str) -> bool:
    return re.fullmatch(r"[-+\d.,eE]*%?", text) is None or text in ("e", "E", "+", "-", "%")


def _rows(text: str) -> list[int]:
    rows: set[int] = set()
    for part in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").split():
        if not (span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            raise Refusal(f"{quoted(part)} is not a row number, or a range such as 12-20.", "file")
        first, last = sorted([int(span[1]), int(span[2] or span[1])])
        if last - first + len(rows) >= MAX_ROWS_TYPED:
            raise Refusal(f"Name at most {MAX_ROWS_TYPED:,} rows. For more, use a filter.", "file")
        rows.update(range(first, last + 1))
    return sorted(rows)


def _breaks(text: str) -> Fields:
    parts = re.sub(r",\s|;", " ", re.sub(r"\s+%", "%", text)).split()
    breaks = [number for part in parts if (number := written_number(part))]
    if len(breaks) < len(parts):
        message = "Write the breaks with decimal points and spaces between them, as in 2.5 10 20."
        raise Refusal(message, "file")
    signed = {isinstance(edge, Percentage) for edge in breaks if edge.value}
    if len(signed) > 1:
        raise Refusal("Give every break a percent sign, or none.", "file")
    return {"breaks": sorted(edge.value for edge in breaks), "percent": any(signed)}


def _raised(steps: Steps, column: ColumnOverview, level: str) -> Steps:
    """One place up. Moves in a row make one step."""
    levels = column.levels
    if level not in levels[1:]:
        return steps
    place = levels.index(level)
    levels.insert(place - 1, levels.pop(place))
    if steps and isinstance(steps[-1], Reorder) and steps[-1].column == column.name:
        steps = steps[:-1]
    return (*steps, Reorder(column=column.name, levels=tuple(levels)))
