"""Binomial draws for the same rows, again and again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from logitcore.arrays import Floats

MAX_TABLE_CELLS = 4_000_000
MAX_TABLE_WIDTH = 1024


@dataclass(frozen=True, eq=False)
class BinomialSampler:
    """Looks uniform draws up in each row's tabulated distribution.

    That is several times as fast as NumPy's sampler, which takes over where a table is too large.
    """

    trials: Floats
    chances: tuple[Floats, Floats]

    def draw(self, random: np.random.Generator, count: int) -> Floats:
        """Successes, as (count, rows)."""
        rows, width = len(self.trials), self._width
        if width > MAX_TABLE_WIDTH or (width > 2 and rows * width > MAX_TABLE_CELLS):
            return random.binomial(self.trials.astype(int), self.chances[0], (count, rows)) * 1.0
        uniform = random.random((count, rows))
        starts = np.arange(rows) * width
        places = np.tile(starts, (count, 1))
        while width := width // 2:
            places += width * (uniform >= self._cumulative[width - 1 :].take(places))
        return (places - starts).astype(float)

    @cached_property
    def _width(self) -> int:
        return 2 ** int(self.trials.max()).bit_length()

    @cached_property
    def _cumulative(self) -> Floats:
        successes, trials = np.arange(self._width), self.trials.astype(int)[:, None]
        failures = np.maximum(trials - successes, 0)
        log_factorial = gammaln(successes + 1)
        log_mass = log_factorial[trials] - log_factorial - log_factorial[failures]
        log_mass += successes * np.log(self.chances[0])[:, None]
        log_mass += failures * np.log(self.chances[1])[:, None]
        return np.where(failures > 0, np.exp(log_mass).cumsum(axis=1), 1).ravel()
