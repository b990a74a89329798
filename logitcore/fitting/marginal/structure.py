"""The random effects of a Design, laid out for Laplace's method, and their covariance."""

from dataclasses import dataclass, replace

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.fitting.marginal.elimination import Elimination
from logitcore.model.design import Design
from logitcore.model.groups import Groups


@dataclass(frozen=True, eq=False)
class Component:
    """One `(… | …)` term."""

    groups: Groups
    entries: slice  # its columns among all the random effects' columns
    spreads: slice
    level: Ints  # by pattern
    whitening: Floats  # F is this times a triangle of spreads, so that they are all of one size


@dataclass(frozen=True, eq=False)
class Structure:
    components: list[Component]
    columns: Floats  # (entries, patterns)
    loadings: Floats  # (spreads, entries, entries)

    def factor(self, spreads: Floats) -> Floats:
        """F, whose product with its transpose is the covariance of all the effects of a row."""
        return np.tensordot(spreads, self.loadings, 1)

    def start(self, size: float, lean: float) -> Floats:
        diagonal = [np.equal(*_places(c.groups)) for c in self.components]
        return np.where(np.concatenate(diagonal), size, lean)

    def plan(self, patterns: Flags | slice) -> Elimination:
        """Components of one grouping are adjacent, and those of the largest come first."""
        index: list[Ints] = []
        widths = []
        for name in dict.fromkeys(c.groups.name for c in self.components):
            members = [c for c in self.components if c.groups.name == name]
            widths.append(members[-1].entries.stop - members[0].entries.start)
            level = np.unique(members[0].level[patterns], return_inverse=True)[1]
            base = int(index[-1].max()) + 1 if index else 0
            index += [base + level * widths[-1] + j for j in range(widths[-1])]
        return Elimination(np.array(index), widths[0])

    def led_by(
        self, component: Component, column: int, spreads: Floats
    ) -> tuple["Structure", Floats]:
        """The same model, with spreads in which the component's first is one column's own."""
        count = len(component.groups.recipe.names)
        order = np.r_[column, np.delete(np.arange(count), column)]
        own = self.factor(spreads)[component.entries, component.entries]
        whitening = np.empty((count, count))
        whitening[order] = np.linalg.qr(component.whitening[order].T).R.T
        triangle = np.linalg.qr(np.linalg.solve(whitening, own).T).R.T
        loadings, spreads = self.loadings.copy(), spreads.copy()
        loadings[component.spreads] = _loadings(
            replace(component, whitening=whitening), len(self.columns)
        )
        spreads[component.spreads] = triangle[_places(component.groups)]
        return replace(self, loadings=loadings), spreads


def _places(groups: Groups) -> tuple[Ints, Ints]:
    count = len(groups.recipe.names)
    rows, columns = np.tril_indices(count) if groups.correlated else np.diag_indices(count)
    return rows, columns


def _loadings(component: Component, entries: int) -> Floats:
    rows, columns = _places(component.groups)
    loadings = np.zeros((len(rows), entries, entries))
    for loading, row, column in zip(loadings, rows, columns, strict=True):
        loading[component.entries, component.entries.start + column] = component.whitening[:, row]
    return loadings


def structure_of(design: Design) -> Structure:
    first, trials = design.patterns.first, design.by_pattern.trials
    values = {text: column[first] for text, column in design.values.items()}

    def size(groups: Groups) -> tuple[int, str]:
        alike = (len(g.recipe.names) for g in design.groups if g.name == groups.name)
        return -sum(alike) * len(groups.levels), groups.name

    components, blocks, entries, spreads = [], [], 0, 0
    for groups in sorted(design.groups, key=size):
        block = groups.recipe.matrix(values, len(first))
        weighted = block * np.sqrt(trials / trials.sum())[:, None]
        whitening = np.diag(1 / np.linalg.norm(weighted, axis=0))
        if groups.correlated and block.shape[1] > 1:
            whitening = np.linalg.inv(np.linalg.qr(weighted, mode="r"))
        own = slice(entries, entries := entries + block.shape[1])
        parameters = slice(spreads, spreads := spreads + len(_places(groups)[0]))
        components.append(
            Component(groups, own, parameters, values[groups.key].astype(np.intp), whitening)
        )
        blocks.append(block.T)
    loadings = np.concatenate([_loadings(component, entries) for component in components])
    return Structure(components, np.ascontiguousarray(np.concatenate(blocks)), loadings)
