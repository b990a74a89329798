"""What profiles and likelihood-ratio tests need from a fit: its deviance away from the estimate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.likelihood import Likelihood
from logitcore.fitting.newton import Solution, chunks, maximise

SHARED_PASS = 12  # positions that are worth evaluating in one pass over a long table


class Landscape(Protocol):
    """Positions start with the fixed effects, and may go on to other parameters."""

    @property
    def position(self) -> Floats: ...

    @property
    def covariance(self) -> Floats: ...

    def rises(self, positions: Floats) -> Floats:
        """The scaled deviance at each position, less that at the estimate."""

    def climb(self, starts: Floats, fixed: Floats) -> Solution:
        """The best positions that leave `fixed @ start` as it is."""


@dataclass(frozen=True, eq=False)
class PlainLandscape:
    likelihood: Likelihood
    successes: Floats
    position: Floats
    covariance: Floats
    scale: float

    @cached_property
    def _lowest(self) -> float:
        return self.likelihood.deviance(self.position[None], self.successes[None])[0]

    def rises(self, positions: Floats) -> Floats:
        parts = chunks(self.likelihood, len(positions), at_least=SHARED_PASS)
        deviances = [self.likelihood.deviance(positions[p], self.successes[None]) for p in parts]
        return (np.concatenate(deviances) - self._lowest) / self.scale

    def scores(self, positions: Floats) -> Floats:
        return self.likelihood.score(positions, self.successes[None]) / self.scale

    def climb(self, starts: Floats, fixed: Floats) -> Solution:
        found = maximise(self.likelihood, starts, self.successes[None], fixed, tolerance=1e-10)
        return replace(found, slopes=found.slopes / self.scale)
