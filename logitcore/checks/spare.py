"""The columns that a model leaves out, as candidates for what it lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcore.arrays import Floats, Ints
from logitcore.checks.degeneracy import splits_outcome
from logitcore.checks.finding import Fix
from logitcore.checks.subject import Subject
from logitcore.data.table import Column
from logitcore.model.editing import with_terms
from logitcore.model.syntax import Name

MIN_GROUPS = 5  # a column with fewer levels makes a better predictor than a group
MAX_MISSING_SHARE = 0.2
SAME_AS_OUTCOME = 0.97  # a rank correlation
# Whole numbers under such a name are labels, and have no trend.
LABEL_WORDS = re.compile(
    r"^(site|block|plot|transect|quadrat|location|station|herd|brood|nest|tank|cage|batch|rep"
    r"|replicate|observer|individual|subject|group)s?([ ._]?(no|nr|num|number|code))?$"
    r"|(^|[ ._])id$",
    re.I,
)
PERIOD_WORDS = re.compile(r"(^|[ ._])(year|yr|date)$", re.I)


@dataclass(frozen=True, eq=False)
class Spare:
    """On the working rows."""

    column: Column
    label: str
    rows: Ints  # positions in the table
    numbers: Floats | None  # with the mean in place of a missing one
    codes: Ints | None  # for what could be a category, by first appearance; -1 where missing

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def count(self) -> int:
        return 0 if self.codes is None else int(self.codes.max()) + 1

    @property
    def levels(self) -> list[str]:
        assert self.codes is not None
        first = np.unique(self.codes, return_index=True)[1][-self.count :]
        return self.column.text.iloc[self.rows[first]].tolist()

    @property
    def caveat(self) -> str:
        """For the label of a fix that uses the column."""
        lost = np.count_nonzero(self.column.missing[self.rows])
        return f" (missing in {lost:,} of the rows)" * bool(lost)


def spare_columns(subject: Subject) -> Iterator[Spare]:
    """One at a time, since a wide table's would not all fit in memory.

    A time or a place is among them even if the model has it, since a trend in years does not
    allow for good and bad years, nor a group for a trend.
    """
    design, named = subject.fit.design, subject.spec.checkup
    rows = np.flatnonzero(design.kept)[subject.working.rows]
    in_model = subject.spec.columns
    for name, column in design.table.columns.items():
        locates = name in (named.x, named.y, named.time) or bool(PERIOD_WORDS.search(name))
        reusable = locates and column.numbers is not None
        if name in (subject.spec.outcome.columns if reusable else in_model):
            continue
        if column.missing[rows].mean() > MAX_MISSING_SHARE or len(column.strays):
            continue
        label = subject.names.column(name)
        if column.numbers is None or (LABEL_WORDS.search(name) and name not in in_model):
            yield Spare(column, label, rows, None, pd.factorize(column.text.iloc[rows])[0])
            continue
        numbers = column.numbers[rows]
        known = numbers[~np.isnan(numbers)]
        whole = (known == known.round()).all()
        counts_rows = whole and np.median(abs(np.diff(known, prepend=0))) == 1 and _rising(known)
        if (locates or not counts_rows) and abs(known).max() < 1e100:
            codes = pd.factorize(numbers)[0] if whole or locates else None
            yield Spare(column, label, rows, np.nan_to_num(numbers, nan=known.mean()), codes)


def _rising(values: Floats) -> bool:
    return bool((np.diff(values) > 0).all())


def adding(subject: Subject, spare: Spare, as_category: bool) -> Fix:
    name, spec = Name(spare.name), subject.spec
    term = f"factor({name})" if as_category and spare.column.numbers is not None else str(name)
    label = f"Add {spare.label} as a predictor{spare.caveat}"
    return Fix(label, with_terms(spec, [*spec.terms, (term,)]))


def uniform_groups(subject: Subject, spare: Spare) -> tuple[int, int] | None:
    """If the outcome never varies within a level: how many have successes, and how many none."""
    if spare.codes is None:
        return None
    known, working = spare.codes >= 0, subject.working
    won, tried = (
        np.bincount(spare.codes[known], v[known]) for v in (working.successes, working.trials)
    )
    if not ((won == 0) | (won == tried)).all():
        return None
    return int(np.count_nonzero(won)), int(np.count_nonzero(won == 0))


def restates_outcome(subject: Subject, spare: Spare) -> bool:
    """As the failures do, or a percentage, a cause of death, or the count behind a presence.

    Nests that each have one fate do not: there are several of either kind.
    """
    successes, trials = subject.working.successes, subject.working.trials
    sides = uniform_groups(subject, spare)
    if sides and (spare.count < MIN_GROUPS or min(sides) < 2) and 2 * spare.count < len(trials):
        return True
    if spare.numbers is None:
        return False
    known = ~spare.column.missing[spare.rows]
    numbers, successes, trials = spare.numbers[known], successes[known], trials[known]
    if splits_outcome(numbers, successes, trials):
        return True
    versions = np.column_stack([numbers, successes, trials - successes, successes / trials])
    return bool(
        (abs(pd.DataFrame(versions).corr("spearman").to_numpy()[0, 1:]) > SAME_AS_OUTCOME).any()
    )
