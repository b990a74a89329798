"""The workbench's Groups control: how it stands for a Spec, and what a change to it means."""

from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from analyses.overview import Overview
from analyses.selects import Select, changes_in
from logitcore.model import editing
from logitcore.model.formula import write_group
from logitcore.model.spec import EACH_ROW, GroupTerm, Spec
from logitcore.model.syntax import label
from logitcore.model.variables import is_offset

NONE, AS_TYPED = "-", "+"
EACH_ROW_CAPTION = "each row on its own (observation level)"


@dataclass(frozen=True)
class GroupControl:
    key: str
    term: GroupTerm
    selects: list[Select]

    @property
    def caption(self) -> str:
        return (
            EACH_ROW_CAPTION if self.term.name == EACH_ROW else " within ".join(self.term.factors)
        )


@dataclass(frozen=True)
class GroupControls:
    overview: Overview
    spec: Spec

    @cached_property
    def adder(self) -> Select:
        taken = {*self.spec.outcome.columns, *(group.factors[0] for group in self.spec.groups)}
        columns = sorted(self.overview.columns, key=lambda column: column.is_number)
        options = {c.name: f"{c.name} ({c.distinct:,} groups)" for c in columns}
        options = {
            k: v for k, v in (options | {EACH_ROW: EACH_ROW_CAPTION}).items() if k not in taken
        }
        return Select("new-group", "Rows are alike if they have the same", "", options)

    @cached_property
    def terms(self) -> list[GroupControl]:
        return [
            GroupControl(str(key), term, [] if term.name == EACH_ROW else self._selects(key, term))
            for key, term in enumerate(self.spec.groups)
        ]

    def _selects(self, key: int, term: GroupTerm) -> list[Select]:
        slopes = {t[0]: label(t[0]) for t in self.spec.terms if len(t) == 1 and not is_offset(t[0])}
        slope = term.terms[0][0] if term.terms else NONE
        if (
            not term.intercept
            or term.terms not in ((), ((slope,),))
            or slope not in (NONE, *slopes)
        ):
            slope, slopes[AS_TYPED] = AS_TYPED, label(write_group(term))
        selects = [Select(f"slope-{key}", "Own slope", slope, {NONE: "none"} | slopes)] * bool(
            slopes
        )
        if term.terms:
            options = {"True": "correlated", "False": "uncorrelated"}
            selects.append(Select(f"correlated-{key}", "Effects", str(term.correlated), options))
        if outer := self._outer(term):
            options = {NONE: "nothing"} | {name: name for name in outer}
            selects.append(
                Select(f"within-{key}", "Within", ":".join(term.factors[1:]) or NONE, options)
            )
        return selects

    def _outer(self, term: GroupTerm) -> dict[str, tuple[str, ...]]:
        """The groupings in which this one is, or could be, nested."""
        found = [term.factors[1:], *(group.factors for group in self.spec.groups)]
        return {":".join(f): f for f in found if f and not {term.factors[0], EACH_ROW} & set(f)}

    def apply(self, posted: QueryDict, spec: Spec) -> Spec:
        changed = {c.term: self._changed(c, posted) for c in self.terms}
        groups = [found for group in spec.groups if (found := changed.get(group, group))]
        for column in changes_in([self.adder], posted).values():
            groups.append(GroupTerm(factors=(column,)))
            spec = editing.remove_predictor(spec, column)
        return editing.with_groups(spec, groups)

    def _changed(self, control: GroupControl, posted: QueryDict) -> GroupTerm | None:
        if control.key not in posted.getlist("group"):
            return None
        term = control.term
        for name, value in changes_in(control.selects, posted).items():
            if name.startswith("slope"):
                term = term.replace(intercept=True, terms=() if value == NONE else ((value,),))
            elif name.startswith("correlated"):
                term = term.replace(correlated=value)
            else:
                term = term.replace(
                    factors=term.factors[:1] + self._outer(control.term).get(value, ())
                )
        return term
