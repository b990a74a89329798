"""What the checks work from, and the trial that every fix must pass before it is offered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from logitcore.checks.finding import Fix
from logitcore.checks.naming import Names
from logitcore.checks.tables import Tables, simulate_tables
from logitcore.checks.working import Working
from logitcore.errors import Refusal
from logitcore.fitting.estimators import fit_design
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.structure import structure_of
from logitcore.model.design import build_design
from logitcore.model.predictors import PredictorSpace
from logitcore.model.spec import Spec

# A larger model is only built, and not fitted, before it is offered.
MAX_TRIAL_ROWS, MAX_TRIAL_CELLS, MAX_TRIAL_CROSSING = 20_000, 400_000, 400


@dataclass(frozen=True, eq=False)
class Subject:
    spec: Spec
    fit: Fit
    _trials: dict[str, Fix | None] = field(default_factory=dict)

    @property
    def names(self) -> Names:
        return Names(self.spec.view)

    @cached_property
    def working(self) -> Working:
        return Working(self.fit, self.spec.bootstrap.seed)

    @cached_property
    def tables(self) -> Tables:
        return simulate_tables(self.fit, self.spec.bootstrap.seed)

    @cached_property
    def space(self) -> PredictorSpace:
        return PredictorSpace(self.fit.design)

    def tried(self, fixes: Iterable[Fix]) -> tuple[Fix, ...]:
        """Those that lead to a model that fits, and to no new separation or aliasing."""
        return tuple(self.passing(fixes))

    def passing(self, fixes: Iterable[Fix]) -> Iterator[Fix]:
        for fix in fixes:
            if (key := fix.spec.model_dump_json()) not in self._trials:
                try:
                    self._trials[key] = self._try(fix)
                except Refusal:
                    self._trials[key] = None
            if found := self._trials[key]:
                yield replace(found, label=fix.label)

    def _try(self, fix: Fix) -> Fix | None:
        old, design = self.fit, build_design(self.fit.design.table, fix.spec)
        plan = structure_of(design).plan(slice(None)) if design.groups else None
        if (
            len(design.rows) > MAX_TRIAL_ROWS
            or design.matrix.size > MAX_TRIAL_CELLS
            or (plan and not plan.nested and plan.rest > MAX_TRIAL_CROSSING)
        ):
            return fix
        new = fit_design(design, fix.spec)
        if (new.separated.any() and not old.separated.any()) or (
            new.whole.basis.redundant.sum() > old.whole.basis.redundant.sum()
        ):
            return None
        if not np.array_equal(design.kept, old.design.kept) or (
            new.dispersion and not old.dispersion
        ):
            return replace(fix, fit=new)
        rise = new.trial_log_likelihood - old.trial_log_likelihood
        gain = 2 * (rise - new.parameter_count + old.parameter_count)
        return replace(fix, gain=gain, fit=new)
