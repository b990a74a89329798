"""A single random intercept, by adaptive Gauss-Hermite quadrature. One point is Laplace's."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse
from scipy.special import roots_hermitenorm

from logitcore.arrays import Floats, Ints
from logitcore.fitting.likelihood import CHUNK_CELLS
from logitcore.fitting.marginal.objective import MAX_MODE_STEPS, Evaluation, Objective, damping
from logitcore.fitting.pointwise import derivatives, log_kernel, safe_weights, weight_slopes

MAX_DENSE_CELLS = 8_000


@cache
def _rule(points: int) -> tuple[Floats, Floats]:
    """Nodes, and the logs of their weights for a plain integral over root two pi."""
    nodes, weights = roots_hermitenorm(points)
    log_weights = np.log(weights / np.sqrt(2 * np.pi)) + nodes**2 / 2
    return nodes[:, None, None], log_weights[:, None, None]


@dataclass(frozen=True, eq=False)
class Quadrature(Objective):
    group: Ints
    points: int

    @cached_property
    def _members(self) -> Floats | sparse.csr_array:
        rows = np.arange(len(self.group))
        members = sparse.csr_array((np.ones(len(rows)), (rows, self.group)))
        return members.toarray() if np.prod(members.shape) < MAX_DENSE_CELLS else members

    @property
    def cost(self) -> float:
        return len(self.group) * (120 + 35 * self.points + self.rank) * 1e-9 + 4e-6

    def _sums(self, values: Floats) -> Floats:
        return (values.reshape(-1, len(self.group)) @ self._members).reshape(*values.shape[:-1], -1)

    def conditional_eta(self, parameters: Floats, modes: Floats) -> Floats:
        return self.fixed_eta(parameters) + (parameters[:, -1:] * modes)[:, self.group]

    def evaluate(self, parameters: Floats, successes: Floats, modes: Floats | None) -> Evaluation:
        if modes is None:
            modes = np.zeros((len(parameters), self._members.shape[1]))
        size = max(CHUNK_CELLS // (len(self.group) * self.points), 1)
        if len(parameters) <= size:
            return self._evaluate(parameters, successes, modes)
        parts = (slice(start, start + size) for start in range(0, len(parameters), size))
        found = (self._evaluate(parameters[p], successes[p], modes[p]) for p in parts)
        return Evaluation(*map(np.concatenate, zip(*found, strict=True)))

    def _modes(self, fixed: Floats, sd: Floats, successes: Floats, modes: Floats) -> Floats:
        for _ in range(MAX_MODE_STEPS):
            eta = fixed + (sd * modes)[:, self.group]
            slopes, weights = derivatives(self.link, eta, successes, self.trials)
            if not self.link.concave:
                weights = np.maximum(weights, safe_weights(self.link, eta, self.trials, weights))
            steps = (sd * self._sums(slopes) - modes) / (1 + sd * sd * self._sums(weights))
            reach = np.abs(sd * steps)
            if (farthest := reach.max()) < self.mode_tolerance:
                return modes + steps
            modes = modes + (steps * damping(reach) if farthest > 1 else steps)
        return modes

    def _evaluate(self, parameters: Floats, successes: Floats, modes: Floats) -> Evaluation:
        link, trials, group, sums = self.link, self.trials, self.group, self._sums
        fixed, sd = self.fixed_eta(parameters), parameters[:, -1:]
        modes = self._modes(fixed, sd, successes, modes)
        eta = fixed + (sd * modes)[:, group]
        slopes, observed = derivatives(link, eta, successes, trials)
        weights, bends = (
            safe_weights(link, eta, trials, observed),
            weight_slopes(link, eta, successes, trials),
        )
        total_slope, total_observed, total_weight, total_bend = sums(
            np.array([slopes, observed, weights, bends])
        )
        curvature = 1 + sd * sd * total_weight

        nodes, log_weights = _rule(self.points)
        reaches = nodes / np.sqrt(curvature)
        effects = modes + reaches
        at_nodes = fixed + (sd * effects)[..., group]
        logs = sums(log_kernel(link, at_nodes, successes, trials)) - effects**2 / 2 + log_weights
        peak = logs.max(axis=0)
        shares = np.exp(logs - peak)
        mass = shares.sum(axis=0)
        shares /= mass
        deviance = (np.log(curvature / (mass * mass)) - 2 * peak).sum(axis=1)

        # The nodes move with the mode and the curvature, and so with the parameters.
        node_slopes = (
            derivatives(link, at_nodes, successes, trials)[0] if self.points > 1 else slopes[None]
        )
        node_totals = sums(node_slopes)
        pulls = shares * (sd * node_totals - effects)
        by_curvature = -(1 + (pulls * reaches).sum(axis=0)) / (2 * curvature)
        by_mode = (pulls.sum(axis=0) + by_curvature * sd**3 * total_bend) / (
            1 + sd * sd * total_observed
        )
        by_eta = (shares[..., group] * node_slopes).sum(axis=0)
        by_eta += (by_curvature * sd * sd)[:, group] * bends - (by_mode * sd)[:, group] * observed
        by_sd = (shares * effects * node_totals).sum(axis=0)
        by_sd += by_curvature * sd * (2 * total_weight + sd * modes * total_bend)
        by_sd += by_mode * (total_slope - sd * modes * total_observed)
        gradient = np.concatenate([by_eta @ self.matrix, by_sd.sum(axis=1, keepdims=True)], axis=1)
        return Evaluation(deviance, -2 * gradient, modes)
