"""A fit as a weighted linear model, in which residuals are tested and simulated with no refit.

Rows are the kept rows that have a finite fitted value. A score is the slope of a row's
log-likelihood in its linear predictor, which for the logit is observed less expected successes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, fdtrc

from logitcore.arrays import Floats, Ints
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.sampling import BinomialSampler

# By the most rows. Sums over more rows are nearer to normal, so fewer replicates describe them.
REPLICATES = {500: 249, 50_000: 99, 250_000: 39, np.inf: 19}
CHUNK_CELLS = 250_000
NO_FREEDOM = 1e-8  # the share of a direction that the model must leave unexplained
SUSPECT_DISPERSION_P = 0.1


@dataclass(frozen=True)
class ScoreTest:
    statistic: float  # about how far the deviance would fall
    df: int
    p: float
    misfit: float  # the typical change to a fitted value, in log odds
    direction: float  # the sign of the first column's coefficient

    @property
    def gain(self) -> float:
        return self.statistic - 2 * self.df


def summing(codes: Ints) -> sparse.csc_array:
    """The matrix that adds up rows, given as the first axis, by their codes."""
    return sparse.csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))


def batches(rows: int) -> list[int]:
    """Sizes of the batches in which to simulate."""
    total = next(count for most, count in REPLICATES.items() if rows <= most)
    size = max(CHUNK_CELLS // rows, 1)
    return [min(size, total - start) for start in range(0, total, size)]


class _GroupEffects:
    """The standardised group effects of a mixed fit, as further columns by pattern."""

    def __init__(self, fit: MixedFit, weights: Floats) -> None:
        plan, loaded = fit.laplace.plan, fit.laplace.loaded(fit.minimum.parameters)
        patterns = np.tile(np.arange(len(weights)), len(loaded))
        self.matrix = sparse.csr_array((loaded.ravel(), (patterns, plan.index.ravel())))
        self.gathering = self.matrix.T
        self._factor = plan.factorise(loaded, weights)
        self.crossing = (self.gathering * weights) @ fit.surface.likelihood.matrix
        self.absorbed = self.solve(self.crossing)

    def solve(self, sides: Floats) -> Floats:
        return np.column_stack([self._factor.solve(side) for side in sides.T])


class Working:
    def __init__(self, fit: Fit, seed: int) -> None:
        self.fit, self.seed = fit, seed
        design, link = fit.design, fit.link
        finite, pattern = np.isfinite(fit.eta), design.patterns.group
        self.rows = np.flatnonzero(finite[pattern])
        self.pattern = (np.cumsum(finite) - 1)[pattern[self.rows]]
        self.unit = np.unique(design.units.of_row[self.rows], return_inverse=True)[1]
        self.successes = design.counts.successes[self.rows]
        self.trials = design.counts.trials[self.rows]
        eta = fit.eta[finite][self.pattern]
        self.chances = success, failure = link.chances(eta)
        # A quasi fit's dispersion is found afresh by each test, so only a beta's is applied here.
        scale = np.broadcast_to(1.0 if fit.dispersion else fit.unit_scale, len(pattern))[self.rows]
        self.variances = self.trials * success * failure * scale
        self.excess = self.successes * failure - (self.trials - self.successes) * success
        self._to_scores = link.slope(eta) / (success * failure * scale)
        self.weights = self._to_scores**2 * self.variances
        self._matrix = fit.surface.likelihood.matrix
        self._pooling = summing(self.pattern)
        self._factorise()

    def _factorise(self) -> None:
        fit, weights = self.fit, self._pooling @ self.weights
        information = fit.surface.likelihood.gram(weights[None])[0]
        self._groups = None
        if isinstance(fit, MixedFit):
            self._groups = _GroupEffects(fit, weights)
            information -= self._groups.crossing.T @ self._groups.absorbed
        self._covariance = np.linalg.pinv(information, hermitian=True)

    def _refit(self, scores: Floats) -> tuple[Floats, Floats]:
        """From (rows, batch): how far the fixed part moves, by pattern, and the scores left."""
        pooled = self._pooling @ scores
        if groups := self._groups:
            pulls = groups.gathering @ pooled
            steps = self._covariance @ (self._matrix.T @ pooled - groups.absorbed.T @ pulls)
            fixed = self._matrix @ steps
            moves = fixed + groups.matrix @ (groups.solve(pulls) - groups.absorbed @ steps)
        else:
            moves = fixed = self._matrix @ (self._covariance @ (self._matrix.T @ pooled))
        return fixed, scores - self.weights[:, None] * moves[self.pattern]

    def left_by(self, columns: Floats) -> Floats:
        """The scores that the model would leave if these (rows, batch) were missing from it."""
        return self._refit(self.weights[:, None] * columns)[1]

    @cached_property
    def scores(self) -> Floats:
        fit, scores = self.fit, self.excess * self._to_scores
        if not isinstance(fit, MixedFit):
            return self._refit(scores[:, None])[1][:, 0]  # a penalty leaves a little to fit
        # Scores at the modes are biased in small groups. Those of the marginal likelihood are not,
        # and are its gradient when every pattern has a coefficient of its own.
        patterns, minimum = len(self._matrix), fit.minimum
        own = replace(
            fit.objective,
            matrix=sparse.eye_array(patterns, format="csr"),
            offset=fit.objective.fixed_eta(minimum.parameters),
        )
        at = np.r_[np.zeros(patterns), fit.spreads]
        gradient = own.evaluate(at[None], fit.surface.successes[None], minimum.modes).gradient
        gaps = -gradient[0, :patterns] / 2 - self._pooling @ scores
        return scores + self.trials * (gaps / fit.surface.likelihood.trials)[self.pattern]

    @cached_property
    def simulated(self) -> list[Floats]:
        """Batches (rows, replicates) of the scores of tables that are drawn from the model and
        refitted by one step."""
        random, sampler = (
            np.random.default_rng(self.seed),
            BinomialSampler(self.trials, self.chances),
        )
        success, failure = self.chances
        stretch = np.sqrt(self.weights / (self.trials * success * failure))
        found = []
        for count in batches(len(self.rows)):
            scores = ((sampler.draw(random, count) - self.trials * success) * stretch).T
            if groups := self._groups:
                effects = groups.matrix @ random.normal(size=(groups.matrix.shape[1], count))
                scores = scores + self.weights[:, None] * effects[self.pattern]
            found.append(self._refit(scores)[1].astype(np.float32))
        return found

    @cached_property
    def pearson_terms(self) -> Floats:
        """By unit."""
        excess, variances = (np.bincount(self.unit, v) for v in (self.excess, self.variances))
        return excess**2 / variances

    @cached_property
    def pearson(self) -> float:
        return float(self.pearson_terms.sum())

    @cached_property
    def df(self) -> float:
        """Group effects count for as much as they are free to follow the data."""
        fit, used = self.fit, float(self._matrix.shape[1])
        if self._groups:
            used = fit.eta_variances()[0] @ (self._pooling @ self.weights)
        return self.unit.max() + 1 - used

    @property
    def shows_dispersion(self) -> bool:
        return not self.fit.design.units.too_sparse and self.df >= 1

    def scale_without(self, statistic: float, df: float) -> tuple[float, float]:
        """The dispersion, and its df, that is left once a fault has been mended. It is taken as
        known to be 1 unless it looks greater, since few rows estimate it badly."""
        rest, df = max(self.pearson - statistic, 0), self.df - df
        if self.shows_dispersion and df >= 1 and chdtrc(df, rest) < SUSPECT_DISPERSION_P:
            return rest / df, df
        return 1, np.inf

    def p_of(self, statistic: float, df: int) -> float:
        """Allows for extra variation, which would otherwise pass for every other fault."""
        scale, df_scale = self.scale_without(statistic, df)
        if scale == 1:
            return chdtrc(df, statistic)
        return fdtrc(df, df_scale, statistic / df / scale)

    def test(self, columns: Floats) -> ScoreTest | None:
        """Rao's test for adding (rows, any). None if the model already has all that they hold."""
        if self.fit.design.recipe.intercept:
            columns = columns - columns.mean(axis=0)
        sizes = np.sqrt(self.weights @ columns**2)
        columns = columns / np.where(sizes > 0, sizes, 1)
        fixed, left = self._refit(self.weights[:, None] * columns)
        spreads, directions = np.linalg.eigh(columns.T @ left)
        if not (free := spreads > NO_FREEDOM).any():
            return None
        pulls = self.scores @ columns @ directions[:, free]
        steps = directions[:, free] @ (pulls / spreads[free])
        change = columns @ steps - (fixed @ steps)[self.pattern]
        in_log_odds = (self.weights * change**2).sum() / self._log_odds_weight
        statistic, df = float(pulls**2 @ (1 / spreads[free])), int(free.sum())
        p = self.p_of(statistic, df)
        return ScoreTest(statistic, df, p, float(np.sqrt(in_log_odds)), np.sign(steps[0]))

    @cached_property
    def _log_odds_weight(self) -> float:
        return ((self.trials * np.multiply(*self.chances)) ** 2 / self.variances).sum()
