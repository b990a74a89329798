"""An orthonormal basis for the model matrix.

Solvers work in it, so that calendar years and UTM coordinates fit as accurately as small numbers,
and building it reveals the redundant columns.
"""

from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats, row_blocks

ALIAS_TOLERANCE = 1e-11  # as in R's glm()
ESTIMABLE_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Basis:
    matrix: Floats  # (patterns, rank), orthonormal when weighted by trials
    to_coefficients: Floats  # (columns, rank); the rows of redundant columns are zero
    redundant: Flags  # (columns,) each a combination of earlier columns
    null: Floats  # (columns, redundant) combinations of columns that are zero in every row
    sizes: Floats  # (columns,) the length of each column
    coordinates: Floats  # (rank, columns) each column, less its mean if there is an intercept

    @property
    def rank(self) -> int:
        return self.matrix.shape[1]

    def span(self, columns: list[int], constant: Floats | None = None) -> Floats:
        """Orthonormal directions for a submodel, which must keep the intercept if there is one."""
        vectors, sizes = self.coordinates[:, columns], self.sizes[columns]
        if constant is not None:
            # It comes through the basis, with more rounding error than the columns have.
            slack = ESTIMABLE_TOLERANCE / ALIAS_TOLERANCE
            vectors, sizes = (
                np.c_[vectors, constant],
                np.r_[sizes, slack * np.linalg.norm(constant)],
            )
        return np.linalg.qr(vectors[:, ~_redundant(vectors, sizes)])[0]

    def spans(self, chosen: Flags) -> Floats:
        """The same for each row of (batch, columns), as (batch, rank, columns). A column that is
        not chosen, or is redundant among those that are, has a direction of zero."""
        return _directions(self.coordinates, self.sizes, chosen)

    def estimable(self, weights: Floats) -> Flags:
        """Whether the data determine each combination (rows of `weights`) of the coefficients."""
        scale = np.outer(
            np.linalg.norm(weights / self.sizes, axis=1),
            np.linalg.norm(self.null * self.sizes[:, None], axis=0),
        )
        leaks = np.abs(weights @ self.null) > ESTIMABLE_TOLERANCE * scale
        return ~leaks.any(axis=1) & np.isfinite(weights).all(axis=1)


def orthonormalise(matrix: Floats, trials: Floats, intercept: bool) -> Basis:
    columns = matrix.shape[1]
    centring = np.eye(columns)
    centres = np.zeros(columns)
    if intercept:
        centres[1:] = trials @ matrix[:, 1:] / trials.sum()
        centring[0] -= centres
    blocks = row_blocks(len(matrix), columns)

    triangle = np.zeros((columns, columns))
    for rows in blocks:
        block = (matrix[rows] - centres) * np.sqrt(trials[rows, None])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    sizes = np.linalg.norm(triangle + np.outer(triangle[:, 0], centres), axis=0)
    redundant = _redundant(triangle, sizes)

    q, r = np.linalg.qr(triangle[:, ~redundant])
    whitening = np.zeros((columns, len(r)))
    whitening[~redundant] = np.linalg.inv(r)
    coordinates = q.T @ triangle
    null = np.eye(columns)[:, redundant] - whitening @ coordinates[:, redundant]
    orthonormal = np.empty((len(matrix), len(r)))
    for rows in blocks:
        orthonormal[rows] = (matrix[rows] - centres) @ whitening
    sizes[sizes == 0] = 1
    return Basis(orthonormal, centring @ whitening, redundant, centring @ null, sizes, coordinates)


def _redundant(triangle: Floats, sizes: Floats) -> Flags:
    return ~_directions(triangle, sizes, np.ones((1, len(sizes)), bool))[0].any(axis=0)


def _directions(triangle: Floats, sizes: Floats, chosen: Flags) -> Floats:
    """Keep columns from left to right, as R does, so that the later of two twins is dropped."""
    found = np.zeros((len(chosen), len(sizes), len(triangle)))
    for j, column in enumerate(triangle.T):
        left, earlier = chosen[:, j, None, None] * column, found[:, :j]
        for _ in range(2):  # the second pass removes what rounding left of the first
            left = left - left @ earlier.mT @ earlier
        lengths = np.linalg.norm(left[:, 0], axis=1, keepdims=True)
        np.divide(left[:, 0], lengths, out=found[:, j], where=lengths > ALIAS_TOLERANCE * sizes[j])
    return found.mT
