"""Short quotations and lists for notes and refusals."""

from collections.abc import Sequence

from logitcore.arrays import Ints


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listed(items: Sequence[str], total: int = 0) -> str:
    """At most five items. `total` is how many there are, when `items` is only the start."""
    shown = list(items[:5])
    if (more := max(total, len(items)) - len(shown)) > 0:
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def quoted_list(items: Sequence[str]) -> str:
    return listed([quoted(item) for item in items[:5]], len(items))


def row_list(rows: Sequence[int] | Ints) -> str:
    return ("row " if len(rows) == 1 else "rows ") + listed([str(r) for r in rows[:5]], len(rows))


def column_letter(position: int) -> str:
    """0 is A and 26 is AA, as in a spreadsheet."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
