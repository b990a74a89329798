"""Rows of another table as values of a model's variables, with what is amiss in each."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.conforming import conformed
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import evaluate
from logitcore.model.cells import LARGEST
from logitcore.model.design import Design
from logitcore.model.groups import Groups
from logitcore.model.recodes import merged_name
from logitcore.model.spec import EACH_ROW, Spec
from logitcore.model.syntax import Name
from logitcore.model.variables import Variable
from logitcore.wording import listed, quoted, quoted_list

UNKNOWN = -1.0  # in place of a group: one whose effects the fit has not estimated
# Rows with these have no prediction.
FAULTS = ("blank", "not_a_number", "undefined", "unseen_level", "not_estimable")


class NewRows:
    """`values` are as a Design's, and mean nothing in a row that is not `usable`."""

    def __init__(self, design: Design, spec: Spec, table: Table) -> None:
        table = conformed(table, design.table)
        if absent := [name for name in spec.predictor_columns if name not in table.columns]:
            raise Refusal(
                f"The new rows have no column {quoted_list(absent, 'or')}. The model needs "
                f"{listed(spec.predictor_columns, 30)}.",
                "file",
            )
        self.design, self.spec, self.table = design, spec, table
        self._flagged: dict[str, Flags] = {}  # by the kind of remark
        self._remarks: dict[int, dict[str, str]] = {}  # by row and text, the kind
        for name in spec.predictor_columns:
            self.remark("blank", table.columns[name].missing, f"{name} is blank")
        variables = design.recipe.variables
        self.values = {text: self._variable(variable) for text, variable in variables.items()}
        self.values |= {groups.key: self._groups(groups) for groups in design.groups}

    @property
    def usable(self) -> Flags:
        faults = (self._flagged[kind] for kind in FAULTS if kind in self._flagged)
        return ~np.any([np.zeros(len(self.table.rows), bool), *faults], axis=0)

    @property
    def remarks(self) -> list[str]:
        remarks, usable = [""] * len(self.table.rows), self.usable
        for row, kinds in self._remarks.items():
            remarks[row] = "; ".join(
                t for t, kind in kinds.items() if usable[row] or kind in FAULTS
            )
        return remarks

    def flagged(self, kind: str) -> Ints:
        """Spreadsheet rows. One with no prediction needs no caution about it."""
        return self.table.rows[self._flagged.get(kind, False) & (self.usable | (kind in FAULTS))]

    def remark(self, kind: str, rows: Flags, texts: str | Iterable[str]) -> None:
        """One text for all the `rows`, or one for each."""
        if rows.any():
            self._flagged[kind] = self._flagged.get(kind, rows) | rows
            each = [texts] * rows.sum() if isinstance(texts, str) else texts
            for row, text in zip(np.flatnonzero(rows).tolist(), each, strict=True):
                self._remarks.setdefault(row, {})[text] = kind

    def _variable(self, variable: Variable) -> Floats:
        if variable.levels and isinstance(variable.source, Name):
            return self._category(variable, self.table.columns[variable.source.column])
        numbers = {name: self._numbers(self.table.columns[name]) for name in variable.columns}
        values = evaluate(variable.source, numbers)
        undefined = np.isfinite(list(numbers.values())).all(axis=0) & ~(abs(values) < LARGEST)
        self.remark("undefined", undefined, f"{variable.label} is undefined")
        return values

    def _numbers(self, column: Column) -> Floats:
        name, numbers = column.name, column.numbers
        fitted = self.design.table.columns[name].numbers
        assert numbers is not None and fitted is not None
        strays = np.isnan(numbers) & ~column.missing
        texts = (
            f"{name} is {quoted(text)}, which is no usable number" for text in column.text[strays]
        )
        self.remark("not_a_number", strays, texts)
        low, high = fitted[self.design.kept].min(), fitted[self.design.kept].max()
        outside = (numbers < low) | (numbers > high)
        self.remark(
            "extrapolated", outside, f"extrapolated in {name} (observed {low:.7g} to {high:.7g})"
        )
        return numbers

    def _category(self, variable: Variable, column: Column) -> Floats:
        fitted, recodes = (
            self.design.table.columns[column.name],
            self.spec.recodes.get(column.name, {}),
        )
        names = [merged_name(recodes, level) for level in fitted.categories.levels]
        places = np.append(pd.Index(variable.levels).get_indexer(pd.Index(names)), -1)
        values = places[_codes(fitted, column)]
        unseen = (values < 0) & ~column.missing
        texts = (
            f"{column.name} is {quoted(text)}, which no fitted row had"
            for text in column.text[unseen]
        )
        self.remark("unseen_level", unseen, texts)
        return values.astype(float)

    def _groups(self, groups: Groups) -> Floats:
        """A table without a grouping's columns asks about no group in particular."""
        if groups.name == EACH_ROW or not set(groups.factors) <= set(self.table.columns):
            return np.full(len(self.table.rows), UNKNOWN)
        design = self.design
        fitted = [design.table.columns[name] for name in groups.factors]
        first = np.unique(design.values[groups.key], return_index=True)[1]
        known = pd.MultiIndex.from_arrays([c.categories.codes[design.kept][first] for c in fitted])
        asked = pd.MultiIndex.from_arrays([_codes(c, self.table.columns[c.name]) for c in fitted])
        values = known.get_indexer(asked)
        whose = "the mean over groups" if self.spec.view.averaged else "a typical group"
        self.remark(
            "new_group", values < 0, f"{groups.name} is new or blank, so this is for {whose}"
        )
        return values.astype(float)


def _codes(fitted: Column, new: Column) -> Ints:
    """Each new cell's position among the fitted column's levels, or -1."""
    own = new.categories
    return np.append(pd.Index(fitted.categories.levels).get_indexer(pd.Index(own.levels)), -1)[
        own.codes
    ]
