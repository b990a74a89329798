"""From the prepared table to the rows, outcome and variables of the model."""

from collections.abc import Iterator, Sequence

import numpy as np

from analyses.rscript.frame import ROW, Frame, alike
from analyses.rscript.text import call, comment, numeral, string, vector
from logitcore.model.arithmetic import evaluate, is_comparison
from logitcore.model.design import Design
from logitcore.model.recodes import LEFT_OUT, merged_name
from logitcore.model.rewriting import written
from logitcore.model.shapes import shape_options
from logitcore.model.spec import Spec
from logitcore.model.syntax import Call, Expression, Name, Operation, parse_expression, unwrapped
from logitcore.model.variables import Variable

COMPARISON_WORDS = {">=": "from", "<=": "up to", "==": "is", "!=": "not", ">": "over", "<": "under"}


class Variables:
    """`lines` makes them in `d`. The other attributes say how a formula then refers to them."""

    def __init__(self, frame: Frame, design: Design, spec: Spec, lost: Sequence[int] = ()) -> None:
        """`lost` are spreadsheet rows to leave out, because a rival model cannot use them."""
        self.frame, self.design, self.spec = frame, design, spec
        self.variables = list(design.recipe.variables.values())
        self.terms: dict[str, str] = {}  # by variable
        self.categories: dict[str, str] = {}  # the factor's column, by variable
        self.groups = {ROW: ROW}  # the factor's column, by grouping column
        self.successes = self.failures = ""
        self.pooled = design.pool and design.one_trial_rows
        self.numbers = [
            column
            for column in spec.columns
            if frame.table.columns[column].numbers is not None
            and (
                column in spec.outcome.columns
                or any(column in v.columns for v in self.variables if not _is_plain_category(v))
            )
        ]
        self.lines = [
            *self._shapes(),
            *self._rows(lost),
            *self._factors(),
            *self._numbers(),
            *self._outcome(),
            *self._pooling(),
            *self._check(),
        ]

    @property
    def response(self) -> str:
        return f"cbind({self.successes}, {self.failures})" if self.failures else self.successes

    def _written(self, expression: Expression) -> str:
        return written(expression, self.frame.names)

    def _shapes(self) -> Iterator[str]:
        if self.design.kept.all() and not self.pooled:
            return
        for variable in (v for v in self.variables if v.shape):
            shape = parse_expression(variable.text)
            assert isinstance(shape, Call)
            size, raw = shape_options(shape)
            if raw:
                continue
            name = self.frame.new_name(f"{shape.function} {variable.columns[0]}")
            numbers = {c: self.frame.as_numbers(c, self.frame.cells(c)) for c in variable.columns}
            values = f"Filter(is.finite, {written(variable.source, numbers)})"
            yield comment(f"{variable.label} is learnt from every row that has a value.")
            if shape.function == "scale":
                yield f"{name}.all <- {values}"
                yield f"{name} <- function(x) (x - mean({name}.all)) / sd({name}.all)\n"
            else:
                yield f"{name}.basis <- {shape.function}({values}, {size})"
                yield f"{name} <- function(x) unclass(predict({name}.basis, x))\n"
            self.terms[variable.text] = f"{name}({self._written(variable.source)})"

    def _rows(self, lost: Sequence[int]) -> Iterator[str]:
        frame, spec = self.frame, self.spec
        if lost:
            yield "# Leave out the rows that some of the models cannot use."
            yield f"d <- d[!d${ROW} %in% {vector(map(str, lost))}, ]\n"
        if gappy := [c for c in spec.columns if frame.table.columns[c].missing.any()]:
            yield "# Leave out the rows with a missing value."
            yield f"d <- d[complete.cases(d[{vector(string(frame.names[c]) for c in gappy)}]), ]\n"
        for column in spec.predictor_columns:
            recodes, present = spec.recodes.get(column, {}), frame.table.columns[column].text
            left_out = [k for k, to in recodes.items() if to == LEFT_OUT and (present == k).any()]
            if left_out:
                yield comment(f"Leave out some levels of {column}.")
                yield f"d <- d[!{frame.is_among(column, left_out)}, ]\n"

    def _factors(self) -> Iterator[str]:
        frame, recodes = self.frame, self.spec.recodes
        categories = [v for v in self.variables if _is_plain_category(v)]
        if categories:
            yield "# Categories. The first level of each is its reference."
        made: dict[str, str] = {}
        for variable in categories:
            [column] = variable.columns
            if column not in made:
                shared = column in self.spec.group_columns and column in recodes
                made[column] = self._factor_name(column, "category", shared)
                yield f"d${made[column]} <- {self._factor(column, variable.levels)}"
            self.categories[variable.text] = made[column]
            self.terms[variable.text] = written(parse_expression(variable.text), made)
        yield from [""] * bool(categories)
        for column in self.spec.group_columns:
            self.groups[column] = self._factor_name(column, "group", shared=False)
            if made.get(column) != self.groups[column]:
                yield f"d${self.groups[column]} <- factor({frame.cells(column)})"
        yield from [""] * bool(self.spec.group_columns)

    def _factor_name(self, column: str, role: str, shared: bool) -> str:
        if shared or column in self.numbers:
            return self.frame.new_name(f"{column} {role}")
        return self.frame.names[column]

    def _factor(self, column: str, levels: tuple[str, ...]) -> str:
        found, recodes = self.frame.table.columns[column].categories, self.spec.recodes
        used = (found.levels[code] for code in np.unique(found.codes[self.design.kept]))
        labels = {level: merged_name(recodes.get(column, {}), level) for level in used}
        order = sorted(labels, key=lambda level: levels.index(labels[level]))
        return self.frame.as_factor(column, order, [labels[level] for level in order])

    def _numbers(self) -> Iterator[str]:
        frame = self.frame
        for column in (c for c in self.numbers if c not in frame.numeric):
            yield f"{frame.cells(column)} <- {frame.as_numbers(column, frame.cells(column))}"
        for variable in (v for v in self.variables if v.text not in self.terms):
            self.terms[variable.text] = self._written(parse_expression(variable.text))
            others = (c for v in self.variables if v is not variable for c in v.columns)
            if variable.levels and not set(variable.columns) & set(others):
                comparison = wanted = self._written(unwrapped(variable.source, "I"))
                for sign, word in COMPARISON_WORDS.items():
                    wanted = wanted.replace(sign, word)
                name = frame.new_name(wanted)
                self.terms[variable.text] = self.categories[variable.text] = name
                yield f"d${name} <- with(d, factor({comparison}))\n"

    def _outcome(self) -> Iterator[str]:
        outcome = self.spec.outcome
        yield comment(f"The outcome is the chance {self.design.counts.event}.")
        if outcome.form == "binary":
            yield from self._binary(parse_expression(outcome.response))
            return
        first, second = map(parse_expression, (outcome.response, outcome.partner))
        self.successes, partner = self._operand(first), self._operand(second)
        if outcome.form == "proportion":
            share, self.successes = self.successes, self.frame.new_name("successes")
            yield f"d${self.successes} <- with(d, round({share} * {partner}))"
        self.failures = partner if outcome.form == "failures" else f"{partner} - {self.successes}"
        if "there are no trials" in self.design.left_out:
            trials = f"{self.successes} + {partner}" if outcome.form == "failures" else partner
            yield f"d <- subset(d, {trials} > 0)  # a row with no trials says nothing"

    def _operand(self, expression: Expression) -> str:
        text = self._written(expression)
        return f"({text})" if isinstance(expression, Operation) else text

    def _binary(self, response: Expression) -> Iterator[str]:
        design, text = self.design, self._operand(response)
        columns = {c: design.table.columns[c] for c in self.spec.outcome.columns}
        kept, won = np.flatnonzero(design.kept), design.counts.successes > 0
        rows = [kept[won][0], kept[~won][0]]
        numbers = {c: own.numbers[rows] for c, own in columns.items() if own.numbers is not None}
        if not numbers:
            [column] = columns.values()
            test = f"{text} == {string(column.text.iloc[rows[0]])}"
        else:
            event, other = evaluate(response, numbers)
            if is_comparison(response):
                test = self._written(unwrapped(response, "I")) if event else f"!{text}"
            elif not isinstance(response, Name):
                test = f"{text} == {'max' if event > other else 'min'}({text})"
            elif (event, other) == (1, 0):
                self.successes = text
                return
            else:
                test = f"{text} == {numeral(event)}"
        self.successes = self.frame.new_name("event")
        yield f"d${self.successes} <- with(d, as.integer({test}))"

    def _pooling(self) -> Iterator[str]:
        if not self.pooled:
            return
        sources = (self.categories.get(v.text) or self._written(v.source) for v in self.variables)
        event = f"with(d, {self.successes})"
        self.successes, self.failures = map(self.frame.new_name, ("successes", "failures"))
        yield "\n# Pool the rows that have the same predictors."
        yield f"pattern <- with(d, {alike(dict.fromkeys(sources))})"
        yield f"d${self.successes} <- ave({event}, pattern, FUN = sum)"
        yield f"d${self.failures} <- ave(1 - {event}, pattern, FUN = sum)"
        yield "d <- d[!duplicated(pattern), ]"

    def _check(self) -> Iterator[str]:
        units = self.design.observations
        checks = [
            f"nrow(d) == {len(units.trials)}",
            f"round(with(d, sum({self.successes}))) == {units.successes.sum():.0f}",
        ]
        if factors := list(dict.fromkeys(self.categories.values())):
            checks.append(f"!anyNA(d[{vector(map(string, factors), 2)}])")
        yield "\n# Stop here unless these are the data that Logitweb fitted."
        yield call("stopifnot", checks)


def _is_plain_category(variable: Variable) -> bool:
    return bool(variable.levels) and isinstance(variable.source, Name)
