"""Results as a few kinds of block. Sections make them; renderers draw them and know no statistics.

Numbers stay unrounded here, and anything not finite becomes None so that it survives JSON.
"""

import json
import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain_unless_stored(value: Any, info: ValidationInfo) -> Any:
    return value if info.mode == "json" else _plain(value)


Plain = BeforeValidator(_plain_unless_stored)
Verdict = Literal["ok", "caution", "problem", "not_applicable"]
Series = Annotated[Any, Plain]  # given as an array, kept as a list


class Setting(BaseModel):
    """A choice offered beside a result. It sets `field` of the Spec, or one `item` of it."""

    field: str
    item: str = ""
    label: str
    value: str
    options: dict[str, str] = {}  # labels by value; with none, the choice is a number
    slider: bool = False  # a number from 0 to 1
    tick: str = ""  # for a box to tick, the value that it then has


class Grid(BaseModel):
    """Numbers entered together. A cell sets the item "column:row" of `field`."""

    field: str
    rows: list[str]
    columns: list[str]
    values: dict[str, str]
    stale: list[str] = []  # items with no cell, which entering the grid again clears


class Action(BaseModel):
    """What choosing a row or a point does: it sets `field` to that one's `key`."""

    field: str
    label: str


class Remedy(BaseModel):
    """A button that changes these fields of the Spec."""

    label: str
    changes: dict[str, Any]

    @property
    def payload(self) -> str:
        return json.dumps(self.changes)


class Headline(BaseModel):
    kind: Literal["headline"] = "headline"
    id: str = "headline"
    text: str
    detail: str
    # What those say, so that a draft need not depend on the wording of the release that stored it.
    event: str  # completes "the chance …"
    successes: float
    trials: float
    rows: int
    pooled_into: int  # groups, or 0
    method: str  # the one that was used, which is not always the one that was asked for


class Notice(BaseModel):
    kind: Literal["notice"] = "notice"
    id: str
    text: str
    level: Literal["note", "ok", "caution", "problem"] = "note"
    remedies: list[Remedy] = []


class Card(BaseModel):
    id: str
    title: str
    notes: list[str] = []
    settings: list[Setting] = []
    remedies: list[Remedy] = []
    grid: Grid | None = None
    action: Action | None = None
    folded: bool = False  # detail that is shown on request
    verdict: Verdict | None = None


class Sentence(BaseModel):
    before: str
    stressed: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.before + self.stressed + self.after


class Prose(Card):
    kind: Literal["prose"] = "prose"
    sentences: list[Sentence]


class Code(Card):
    kind: Literal["code"] = "code"
    text: str


ColumnKind = Literal[
    "text",
    "count",
    "value",
    "number",
    "statistic",
    "ratio",
    "probability",
    "weight",
    "change",
    "p",
    "verdict",
]


class Column(BaseModel):
    key: str
    label: str
    kind: ColumnKind = "number"
    help: str = ""
    item: str = ""  # for a cell that is a mapping, the entry to show


class Table(Card):
    kind: Literal["table"] = "table"
    columns: list[Column]
    rows: Annotated[list[dict[str, Any]], Plain]  # may hold more than the columns show
    record: bool = False  # one row, shown as a list of labelled values
    sortable: bool = False

    def cells(self) -> list[list[Any]]:
        return [
            [row[c.key].get(c.item) if c.item else row.get(c.key) for c in self.columns]
            for row in self.rows
        ]


class Axis(BaseModel):
    label: str
    scale: Literal["linear", "log", "probability"] = "linear"
    categories: list[str] = []


class Mark(BaseModel):
    """`low` and `high` run along y, or along x when y is an axis of categories."""

    kind: Literal["line", "strands", "band", "points", "interval", "bars", "rule"]
    name: str  # what the numbers are, such as "Observed"
    series: str = ""  # marks of one series share a legend entry
    colour: int = 0
    shape: int = 0
    x: Series = []
    y: Series = []
    low: Series = []
    high: Series = []
    size: Series = []
    joined: bool = False
    guide: bool = False  # a reference to read the data against
    labels: list[str] = []  # for hovering
    keys: Series = []


class Figure(Card):
    kind: Literal["figure"] = "figure"
    alt: str
    x: Axis
    y: Axis
    marks: list[Mark]
    legend: str = ""
    size_label: str = "Trials"
    compact: bool = False  # fits beside another


class Offer(Card):
    """Slow work that would complete its section. `id` names it."""

    kind: Literal["offer"] = "offer"
    button: str
    seconds: float
    automatic: bool
    done: bool


Block = Annotated[
    Headline | Notice | Prose | Code | Table | Figure | Offer, Field(discriminator="kind")
]


class Document(BaseModel):
    version: Literal[1] = 1
    sections: dict[str, list[Block]] = {}
    seconds: dict[str, float] = {}

    @property
    def blocks(self) -> list[Block]:
        """In order, and once each: two sections may lead with the same figure."""
        every = (block for blocks in self.sections.values() for block in blocks)
        return list({block.id: block for block in every}.values())

    def __or__(self, other: "Document") -> "Document":
        """Sections of `other` are added, or take the place of their namesakes."""
        return Document(
            sections=self.sections | other.sections, seconds=self.seconds | other.seconds
        )
