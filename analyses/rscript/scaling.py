"""Whether lme4 and glmmTMB can be given a model's columns as they are."""

import numpy as np

from logitcore.arrays import Floats

# Both search, and take their Hessians, by steps that suit columns of about unit size.
SMALLEST, LARGEST = 0.05, 5


def badly_scaled(columns: Floats) -> bool:
    """Singular values also show a column that is nearly constant, or nearly repeats others."""
    sizes = np.linalg.svd(columns, compute_uv=False) / np.sqrt(len(columns))
    return len(sizes) < columns.shape[1] or bool(((sizes < SMALLEST) | (sizes > LARGEST)).any())
