"""What sections work from: one Spec on one table, with shared results computed once."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from logitcore.arrays import Floats
from logitcore.data.table import Table
from logitcore.fitting.binomial import fit_binomial
from logitcore.fitting.fit import Fit
from logitcore.methods.bootstrap import Progress
from logitcore.methods.estimates import Estimates, estimate
from logitcore.model.design import build_design
from logitcore.model.predictors import Point, PredictorSpace
from logitcore.model.spec import Spec

AUTOMATIC_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Context:
    table: Table
    spec: Spec
    accepted: Collection[str] = ()  # the offers of slow work to carry out
    accept_automatic: bool = False
    progress: Progress = lambda done, total: None

    @cached_property
    def fit(self) -> Fit:
        return fit_binomial(build_design(self.table, self.spec))

    @cached_property
    def space(self) -> PredictorSpace:
        return PredictorSpace(self.fit.design)

    @cached_property
    def held(self) -> Point:
        """The user's chosen values that apply to this model."""
        chosen = ((name, self.space.read(name, text)) for name, text in self.spec.view.held.items())
        return {name: value for name, value in chosen if value is not None}

    @property
    def confidence(self) -> str:
        return "95%"

    @property
    def interval_note(self) -> str:
        kind = "penalised profile-likelihood" if self.fit.penalised else "profile-likelihood"
        return f"Limits are {self.confidence} {kind} intervals."

    def estimate(self, weights: Floats) -> Estimates:
        return estimate(self.fit, weights, "profile")

    def should_run(self, offer: str, seconds: float) -> bool:
        return offer in self.accepted or (self.accept_automatic and seconds < AUTOMATIC_SECONDS)
