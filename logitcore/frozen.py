from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """The base of choices that are stored as JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def replace(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)
