"""A Spec applied to a table: the rows used, their counts, and the model matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import require_column
from logitcore.model.cells import LARGEST
from logitcore.model.groups import Groups, check_groups, group_levels
from logitcore.model.outcome import Counts, count_outcome
from logitcore.model.recipe import Recipe, Values
from logitcore.model.recodes import LEFT_OUT
from logitcore.model.spec import Spec
from logitcore.model.terms import MAX_MODEL_COLUMNS
from logitcore.model.variables import is_offset, learn_variable
from logitcore.wording import counted, listed, quoted

MAX_MATRIX_CELLS = 200_000_000


@dataclass(frozen=True)
class Grouping:
    """Rows that are alike, numbered by first appearance."""

    group: Ints  # of each row
    first: Ints  # the first row of each group

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.group, values, len(self.first)).astype(float)


def group_rows(keys: Iterable[Floats], rows: int) -> Grouping:
    group, bound = np.zeros(rows, np.intp), 1
    for key in keys:
        codes, distinct = pd.factorize(key + 0.0)  # adding zero makes -0.0 and 0.0 one value
        group, bound = group * len(distinct) + codes, bound * len(distinct)
        # Renumbering is slow, so it waits until the rows may well all differ, or codes overflow.
        if len(distinct) == rows or bound > min(rows**2, np.iinfo(np.intp).max // rows):
            if np.diff(np.sort(group)).all():
                return Grouping(np.arange(rows), np.arange(rows))
            group, found = pd.factorize(group)
            bound = len(found)
    group = pd.factorize(group)[0]
    return Grouping(group, np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1)))


@dataclass(frozen=True)
class Units:
    """What is treated as independent binomial counts: rows as supplied, or covariate patterns."""

    successes: Floats
    trials: Floats
    pattern: Ints  # of each unit
    of_row: Ints  # the unit of each kept row
    pooled: bool

    @property
    def too_sparse(self) -> bool:
        """With about one trial a unit, counts hold no information about fit or dispersion."""
        return self.pooled and len(self.trials) > self.trials.sum() / 2


@dataclass(frozen=True, eq=False)
class Design:
    """`matrix` has one row for each covariate pattern, since alike rows add nothing to a fit."""

    table: Table
    kept: Flags
    left_out: dict[str, Ints]  # spreadsheet rows, by reason
    counts: Counts  # by kept row
    recipe: Recipe
    values: Values  # by kept row
    pool: bool
    groups: tuple[Groups, ...]

    @cached_property
    def rows(self) -> Ints:
        return self.table.rows[self.kept]

    @cached_property
    def patterns(self) -> Grouping:
        return group_rows(self.values.values(), len(self.rows))

    @cached_property
    def _columns(self) -> Floats:
        first, values = self.patterns.first, self.values
        if len(first) < len(self.rows):
            values = {text: column[first] for text, column in values.items()}
        return self.recipe.matrix(values, len(first))

    @property
    def matrix(self) -> Floats:
        return self._columns[:, : len(self.recipe.names)]

    @cached_property
    def offset(self) -> Floats | None:
        return self._columns[:, len(self.recipe.names) :].sum(1) if self.recipe.offsets else None

    @cached_property
    def one_trial_rows(self) -> bool:
        return bool((self.counts.trials == 1).all())

    @cached_property
    def by_pattern(self) -> Units:
        total, group = self.patterns.total, self.patterns.group
        successes, trials = total(self.counts.successes), total(self.counts.trials)
        return Units(successes, trials, np.arange(len(trials)), group, pooled=True)

    @cached_property
    def by_row(self) -> Units:
        counts, own = self.counts, np.arange(len(self.rows))
        return Units(counts.successes, counts.trials, self.patterns.group, own, pooled=False)

    @property
    def units(self) -> Units:
        """For residuals and tests of fit, which mean nothing on single trials."""
        return self.by_pattern if self.one_trial_rows else self.by_row

    @property
    def observations(self) -> Units:
        """For the deviance, AIC and degrees of freedom."""
        return self.units if self.pool else self.by_row

    def without(self, dropped: Flags) -> "Design":
        """The same columns with the same meaning, on fewer of the kept rows."""
        kept = self.kept.copy()
        kept[self.kept] = ~dropped
        old = self.counts
        counts = replace(old, successes=old.successes[~dropped], trials=old.trials[~dropped])
        _require_variation(counts)
        values = {text: column[~dropped] for text, column in self.values.items()}
        return replace(self, kept=kept, counts=counts, values=values)


def build_design(table: Table, spec: Spec, among: Flags | None = None) -> Design:
    """`among` limits the rows, as R's `subset` does."""
    _check_roles(table, spec)
    kept = np.ones(len(table.rows), bool) if among is None else among.copy()
    left_out = {}
    for name in spec.columns:
        if (missing := table.columns[name].missing).any():
            left_out[f"{name} is missing"] = table.rows[missing]
            kept &= ~missing
    for name in spec.predictor_columns:
        for level, target in spec.recodes.get(name, {}).items():
            if (
                target == LEFT_OUT
                and (chosen := (table.columns[name].text == level).to_numpy()).any()
            ):
                left_out[f"{name} is {quoted(level)} (your choice)"] = table.rows[chosen]
                kept &= ~chosen
    if not kept.any():
        reasons = listed(f"{why} in {counted(len(rows), 'row')}" for why, rows in left_out.items())
        raise Refusal(f"No row is complete: {reasons}. Leave out such a column.", "predictors")

    counts = count_outcome(table, spec.outcome, kept, spec.view.name_of)
    _require_variation(counts)
    if (empty := counts.trials == 0).any():
        left_out["there are no trials"] = table.rows[kept][empty]
        kept[np.flatnonzero(kept)[empty]] = False
        counts = count_outcome(table, spec.outcome, kept, spec.view.name_of)

    learnt = {text: learn_variable(text, table, kept, spec) for text in spec.variables}
    values = {text: column for text, (_, column) in learnt.items()}
    offsets = tuple(filter(is_offset, spec.variables))
    terms = tuple(term for term in spec.terms if term[0] not in offsets)
    recipe = Recipe({text: v for text, (v, _) in learnt.items()}, terms, spec.intercept, offsets)
    groups = []
    for term in spec.groups:
        levels, codes = group_levels(table, term, kept)
        varying = Recipe(recipe.variables, term.terms, term.intercept)
        groups.append(Groups(term.factors, levels, varying, term.correlated))
        values[groups[-1].key] = codes
    design = Design(
        table, kept, left_out, counts, recipe, values, spec.pool and not groups, tuple(groups)
    )
    check_groups(design.groups, recipe, values, counts.successes, counts.trials)
    _check_size(recipe, len(design.patterns.first))
    sizes = np.maximum(design.matrix.max(0), -design.matrix.min(0))
    if len(huge := np.flatnonzero(~(sizes < LARGEST))):
        name = recipe.names[huge[0]]
        raise Refusal(f"The values of {name} are too large to fit. Rescale it.", "predictors")
    return design


def _check_roles(table: Table, spec: Spec) -> None:
    if not spec.outcome.chosen:
        raise Refusal("Choose an outcome: the column to the left of the ~.", "outcome")
    for name in spec.columns:
        require_column(name, table.columns)
    if any(len(term) > 1 and any(map(is_offset, term)) for term in spec.terms):
        raise Refusal("An offset cannot be part of an interaction. Remove one.", "predictors")
    for group in spec.groups:
        if not (group.terms or group.intercept) or any(
            is_offset(t) for term in group.terms for t in term
        ):
            raise Refusal(
                f"Nothing varies between the groups of {group.name}. Write (1 | …).", "formula"
            )
    if all(is_offset(term[0]) for term in spec.terms) and not spec.intercept:
        raise Refusal("A model with no intercept needs at least one predictor.", "formula")
    response = spec.outcome.response_columns
    if len(response) == 1 and response[0] in spec.predictor_columns + spec.group_columns:
        raise Refusal(
            f"{response[0]} is the outcome, so it cannot also be a predictor. Remove it.",
            "predictors",
        )


def _require_variation(counts: Counts) -> None:
    successes, trials = counts.successes.sum(), counts.trials.sum()
    if successes in (0, trials):
        raise Refusal(
            f"The outcome {counts.axis} has {successes:,.0f} successes in {trials:,.0f} trials. "
            "A model needs both successes and failures: check the columns chosen.",
            "outcome",
        )


def _check_size(recipe: Recipe, patterns: int) -> None:
    width = recipe.intercept + sum(recipe.widths)
    limit = min(MAX_MODEL_COLUMNS, MAX_MATRIX_CELLS // patterns)
    if width > limit:
        most, widest = max(zip(recipe.widths, recipe.terms, strict=True))
        raise Refusal(
            f"This model needs {width:,} coefficients, and the limit for this table is {limit}. "
            f"{recipe.term_label(widest)} alone takes {most:,}: remove it, or use fewer levels.",
            "predictors",
        )
