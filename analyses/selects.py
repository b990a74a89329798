from collections.abc import Iterable
from dataclasses import dataclass

from django.http import QueryDict


@dataclass(frozen=True)
class Select:
    name: str
    label: str
    value: str  # empty until something is chosen
    options: dict[str, str]  # labels by value


def changes_in(selects: Iterable[Select | None], posted: QueryDict) -> dict[str, str]:
    """The choices that differ from how the selects were drawn, by name."""
    return {
        select.name: value
        for select in selects
        if select and (value := str(posted.get(select.name))) in select.options
        if value != select.value
    }
