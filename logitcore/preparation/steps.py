"""What can be done to a table before it is modelled. Values are named by their text."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, TypeAdapter

from logitcore.data.options import Kind
from logitcore.frozen import Frozen

MAX_STEPS = 200

NewName = Annotated[str, Field(min_length=1, max_length=200)]
Values = Annotated[tuple[str, ...], Field(min_length=1)]


class Retype(Frozen):
    """To numbers, text that is no number becomes missing. To a category, numbers keep their
    spelling, and their numeric order."""

    kind: Literal["retype"] = "retype"
    column: str
    to: Kind


class Rename(Frozen):
    kind: Literal["rename"] = "rename"
    column: str
    name: NewName


class Replace(Frozen):
    """Merges or renames levels, or corrects numbers. An empty `to` means missing.

    A category's levels are then in alphabetical order, unless it has an order of its own: there
    the new level takes the place of the first that it gathers.
    """

    kind: Literal["replace"] = "replace"
    column: str
    values: Values
    to: str = Field(max_length=200)


class Reorder(Frozen):
    """These levels come first, in this order, and any others keep theirs."""

    kind: Literal["reorder"] = "reorder"
    column: str
    levels: Values


class Filter(Frozen):
    """Keeps the rows in which a comparison is true, and so none in which it is undefined."""

    kind: Literal["filter"] = "filter"
    condition: str  # as `grammar` reads it


class DropValues(Frozen):
    """Leaves out the rows with one of these values. A missing cell has none, and stays."""

    kind: Literal["drop_values"] = "drop_values"
    column: str
    values: Values


class DropRows(Frozen):
    kind: Literal["drop_rows"] = "drop_rows"
    rows: tuple[PositiveInt, ...] = Field(min_length=1)  # as in `Table.rows`


class Compute(Frozen):
    """A new last column of numbers: 0 or 1 for a comparison, missing where not finite."""

    kind: Literal["compute"] = "compute"
    name: NewName
    expression: str  # as `grammar` reads it


class Bin(Frozen):
    """A new last column of ordered classes. A value equal to a break is in the class above it."""

    kind: Literal["bin"] = "bin"
    column: str
    name: NewName
    breaks: tuple[float, ...] = Field(min_length=1, max_length=100)  # ascending
    percent: bool = False  # the breaks were written so: 0.25 as 25%


class DatePart(Frozen):
    """A new last column of numbers, from dates in a stated format."""

    kind: Literal["date_part"] = "date_part"
    column: str
    name: NewName
    part: Literal["year", "month", "day_of_year"]
    # The reader spells the dates that it is sure of as 2021-06-30, perhaps with a time after.
    # "serial" is a spreadsheet's count of days from 1899-12-30.
    source: Literal["iso", "serial"] = "iso"


class Pool(Frozen):
    """One row for each combination of `by`, in order of first appearance, and numbered as that
    row is. A missing value is a value of `by`; rows with no outcome are left out."""

    kind: Literal["pool"] = "pool"
    column: str
    event: str
    by: tuple[str, ...]
    successes: NewName = "successes"
    trials: NewName = "trials"


ValueStep = Replace | Reorder | DropValues
NamingStep = Rename | Compute | Bin | DatePart
RowStep = Filter | DropValues | DropRows | Pool
ColumnStep = Retype | Rename | Replace | Reorder | Compute | Bin | DatePart
Step = Annotated[ColumnStep | RowStep, Field(discriminator="kind")]
Steps = Annotated[tuple[Step, ...], Field(max_length=MAX_STEPS)]
STEPS: TypeAdapter[Steps] = TypeAdapter(Steps)
