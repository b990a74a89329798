"""Any random effects, by Laplace's method, with the exact gradient."""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.marginal.elimination import Elimination, Factor
from logitcore.fitting.marginal.objective import MAX_MODE_STEPS, Evaluation, Objective, damping
from logitcore.fitting.pointwise import derivatives, log_kernel, safe_weights, weight_slopes


@dataclass(frozen=True, eq=False)
class Laplace(Objective):
    """Group effects are F u for standard normal u, where F is linear in the spreads."""

    columns: Floats  # (entries, counts) what each random effect multiplies
    loadings: Floats  # (spreads, entries, entries) the derivative of F in each spread
    plan: Elimination

    @property
    def cost(self) -> float:
        entries, counts = self.columns.shape
        inversion = 0 if self.plan.nested else 0.4 * self.plan.rest**3
        return 5e-4 + (counts * (90 + 25 * entries**2 + self.rank) + inversion) * 1e-9

    def loaded(self, parameters: Floats) -> Floats:
        return (self.loadings.T @ parameters[self.rank :]) @ self.columns

    def spread_out(self, loaded: Floats, effects: Floats) -> Floats:
        return np.einsum("ij,ij->j", loaded, effects[self.plan.index])

    def conditional_eta(self, parameters: Floats, modes: Floats) -> Floats:
        pairs = zip(parameters, modes, strict=True)
        return self.fixed_eta(parameters) + [self.spread_out(self.loaded(p), u) for p, u in pairs]

    def evaluate(self, parameters: Floats, successes: Floats, modes: Floats | None) -> Evaluation:
        starts = np.zeros((len(parameters), self.plan.size)) if modes is None else modes
        found = map(self._evaluate, parameters, successes, starts)
        return Evaluation(*map(np.array, zip(*found, strict=True)))

    def _modes(self, fixed: Floats, loaded: Floats, successes: Floats, modes: Floats) -> Floats:
        eta = fixed + self.spread_out(loaded, modes)
        for _ in range(MAX_MODE_STEPS):
            slopes, weights = derivatives(self.link, eta, successes, self.trials)
            if not self.link.concave:
                weights = np.maximum(weights, safe_weights(self.link, eta, self.trials, weights))
            steps = self.plan.factorise(loaded, weights).solve(
                self.plan.gather(loaded * slopes) - modes
            )
            moves = self.spread_out(loaded, steps)
            reach = np.abs(moves).max()
            share = damping(reach)
            modes, eta = modes + share * steps, eta + share * moves
            if not reach > self.mode_tolerance:
                break
        return modes

    def at_modes(
        self, parameters: Floats, successes: Floats, modes: Floats
    ) -> tuple[Floats, Factor]:
        """The weights and the factorised curvature, for conditional variances and leverages."""
        eta = self.conditional_eta(parameters[None], modes[None])[0]
        weights = safe_weights(
            self.link, eta, self.trials, derivatives(self.link, eta, successes, self.trials)[1]
        )
        return weights, self.plan.factorise(self.loaded(parameters), weights)

    def _evaluate(
        self, parameters: Floats, successes: Floats, modes: Floats
    ) -> tuple[float, Floats, Floats]:
        link, trials, plan = self.link, self.trials, self.plan
        fixed, loaded = self.fixed_eta(parameters), self.loaded(parameters)
        modes = self._modes(fixed, loaded, successes, modes)
        eta = fixed + self.spread_out(loaded, modes)
        slopes, observed = derivatives(link, eta, successes, trials)
        weights = safe_weights(link, eta, trials, observed)
        factor = plan.factorise(loaded, weights)
        deviance = (
            modes @ modes
            + factor.log_determinant
            - 2 * log_kernel(link, eta, successes, trials).sum()
        )

        # The determinant follows the weights, which follow the modes: `adjoint` carries that.
        leaning = np.einsum("ijn,jn->in", factor.inverse_by_row(), loaded)
        by_weights = (
            -np.einsum("in,in->n", leaning, loaded)
            * weight_slopes(link, eta, successes, trials)
            / 2
        )
        exact = factor if link.concave else plan.factorise(loaded, observed)
        adjoint = exact.solve(plan.gather(loaded * by_weights))
        by_eta = slopes + by_weights - observed * self.spread_out(loaded, adjoint)
        by_loaded = by_eta * modes[plan.index] + slopes * adjoint[plan.index] - weights * leaning
        by_spreads = np.einsum("kij,ij->k", self.loadings, self.columns @ by_loaded.T)
        return deviance, -2 * np.concatenate([by_eta @ self.matrix, by_spreads]), modes
