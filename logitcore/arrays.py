from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

BLOCK_CELLS = 100_000


def row_blocks(rows: int, columns: int) -> list[slice]:
    """A tall matrix in pieces that stay in the processor's cache."""
    height = max(BLOCK_CELLS // columns, 4 * columns)
    return [slice(start, start + height) for start in range(0, rows, height)]


def quantile_bins(values: Floats, count: int) -> Ints:
    """Each value's bin, of about equal ones in order. Ties stay together, and no bin is empty."""
    bins = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
    return (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
