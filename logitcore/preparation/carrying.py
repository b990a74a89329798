"""Whether what was chosen for one file still means the same for its correction."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Ints
from logitcore.data.differences import row_digests, unmatched
from logitcore.data.options import Reading
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.preparation.applying import stages
from logitcore.preparation.corrections import is_measurement
from logitcore.preparation.describing import describe_step
from logitcore.preparation.steps import DropRows, DropValues, Pool, Replace, Steps
from logitcore.wording import quoted, quoted_list, row_list


@dataclass(frozen=True)
class Source:
    table: Table  # as read
    reading: Reading
    steps: Steps


def doubts_in_carrying(old: Source, new: Source) -> list[str]:
    """What only the user can settle, before the new file takes the place of the old."""
    shared = [name for name in new.table.columns if name in old.table.columns]
    if not shared:
        raise Refusal(
            f"Its columns ({quoted_list(new.table.columns)}) are none of this dataset's. Say which "
            "row has the names or, if it is another table, add it on the lab's home.",
            "file",
        )
    return [
        *_about_reading(old, new),
        *_about_rows_by_number(old.table, new, shared),
        *_about_rows_by_value(old, new, shared),
    ]


def _about_reading(old: Source, new: Source) -> Iterator[str]:
    last = new.reading.last_row
    if last and last == old.reading.last_row and _beyond(old.table) != _beyond(new.table):
        cells = ", ".join(c.text.iloc[-1] for c in new.table.columns.values() if not c.missing[-1])
        yield (
            f"You said that the last file's table ended at row {last}, and this file differs below "
            f"that row. Its table would end with {quoted(cells)}. "
            + "".join(f"{note} " for note in _beyond(new.table))
            + "If that is wrong, give its last row again."
        )
    for name, chosen in new.reading.columns.items():
        if chosen.dates == "swapped" and name in new.table.columns:
            yield (
                f"The days and months in {name} would be swapped back, as in the last file. If "
                "this file has them right, first change how that column is read."
            )


def _beyond(table: Table) -> list[str]:
    return [d.text for d in table.decisions if {"last_row": 0} in d.choices.values()]


def _about_rows_by_number(old: Table, new: Source, shared: list[str]) -> Iterator[str]:
    is_pooled = False
    for place, step in enumerate(new.steps, 1):
        is_pooled |= isinstance(step, Pool)
        if isinstance(step, DropRows):
            # A pooled row is numbered by where its group first appears, which any row can change.
            before, after = (
                row_digests(t, shared)[
                    t.rows <= max(step.rows) if is_pooled else np.isin(t.rows, step.rows)
                ]
                for t in (old, new.table)
            )
            if not np.array_equal(before, after):
                yield (
                    f"Step {place} ({describe_step(step)}) would now leave out other values than "
                    "it did. If that is wrong, undo it, and then choose the rows again."
                )


@dataclass(frozen=True)
class _Hit:
    """The rows in which a step found one of its values."""

    place: int
    rows: Ints
    is_particular: bool  # the step may have been meant for just these


def _hits(source: Source) -> dict[tuple[str, str, str], _Hit]:
    found = {}
    if any(isinstance(step, Replace | DropValues) for step in source.steps):
        with suppress(Refusal):  # which making the table will report
            for place, (table, step, _) in enumerate(stages(source.table, source.steps), 1):
                if isinstance(step, Replace | DropValues):
                    column = table.columns[step.column]
                    for value in step.values:
                        rows = table.rows[column.holds(value)]
                        is_lone_level = column.numbers is None and len(rows) == 1
                        becomes = step.to if isinstance(step, Replace) else ""
                        found[step.column, value, becomes] = _Hit(
                            place, rows, is_lone_level or is_measurement(column, value)
                        )
    return found


def _about_rows_by_value(old: Source, new: Source, shared: list[str]) -> Iterator[str]:
    """Rows are known by what they hold, so a file that was only sorted raises no doubt."""
    earlier, others = _hits(old), dict[int, list[int]]()
    for key, hit in _hits(new).items():
        if key in earlier and earlier[key].is_particular:
            were, are = (
                row_digests(source.table.where(np.isin(source.table.rows, rows)), shared)
                for source, rows in ((old, earlier[key].rows), (new, hit.rows))
            )
            others.setdefault(hit.place, []).extend(hit.rows[unmatched(are, were)])
    for place, rows in others.items():
        if rows:
            yield (
                f"Step {place} ({describe_step(new.steps[place - 1])}) would now apply to other "
                f"data than it did, in {row_list(np.sort(rows))}. If it was meant for a mistake "
                "that this file has put right, undo it."
            )
