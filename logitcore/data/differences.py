"""How one table differs from another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logitcore.arrays import Flags, Ints
from logitcore.data.table import Column, Table


@dataclass(frozen=True)
class Differences:
    """Rows are matched by what they hold, so sorting a table does not change it."""

    shared: list[str]  # columns
    removed: Ints  # positions in the older table
    added: Ints  # and in the newer
    edited: tuple[Ints, Ints]  # in each, of rows that have the same number and other cells


def cell_digests(column: Column) -> NDArray[np.uint64]:
    """Alike for 1.5 and 1.50."""
    if column.numbers is None:
        return np.asarray(pd.util.hash_pandas_object(column.text, index=False), np.uint64)
    digests = pd.util.hash_array(column.numbers + 0.0)
    digests[column.strays] = pd.util.hash_array(column.text.iloc[column.strays].to_numpy())
    digests[column.missing] = 0
    return digests


def row_digests(table: Table, names: list[str]) -> NDArray[np.uint64]:
    digests = np.zeros(len(table.rows), np.uint64)
    for name in names:
        digests = digests * np.uint64(1_000_003) + cell_digests(table.columns[name])
    return digests


def _numbered(digests: NDArray[np.uint64]) -> pd.MultiIndex:
    """Twins are told apart by their order."""
    return pd.MultiIndex.from_arrays([digests, pd.Series(digests).groupby(digests).cumcount()])


def unmatched(digests: NDArray[np.uint64], others: NDArray[np.uint64]) -> Flags:
    return ~_numbered(digests).isin(_numbered(others))


def differences(old: Table, new: Table) -> Differences:
    shared = [name for name in new.columns if name in old.columns]
    was_held, is_held = row_digests(old, shared), row_digests(new, shared)
    # A row that is as it was must not be paired with a twin elsewhere.
    _, was, now = np.intersect1d(old.rows, new.rows, assume_unique=True, return_indices=True)
    still = was_held[was] == is_held[now]
    removed = np.delete(np.arange(len(old.rows)), was[still])
    added = np.delete(np.arange(len(new.rows)), now[still])
    before, after = was_held[removed], is_held[added]
    removed, added = removed[unmatched(before, after)], added[unmatched(after, before)]
    _, was, now = np.intersect1d(old.rows[removed], new.rows[added], return_indices=True)
    return Differences(
        shared, np.delete(removed, was), np.delete(added, now), (removed[was], added[now])
    )
