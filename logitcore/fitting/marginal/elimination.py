"""Factorises H = I + A'WA, where each row of A has a few entries: one for each random effect.

The grouping with most effects gives a block-diagonal part D, which is eliminated; C joins it to the
rest, whose Schur complement is small and dense, or diagonal when the groups are simply nested.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from logitcore.arrays import Floats, Ints
from logitcore.errors import Refusal

MAX_REMAINDER = 3_000
MAX_CROSSING_CELLS = 40_000_000
MAX_DENSE_WORK = 20_000_000


class Elimination:
    """`index` is (entries, rows): each entry's effect. The first `width` entries are of the
    eliminated grouping, whose effects come first, group by group."""

    def __init__(self, index: Ints, width: int) -> None:
        self.index, self.width = index, width
        entries, rows = index.shape
        group = index[0] // width
        self.groups = int(group.max()) + 1
        self.lead = self.groups * width
        self.size = int(index.max()) + 1
        self.rest = rest = self.size - self.lead
        others = index[width:] - self.lead

        # A cell is a group and a remaining effect that share a row.
        keys, cell = np.unique(group * rest + others, return_inverse=True)
        cell = cell.reshape(others.shape)
        self.cell_group, cell_column = np.divmod(keys, max(rest, 1))
        self.cell_starts = np.searchsorted(self.cell_group, np.arange(self.groups))
        self.crossing = (
            (self.cell_group[:, None] * width + np.arange(width)).ravel(),
            cell_column.repeat(width),
        )
        self.nested = entries == width + 1 and len(keys) == self.groups
        self.dense = self.lead * rest * rest < MAX_DENSE_WORK
        if not self.nested and (rest > MAX_REMAINDER or self.lead * rest > MAX_CROSSING_CELLS):
            raise Refusal(
                f"This model crosses {self.lead:,} group effects with {rest:,} others, which needs "
                "too much memory. Use fewer groupings or slopes.",
                "groups",
            )

        # Where each product of two entries belongs, in a flat vector of D, C and the rest.
        self.ends = np.cumsum(
            [self.lead * width, len(keys) * width, rest if self.nested else rest**2]
        )
        self.slots = np.empty((entries, entries, rows), np.intp)
        for a, b in product(range(entries), repeat=2):
            low, high = sorted((a, b))
            if high < width:
                self.slots[a, b] = index[a] * width + b
            elif low < width:
                self.slots[a, b] = self.ends[0] + cell[high - width] * width + low
            else:
                row = 0 if self.nested else others[a - width] * rest
                self.slots[a, b] = self.ends[1] + row + others[b - width]
        self._pairs = np.array(
            [(a, b) for a, b in product(range(entries), repeat=2) if not b < width <= a]
        ).T
        self._pair_slots = self.slots[*self._pairs].ravel()

    def gather(self, values: Floats) -> Floats:
        """Sum (entries, rows) into a vector of effects."""
        return np.bincount(self.index.ravel(), values.ravel(), self.size).astype(float, copy=False)

    def factorise(self, loaded: Floats, weights: Floats) -> "Factor":
        """`loaded` is A, as (entries, rows)."""
        products = (loaded * weights)[self._pairs[0]] * loaded[self._pairs[1]]
        flat = np.bincount(self._pair_slots, products.ravel(), self.ends[2]).astype(
            float, copy=False
        )
        blocks = flat[: self.ends[0]].reshape(-1, self.width, self.width) + np.eye(self.width)
        inverses, log_determinant = _invert(blocks)
        crossing = flat[self.ends[0] : self.ends[1]].reshape(-1, self.width)
        leaning = np.einsum("cij,cj->ci", inverses[self.cell_group], crossing)
        matrix = self._matrix(leaning)
        if self.nested:
            taken = np.bincount(self.crossing[1], (crossing * leaning).ravel(), self.rest)
            complement = 1 + flat[self.ends[1] :] - taken
            inverse, more = 1 / complement, np.log(np.abs(complement)).sum()
        else:
            taken = self._matrix(crossing).T @ matrix
            complement = (
                flat[self.ends[1] :].reshape(self.rest, self.rest) + np.eye(self.rest) - taken
            )
            inverse, more = _invert(complement)
        return Factor(self, inverses, leaning, matrix, inverse, log_determinant + more)

    def _matrix(self, cells: Floats) -> Floats | sparse.csr_array:
        if not self.dense:
            return sparse.csr_array((cells.ravel(), self.crossing), (self.lead, self.rest))
        matrix = np.zeros((self.lead, self.rest))
        matrix[self.crossing] = cells.ravel()
        return matrix


def _invert(matrices: Floats) -> tuple[Floats, float]:
    if matrices.shape[-1] == 1:
        return 1 / matrices, np.log(np.abs(matrices)).sum()
    return np.linalg.inv(matrices), np.linalg.slogdet(matrices).logabsdet.sum()


@dataclass(frozen=True, eq=False)
class Factor:
    plan: Elimination
    block_inverses: Floats  # (groups, width, width)
    leaning_cells: Floats  # (cells, width) the entries of inv(D) C
    leaning: Floats | sparse.csr_array
    rest_inverse: Floats  # a vector if nested
    log_determinant: float

    def solve(self, side: Floats) -> Floats:
        plan = self.plan
        first, second = side[: plan.lead], side[plan.lead :]
        second = second - first @ self.leaning
        second = self.rest_inverse * second if plan.nested else self.rest_inverse @ second
        first = np.einsum("gij,gj->gi", self.block_inverses, first.reshape(-1, plan.width)).ravel()
        return np.concatenate([first - self.leaning @ second, second])

    def inverse_by_row(self) -> Floats:
        """(entries, entries, rows): the part of inv(H) that each row's effects share."""
        plan, blocks, cells = self.plan, self.block_inverses, self.leaning_cells
        if plan.nested:
            across = -cells.ravel() * self.rest_inverse[plan.crossing[1]]
        else:
            across = -(self.leaning @ self.rest_inverse)[plan.crossing]
        if plan.rest:
            outer = across.reshape(-1, plan.width, 1) * cells[:, None, :]
            blocks = blocks - np.add.reduceat(outer, plan.cell_starts)
        return np.concatenate([blocks.ravel(), across, self.rest_inverse.ravel()])[plan.slots]
