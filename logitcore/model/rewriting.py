"""An expression with other text in place of its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from logitcore.model.syntax import Call, Expression, Name, Operation


@dataclass(frozen=True)
class _Written(Name):
    def __str__(self) -> str:
        return self.column


def written(expression: Expression, columns: Mapping[str, str]) -> str:
    """The expression, with the given text in place of each column."""

    def renamed(part: Expression) -> Expression:
        if isinstance(part, Operation | Call):
            return replace(part, operands=tuple(map(renamed, part.operands)))
        return _Written(columns[part.column]) if isinstance(part, Name) else part

    return str(renamed(expression))
