"""Several models of one outcome, fitted to the rows that all of them can use."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitcore.arrays import Ints
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.fitting.estimators import fit_design
from logitcore.fitting.fit import Fit
from logitcore.model.design import Design, build_design
from logitcore.model.rivals import numbered_models
from logitcore.model.spec import Rival, Spec


@dataclass(frozen=True, eq=False)
class Candidate:
    spec: Spec
    fit: Fit

    @property
    def plain(self) -> bool:
        """Whether its likelihood is the binomial's own, which a dispersion can rescale."""
        return self.spec.method in ("binomial", "quasi") and not self.spec.groups

    @cached_property
    def as_quasi(self) -> Fit | Refusal:
        if self.fit.dispersion:
            return self.fit
        try:
            return fit_design(self.fit.design, self.spec.replace(method="quasi"))
        except Refusal as refusal:
            return refusal


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each mapping is by the model's number."""

    models: dict[int, Rival]
    fitted: dict[int, Candidate]
    faults: dict[int, str]  # why a model could not be fitted
    lost: Ints  # spreadsheet rows that some of the models could have used
    reasons: list[str]  # why those are left out
    laplace: bool  # whether quadrature gave way to Laplace's method, which the others need


def fit_to_compare(design: Design, spec: Spec) -> Fit:
    """A quasi-binomial model needs no dispersion of its own to be ranked, or to predict."""
    try:
        return fit_design(design, spec)
    except Refusal:
        if spec.method != "quasi" or spec.groups:
            raise
        return fit_design(design, spec.replace(method="binomial"))


def dispersion_source(candidates: Collection[Candidate]) -> Candidate:
    """The largest plain model, passing over quasi-binomial ones that could estimate none."""
    plain = [c for c in candidates if c.plain]
    able = [c for c in plain if c.spec.method != "quasi" or c.fit.dispersion] or plain
    largest = max(c.fit.rank for c in able)
    return min(
        (c for c in able if c.fit.rank == largest),
        key=lambda c: np.inf if isinstance(c.as_quasi, Refusal) else c.as_quasi.scale,
    )


def _single_intercept(model: Rival) -> bool:
    return len(model.groups) == 1 and not model.groups[0].terms


def fit_candidates(table: Table, spec: Spec, own: Fit) -> Candidates:
    """`own` is the Spec's fit, which is used as it is where nothing about it changes."""
    models = numbered_models(spec)
    # Likelihoods by different approximations differ by more than some effects do.
    single = [_single_intercept(model) for model in models.values() if model.groups]
    laplace = any(single) and not all(single) and spec.quadrature != 1
    shared = spec.replace(references={}, quadrature=spec.quadrature if all(single) else 1)
    specs = {
        number: shared.replace(**dict(model) | {"pool": model.pool or spec.pool})
        for number, model in models.items()
    }
    designs: dict[int, Design] = {1: own.design}
    faults: dict[int, str] = {}
    for number in list(models)[1:]:
        try:
            designs[number] = build_design(table, specs[number])
        except Refusal as refusal:
            faults[number] = refusal.message
    kept = np.array([design.kept for design in designs.values()])
    common = np.logical_and.reduce(kept)
    lost = table.rows[kept.any(axis=0) & ~common]
    reasons = (
        why
        for design in designs.values()
        for why, rows in design.left_out.items()
        if np.isin(rows, lost).any()
    )
    fitted = {}
    for number, design in designs.items():
        try:
            if not common.any():
                raise Refusal("No row is complete for all of these models.", "predictors")
            if (design.kept != common).any():
                design = build_design(table, specs[number], common)
            unchanged = design is own.design and not laplace
            fit = own if unchanged else fit_to_compare(design, specs[number])
            fitted[number] = Candidate(specs[number], fit)
        except Refusal as refusal:
            faults[number] = refusal.message
    return Candidates(models, fitted, faults, lost, list(dict.fromkeys(reasons)), laplace)
