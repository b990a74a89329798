"""What sections work from: one Spec on one table, with shared results computed once."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from logitcore.arrays import Floats
from logitcore.data.table import Table
from logitcore.document import Offer
from logitcore.fitting.estimators import fit_design
from logitcore.fitting.fit import Fit
from logitcore.methods.candidates import Candidates, fit_candidates
from logitcore.methods.estimates import Estimates, cutoff, estimate, statistics
from logitcore.methods.influence import Influence, influence
from logitcore.model.design import build_design
from logitcore.model.predictors import Point, PredictorSpace
from logitcore.model.spec import Spec
from logitcore.runner import Runner
from logitcore.wording import exact

AUTOMATIC_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Context:
    table: Table
    spec: Spec
    accepted: Collection[str] = ()  # the offers of slow work to carry out
    accept_automatic: bool = False
    runner: Runner = field(default_factory=Runner)
    every_row: bool = False  # in tables that are otherwise cut short
    new_rows: Table | None = None  # to predict

    @cached_property
    def fit(self) -> Fit:
        return fit_design(build_design(self.table, self.spec), self.spec)

    def with_fit(self, fit: Fit) -> "Context":
        other = replace(self)
        other.__dict__.update(fit=fit)
        return other

    def showing(self, fit: Fit, **view: object) -> "Context":
        """For drawing another fit of the same design, or this one in another way."""
        spec = self.spec.replace(view=self.spec.view.replace(**view))
        other = replace(self, spec=spec).with_fit(fit)
        other.__dict__.update(space=self.space)
        return other

    @cached_property
    def candidates(self) -> Candidates:
        return fit_candidates(self.table, self.spec, self.fit)

    @cached_property
    def space(self) -> PredictorSpace:
        return PredictorSpace(self.fit.design)

    @cached_property
    def held(self) -> Point:
        """The user's chosen values that apply to this model."""
        chosen = ((name, self.space.read(name, text)) for name, text in self.spec.view.held.items())
        return {name: value for name, value in chosen if value is not None}

    @cached_property
    def influence(self) -> Influence:
        return influence(self.fit)

    @property
    def has_odds_ratios(self) -> bool:
        return self.spec.link == "logit"

    @property
    def has_probabilities(self) -> bool:
        """A case-control sample's probabilities only reflect how many of each were sampled."""
        return not self.spec.case_control

    @property
    def confidence(self) -> str:
        return f"{exact(100 * self.spec.confidence)}%"

    @property
    def cutoff(self) -> float:
        return float(cutoff(self.fit, self.spec.confidence))

    @property
    def interval_note(self) -> str:
        kind = "Wald" if self.spec.intervals == "wald" else "profile-likelihood"
        if self.fit.penalised and self.spec.intervals == "profile":
            kind = f"penalised {kind}"
        return f"Limits are {self.confidence} {kind} intervals."

    @property
    def test_note(self) -> str:
        by_likelihood = self.fit.penalised and self.spec.intervals == "profile"
        kind = (
            "penalised likelihood-ratio"
            if by_likelihood
            else "t"
            if self.fit.dispersion
            else "Wald"
        )
        return f"p-values are from {kind} tests."

    def name_of(self, column: str) -> str:
        """For sentences and titles."""
        return self.spec.view.name_of(column)

    def with_unit(self, column: str, amount: str) -> str:
        return self.spec.view.with_unit(column, amount)

    def caption(self, column: str) -> str:
        """For an axis."""
        return self.spec.view.caption(column)

    def estimate(self, weights: Floats, cutoffs: Floats | None = None) -> Estimates:
        return estimate(
            self.fit, weights, self.spec.intervals, self.cutoff if cutoffs is None else cutoffs
        )

    def statistics(self, weights: Floats) -> Floats:
        return statistics(self.fit, weights, self.spec.intervals)

    def offer(
        self, name: str, title: str, button: str, seconds: float, asked_for: bool = False
    ) -> Offer:
        """If it comes back `done`, the section is to do the work now.

        Quick work starts by itself, unless it is only to be done when `asked_for`.
        """
        automatic = seconds < AUTOMATIC_SECONDS and not asked_for
        done = name in self.accepted or (self.accept_automatic and automatic)
        return Offer(
            id=name, title=title, button=button, seconds=seconds, automatic=automatic, done=done
        )
