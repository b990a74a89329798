"""What a draft is written from, and the words that it uses for the user's columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from analyses.study import Study
from analyses.writeup.references import Reference
from logitcore.document import Block, Headline, Table
from logitcore.model.spec import EACH_ROW, Spec, Term
from logitcore.model.syntax import Call, Name, Number, Operation, label, parse_expression, unwrapped
from logitcore.wording import alike, every, exact

Row = dict[str, Any]

DOUBTFUL = ("caution", "problem")
WHOLES = (100, 1000, 10_000)
POWERS = {2.0: "squared", 3.0: "cubed"}
TRANSFORMED = {
    "log": "the natural log of {}",
    "log2": "the base-2 log of {}",
    "log10": "the base-10 log of {}",
    "sqrt": "the square root of {}",
    "scale": "standardised {}",
}


@dataclass
class Facts:
    study: Study
    cited: set[Reference] = field(default_factory=set)

    @property
    def spec(self) -> Spec:
        return self.study.spec

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {block.id: block for block in self.study.document.blocks}

    def rows(self, table: str) -> list[Row]:
        block = self.blocks.get(table)
        return block.rows if isinstance(block, Table) else []

    @property
    def headline(self) -> Headline:
        headline = self.blocks["headline"]
        assert isinstance(headline, Headline)
        return headline

    @property
    def event(self) -> str:
        """Completes "the probability …"."""
        event = self.headline.event
        columns = sorted(self.spec.outcome.columns, key=len, reverse=True)
        named = rf"(?<!\w)(?:{'|'.join(map(re.escape, columns))})(?!\w|, counted|, measured)"
        # Only so many, since the event of a column called alive can be "alive" too.
        return re.sub(named, lambda found: self.name(found[0]), event, count=len(columns))

    @cached_property
    def share_out_of(self) -> int | None:
        """The 100 of a percentage, or the like, where the outcome may count no real trials."""
        trials, rows = int(self.headline.trials), self.headline.rows
        fractional = self.spec.method == "quasi" and len(self.spec.outcome.columns) == 1
        doubted = any(
            row["check"] == "suitability" and row["verdict"] in DOUBTFUL
            for row in self.rows("checkup")
        )
        return trials // rows if (fractional or doubted) and trials / rows in WHOLES else None

    @property
    def penalised(self) -> bool:
        return "Firth" in self.headline.method

    @property
    def confidence(self) -> str:
        return f"{exact(100 * self.spec.confidence)}%"

    def interval(
        self, show: Callable[[float], str], row: Row, key: str = "estimate"
    ) -> tuple[str, str]:
        """A row's estimate, and its interval if it has one."""
        if None in (row["low"], row["high"]):
            return show(row[key]), ""
        value, low, high = alike(show, row[key], row["low"], row["high"])
        return value, f"{self.confidence} CI {low} to {high}"

    def with_interval(self, show: Callable[[float], str], row: Row, key: str) -> str:
        value, limits = self.interval(show, row, key)
        return f"{value} ({limits})" if limits else value

    def cite(self, *references: Reference) -> str:
        self.cited.update(references)
        return "; ".join(f"{reference.cited_as} {reference.year}" for reference in references)

    def name(self, column: str) -> str:
        return self.spec.view.name_of(column)

    def unit(self, column: str) -> str:
        return self.spec.view.unit_of(column)

    def amount(self, column: str, value: str) -> str:
        return self.spec.view.with_unit(column, value)

    def variable(self, text: str, shape: bool = False) -> str:
        """In words. With `shape`, a curve says what kind it is, and a number gives its unit."""
        match unwrapped(parse_expression(text), "I", "factor", "offset"):
            case Name(column):
                return self._column(column, shape)
            case Call(function, (Name(column),)) if function in TRANSFORMED:
                return TRANSFORMED[function].format(self._column(column, shape))
            case Call("poly" | "ns" as function, (source, *options), names):
                inner = self.variable(str(source), shape)
                size = next(o for o, n in zip(options, names[1:], strict=True) if n != "raw")
                curve = f"a polynomial of degree {size}"
                if function == "ns":
                    curve = f"a natural cubic spline with {size} df"
                return f"{curve} in {inner}" if shape else inner
            case Operation(("^",), (Name(column), Number(power))) if power in POWERS:
                return f"{self.name(column)} {POWERS[power]}"
            case other:
                return label(str(other))

    def _column(self, column: str, with_unit: bool) -> str:
        return self.spec.view.caption(column) if with_unit else self.name(column)

    def term(self, term: Term) -> str:
        names = [self.variable(text) for text in term]
        if len(names) == 1:
            return names[0]
        if any(name.lower().startswith("the ") for name in names):
            return f"the interaction of {names[0]} with {every(names[1:])}"
        return f"the {' × '.join(names)} interaction"

    def grouping(self, factors: tuple[str, ...]) -> str:
        if factors == (EACH_ROW,):
            return "observations"
        names = list(map(self.name, factors))
        return f"levels of {names[0]}" if len(names) == 1 else f"combinations of {every(names)}"
