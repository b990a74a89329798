"""All that an export needs to know of one analysis, with no database."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from logitcore.data.options import Reading
from logitcore.data.table import Table
from logitcore.document import Document
from logitcore.model.spec import Spec
from logitcore.preparation import prepare
from logitcore.preparation.steps import Steps


@dataclass(frozen=True, eq=False)
class Study:
    """The file and the table can be large, so they are fetched only by formats that hold them."""

    title: str
    file_name: str
    original: Callable[[], bytes]
    load_as_read: Callable[[], Table]
    spec: Spec
    document: Document  # of every tab
    reading: Reading = field(default_factory=Reading)
    steps: Steps = ()
    credit: str = ""
    row_counts: tuple[int, ...] = ()  # before the first step, and after each

    @cached_property
    def as_read(self) -> Table:
        return self.load_as_read()

    @cached_property
    def prepared(self) -> Table:
        return prepare(self.as_read, self.steps)
