"""How variables become the columns of a model matrix, coded and named as R does it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from logitcore.arrays import Floats
from logitcore.model.spec import Term
from logitcore.model.variables import Variable

INTERCEPT = "(Intercept)"

Values = Mapping[str, Floats]  # by variable; a category's values are positions in its levels


@dataclass(frozen=True)
class Recipe:
    variables: Mapping[str, Variable]
    terms: tuple[Term, ...]
    intercept: bool
    offsets: tuple[str, ...] = ()

    @cached_property
    def codings(self) -> list[list[tuple[Variable, bool]]]:
        """For each term, its variables and whether each gets a column for every level.

        A category drops its reference only when an earlier term already spans the rest of the
        term. With no intercept, the first category of the model stands in for it.
        """
        has_constant = self.intercept
        codings = []
        for position, term in enumerate(self.terms):
            coding = []
            for text in term:
                variable, rest = self.variables[text], set(term) - {text}
                spanned = not rest or any(rest <= set(t) for t in self.terms[:position])
                coding.append((variable, not (spanned and has_constant)))
                has_constant = has_constant or bool(variable.levels)
            codings.append(coding)
        return codings

    @cached_property
    def widths(self) -> list[int]:
        return [
            math.prod(len(variable.column_names(full)) for variable, full in coding)
            for coding in self.codings
        ]

    @cached_property
    def term_columns(self) -> dict[Term, range]:
        ends = np.cumsum([self.intercept, *self.widths]).tolist()
        return {term: range(ends[i], ends[i + 1]) for i, term in enumerate(self.terms)}

    @cached_property
    def names(self) -> list[str]:
        names = [INTERCEPT] if self.intercept else []
        for coding in self.codings:
            parts = [variable.column_names(full) for variable, full in coding]
            names += reduce(lambda fast, slow: [f"{a}:{b}" for b in slow for a in fast], parts)
        return names

    def implies_constant(self, terms: tuple[Term, ...]) -> bool:
        """Whether one of the terms is all categories, and so can stand in for the intercept."""
        return any(all(self.variables[text].levels for text in term) for term in terms)

    def term_label(self, term: Term) -> str:
        return ":".join(self.variables[text].label for text in term)

    @np.errstate(all="ignore")
    def matrix(self, values: Values, rows: int) -> Floats:
        """The model's columns, then one for each offset, whose coefficient is fixed at 1."""
        matrix = np.empty((rows, len(self.names) + len(self.offsets)), order="F")
        matrix[:, : self.intercept] = 1
        for place, text in enumerate(self.offsets, len(self.names)):
            matrix[:, place] = values[text]
        for coding, columns in zip(self.codings, self.term_columns.values(), strict=True):
            parts = [variable.encode(values[variable.text], full) for variable, full in coding]
            matrix[:, columns.start : columns.stop] = reduce(_interact, parts)
        return matrix


def _interact(fast: Floats, slow: Floats) -> Floats:
    products = slow[:, :, None] * fast[:, None, :]
    return products.reshape(len(fast), slow.shape[1] * fast.shape[1])
