"""The parametric bootstrap of a likelihood ratio: simulate from the smaller model, and fit both."""

from dataclasses import dataclass, replace

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.marginal.descent import hessian_at
from logitcore.fitting.marginal.fit import MarginalFit, nudged
from logitcore.methods.bootstrap import NullDistribution, simulate_in_chunks
from logitcore.runner import Runner


@dataclass(frozen=True)
class Hypothesis:
    """Directions of the fixed effects in each model, and of the smaller model's spreads."""

    smaller: Floats
    larger: Floats
    spreads: Floats | None = None


@np.errstate(all="ignore")
def bootstrap_ratio(
    fit: MarginalFit, hypothesis: Hypothesis, replicates: int, seed: int, runner: Runner
) -> NullDistribution | None:
    """None if either model cannot be fitted to the data."""
    objective = fit.whole_objective
    smaller, larger = (
        fit.restricted(hypothesis.smaller, hypothesis.spreads),
        fit.restricted(hypothesis.larger),
    )
    if smaller is None or larger is None:
        return None
    # Simulated tables lie near the smaller model, so the larger one's search starts there too.
    start = nudged(smaller.parameters, objective.rank)
    at = objective.evaluate(start[None], fit.whole_successes[None], None)
    hessian = hessian_at(objective, start, fit.whole_successes, at, larger.directions)
    wider = replace(larger, parameters=start, hessian=hessian)

    def ratios(random: np.random.Generator, count: int) -> Floats:
        successes = fit.on_objective(fit.simulate_at(smaller.parameters, random, count))
        null, full = (fit.redescend(objective, model, successes) for model in (smaller, wider))
        return (null.deviance - full.deviance)[null.converged & full.converged, None]

    simulated = simulate_in_chunks(fit, replicates, seed, runner, ratios)
    observed = max(smaller.deviance - larger.deviance, 0)
    return NullDistribution(np.array([observed]), np.maximum(simulated, 0))
