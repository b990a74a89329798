"""Levels that the user has merged with another, or whose rows are left out."""

from collections.abc import Mapping

import numpy as np

from logitcore.data.table import Categories

LEFT_OUT = ""


def merged_name(recodes: Mapping[str, str], level: str) -> str:
    """The level that `level` has become part of."""
    target = recodes.get(level) or level
    return " + ".join([target, *(name for name, into in recodes.items() if into == target)])


def merged(found: Categories, recodes: Mapping[str, str]) -> Categories:
    names = [merged_name(recodes, level) for level in found.levels]
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    return Categories(tuple(places), np.array([places[name] for name in names])[found.codes])
