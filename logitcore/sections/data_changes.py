"""What differs between two versions of a table."""

from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from logitcore.data.differences import cell_digests, differences
from logitcore.data.table import Table as Data
from logitcore.document import Block, Column, Notice, Table
from logitcore.sections.columns import rows_of
from logitcore.wording import counted, listed, row_list

MAX_LISTED = 100


def data_changes(old: Data, new: Data) -> Iterator[Block]:
    found = differences(old, new)
    was, now = old.where(found.edited[0]), new.where(found.edited[1])
    cells: list[dict[str, object]] = []
    count = 0
    for name in found.shared:
        before, after = was.columns[name], now.columns[name]
        changed = np.flatnonzero(cell_digests(before) != cell_digests(after))
        count += len(changed)
        shown = changed[:MAX_LISTED]
        cells += rows_of(
            row=now.rows[shown],
            column=[name] * len(shown),
            before=before.text.iloc[shown].fillna("(missing)"),
            after=after.text.iloc[shown].fillna("(missing)"),
        )
    facts = {
        "New columns": listed(name for name in new.columns if name not in old.columns),
        "Columns that are gone": listed(name for name in old.columns if name not in new.columns),
        "New": row_list(new.rows[found.added]) * bool(len(found.added)),
        "Gone": f"{row_list(old.rows[found.removed])} of the old table" * bool(len(found.removed)),
        "Changed": counted(count, "cell") * bool(count),
    }
    text = " ".join(f"{what}: {which}." for what, which in facts.items() if which)
    yield Notice(id="data_changes", text=text or "The two tables hold the same values.")
    if cells:
        labels = {"column": "Column", "before": "Was", "after": "Is"}
        yield Table(
            id="changed_cells",
            title="Cells that changed",
            columns=[
                Column(key="row", label="Row", kind="count"),
                *(Column(key=key, label=label, kind="text") for key, label in labels.items()),
            ],
            rows=sorted(cells, key=itemgetter("row"))[:MAX_LISTED],
            notes=[f"These are the first {MAX_LISTED}."] * (count > MAX_LISTED),
        )
