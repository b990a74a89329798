"""The binomial likelihood, evaluated for many coefficient vectors or outcomes at once.

Arrays are (batch, rank) for positions and (batch, patterns) for successes. Either may have a
batch of one, which is then shared.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitcore.arrays import Flags, Floats, Ints, row_blocks
from logitcore.fitting.links import LOGIT, Link
from logitcore.fitting.pointwise import derivatives, log_kernel, safe_weights

MAX_PAIR_CELLS = 4_000_000
CHUNK_CELLS = 40_000  # the arrays of a chunk stay in the processor's cache
LONG_TABLE = 20_000  # patterns


def deviance_terms(successes: Floats, trials: Floats, chances: tuple[Floats, Floats]) -> Floats:
    failures = trials - successes
    # Counts are whole, so the floor only touches zeros, whose log is then multiplied away.
    terms = successes * np.log(np.maximum(successes, 1) / (trials * chances[0]))
    terms += failures * np.log(np.maximum(failures, 1) / (trials * chances[1]))
    return 2 * terms


def pearson_terms(successes: Floats, trials: Floats, chances: tuple[Floats, Floats]) -> Floats:
    success, failure = chances
    excess = successes * failure - (trials - successes) * success
    return excess * excess / (trials * success * failure)


@dataclass(frozen=True, eq=False)
class Likelihood:
    matrix: Floats  # (patterns, rank)
    trials: Floats
    link: Link
    offset: Floats | None = None

    def eta(self, positions: Floats) -> Floats:
        eta = positions @ self.matrix.T
        return eta if self.offset is None else eta + self.offset

    @property
    def unpenalised(self) -> "Likelihood":
        return self

    def flat_start(self, successes: Floats) -> Floats:
        return self.nearest((successes.sum() + 0.5) / (self.trials.sum() + 1))

    def nearest(self, probabilities: Floats) -> Floats:
        """The position that comes nearest to giving the patterns these probabilities."""
        level = self.link.quantile(probabilities)
        return ((level - self.eta(np.zeros(self.matrix.shape[1]))) * self.trials) @ self.matrix

    def deviance(self, positions: Floats, successes: Floats) -> Floats:
        """What the solver minimises."""
        parts = (b._deviance(positions, s) for b, s in self._blocks(positions, successes))
        return sum(parts, np.zeros(1))

    def _deviance(self, positions: Floats, successes: Floats) -> Floats:
        eta = self.eta(positions)
        if self.link is LOGIT and (self.trials == 1).all():  # then a perfect fit has no deviance
            return -2 * log_kernel(LOGIT, eta, successes, self.trials).sum(axis=1)
        bounded = self.link.bounded(eta)
        chances = self.link.tails(bounded)
        terms = deviance_terms(successes, self.trials, chances)
        if (beyond := eta - bounded).any():
            # Carry on in a straight line, or a wild step would find a plateau and stay there.
            misfits = np.where(beyond > 0, self.trials - successes, successes)
            terms += 2 * misfits * self.link.density(bounded) / np.minimum(*chances) * abs(beyond)
        return terms.sum(axis=1)

    def _blocks(
        self, positions: Floats, successes: Floats
    ) -> Iterator[tuple["Likelihood", Floats]]:
        """A long table in pieces whose arrays stay in the processor's cache."""
        if len(self.trials) <= LONG_TABLE:
            yield self, successes
            return
        height = max(CHUNK_CELLS // max(len(positions), len(successes), 8), 500)
        for start in range(0, len(self.trials), height):
            rows = slice(start, start + height)
            offset = None if self.offset is None else self.offset[rows]
            yield (
                Likelihood(self.matrix[rows], self.trials[rows], self.link, offset),
                successes[:, rows],
            )

    def information(self, positions: Floats) -> Floats:
        """Fisher's expected information, from which R takes its standard errors."""
        return self.gram(self.trials * self.link.information(self.eta(positions)))

    def score(self, positions: Floats, successes: Floats) -> Floats:
        blocks = self._blocks(positions, successes)
        return sum((b._working(positions, s)[0] @ b.matrix for b, s in blocks), np.zeros(1))

    def slopes(self, positions: Floats, successes: Floats) -> tuple[Floats, Floats]:
        """The score (batch, rank) and the curvature (batch, rank, rank) for a Newton step."""
        score, curvature = np.zeros(1), np.zeros(1)
        for block, own in self._blocks(positions, successes):
            residuals, weights = block._working(positions, own)
            score, curvature = score + residuals @ block.matrix, curvature + block.gram(weights)
        return score, curvature

    def _working(self, positions: Floats, successes: Floats) -> tuple[Floats, Floats]:
        """The slope and the curvature of each pattern's likelihood in its linear predictor."""
        eta = self.eta(positions)
        slopes, observed = derivatives(self.link, eta, successes, self.trials)
        return slopes, safe_weights(self.link, eta, self.trials, observed)

    @property
    def safe_reach(self) -> float:
        """How far a Newton step can move a linear predictor and be sure to gain likelihood."""
        return 1.75 if self.link is LOGIT else 0.1 if self.link.concave else 0

    def surely_gains(self, steps: Floats) -> Flags:
        """Which Newton steps need no check of the deviance."""
        sure = np.einsum("ij,ij->i", steps, steps) * self._longest_row**2 < self.safe_reach**2
        if not sure.all():
            sure[~sure] = np.abs(self.matrix @ steps[~sure].T).max(axis=0) < self.safe_reach
        return sure

    def gram(self, weights: Floats) -> Floats:
        """X'WX for each row of weights."""
        patterns, rank = self.matrix.shape
        if len(weights) > 3 and patterns * rank * rank < 2 * MAX_PAIR_CELLS:
            pairs, places = self._pairs
            return (weights @ pairs)[:, places]
        gram = np.zeros((len(weights), rank, rank))
        for rows in row_blocks(patterns, rank):
            block = self.matrix[rows]
            for total, row in zip(gram, weights[:, rows], strict=True):
                total += (block.T * row) @ block
        return gram

    def variances(self, covariances: Floats) -> Floats:
        """x'Cx for every pattern, for each covariance matrix C."""
        blocks = (self.matrix[rows] for rows in row_blocks(*self.matrix.shape))
        return np.hstack([np.einsum("bij,ij->bi", b @ covariances, b) for b in blocks])

    @cached_property
    def _pairs(self) -> tuple[Floats, Ints]:
        """Products of pairs of columns, which make all of a batch's Hessians one matrix product."""
        rank = self.matrix.shape[1]
        first, second = np.triu_indices(rank)
        places = np.empty((rank, rank), np.intp)
        places[first, second] = places[second, first] = np.arange(len(first))
        return self.matrix[:, first] * self.matrix[:, second], places

    @cached_property
    def _longest_row(self) -> float:
        return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix).max())
