"""The user's say in how a file is read. Whatever is left at its default, the reader decides."""

from typing import Literal

from pydantic import Field

from logitcore.frozen import Frozen

Kind = Literal["number", "category"]


class Reading(Frozen):
    version: Literal[1] = 1
    sheet: str = Field(default="", max_length=200)
