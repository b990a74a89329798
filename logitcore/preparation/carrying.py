"""Whether what was chosen for one file still means the same for its correction."""

import numpy as np

from logitcore.data.differences import row_digests
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.preparation.describing import describe_step
from logitcore.preparation.steps import DropRows, Pool, Steps
from logitcore.wording import quoted_list


def check_carries_over(old: Table, new: Table, steps: Steps, same_last_row: bool) -> None:
    """Both tables are as read."""
    shared = [name for name in new.columns if name in old.columns]
    if not shared:
        raise Refusal(
            f"Its columns ({quoted_list(new.columns)}) are none of this dataset's. Say which row "
            "has the names or, if it is another table, add it on the lab's home.",
            "file",
        )
    if same_last_row and _beyond_last_row(old) != _beyond_last_row(new):
        raise Refusal(
            "The table may not end where you said that the last one did. Give its last row again.",
            "file",
        )
    is_pooled = False
    for place, step in enumerate(steps, 1):
        is_pooled |= isinstance(step, Pool)
        if isinstance(step, DropRows):
            # A pooled row is numbered by where its group first appears, which any row can change.
            before, after = (
                row_digests(t, shared)[
                    t.rows <= max(step.rows) if is_pooled else np.isin(t.rows, step.rows)
                ]
                for t in (old, new)
            )
            if not np.array_equal(before, after):
                raise Refusal(
                    f"Step {place} ({describe_step(step)}) would now leave out other values than "
                    "it did. Remove it, and then choose the rows again.",
                    "file",
                )


def _beyond_last_row(table: Table) -> list[str]:
    return [d.text for d in table.decisions if {"last_row": 0} in d.choices.values()]
