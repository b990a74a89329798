from collections.abc import Iterator

from logitcore.document import Block
from logitcore.sections.context import Context


def checkup(context: Context) -> Iterator[Block]:
    yield from ()
