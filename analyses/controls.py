"""The workbench's controls as they stand for a Spec."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from analyses.group_controls import GroupControls
from analyses.overview import ColumnOverview, Overview
from analyses.selects import Select
from logitcore.model.arithmetic import is_comparison
from logitcore.model.editing import main_variables
from logitcore.model.formula import write_formula
from logitcore.model.outcome import conventional_event
from logitcore.model.spec import LinkName, Spec, Term
from logitcore.model.syntax import Name, label, parse_expression
from logitcore.model.variables import TRUTH_LEVELS, is_offset
from logitcore.wording import exact

# For each form of outcome: its name, and the labels of its columns.
OUTCOME_FORMS = {
    "binary": ("Two values (yes/no)", "Column", ""),
    "trials": ("Successes out of trials", "Successes", "Trials"),
    "failures": ("Successes and failures", "Successes", "Failures"),
    "proportion": ("A proportion with its trials", "Proportion", "Trials"),
}
COUNT_FORMS = {form: names[0] for form, names in OUTCOME_FORMS.items() if form != "binary"}
NUMBER_FORMS = {
    "{}": "number",
    "factor({})": "category",
    "log({})": "log",
    "log10({})": "log, base 10",
    "sqrt({})": "square root",
    "scale({})": "standardised",
    "poly({}, 2)": "quadratic curve",
    "poly({}, 3)": "cubic curve",
    "ns({}, 3)": "smooth curve (spline)",
    "offset({})": "offset",
    "offset(log({}))": "offset, logged",
}
METHODS = {
    "binomial": "Binomial",
    "quasi": "Quasi-binomial",
    "betabinomial": "Beta-binomial",
    "firth": "Firth's penalised",
}
POINTS = {0: "Automatic", 1: "Laplace", 9: "9 points", 25: "25 points", 100: "100 points"}
INTERVALS = {"profile": "Profile likelihood", "wald": "Wald"}
CONFIDENCES = (0.8, 0.84, 0.85, 0.89, 0.9, 0.95, 0.975, 0.99, 0.995, 0.999)
SHORT_LIST = 12  # columns that can be taken in at a glance


@dataclass(frozen=True)
class PredictorControl:
    position: int
    column: ColumnOverview
    variable: str  # empty while unticked
    form: Select | None
    reference: Select | None


@dataclass(frozen=True)
class Controls:
    overview: Overview
    spec: Spec

    @cached_property
    def formula(self) -> str:
        return write_formula(self.spec)

    @cached_property
    def outcome(self) -> list[Select]:
        outcome = self.spec.outcome
        forms = {form: names[0] for form, names in OUTCOME_FORMS.items()}
        _, response, partner = OUTCOME_FORMS[outcome.form]
        selects = [
            Select("form", "Kind", outcome.form, forms),
            self._column_select("response", response, outcome.response),
        ]
        if partner:
            selects.append(self._column_select("partner", partner, outcome.partner))
        elif values := self.outcome_values:
            event = outcome.event or conventional_event(values)
            options = {value: value for value in [*values, event] if value}
            selects.append(Select("event", "Event", event, options))
        return selects

    @cached_property
    def question(self) -> Select | None:
        """What is still to be chosen about the outcome, with its likeliest answers."""
        select = next((select for select in self.outcome if not select.value), None)
        if select is None or select.name == "event":
            return select if len(self.outcome_values) == 2 else None
        outcome = self.spec.outcome
        two_valued = {str(Name(c.name)) for c in self.overview.columns if c.distinct == 2}
        likely = [
            (value, caption)
            for value, caption in select.options.items()
            if value != outcome.response and (outcome.form != "binary" or value in two_valued)
        ]
        return replace(select, options=dict(likely[:SHORT_LIST]))

    @cached_property
    def outcome_values(self) -> list[str]:
        if not self.spec.outcome.response:
            return []
        response = parse_expression(self.spec.outcome.response)
        if isinstance(response, Name):
            return self.overview.by_name[response.column].outcomes
        return list(TRUTH_LEVELS) if is_comparison(response) else []

    def _column_select(self, name: str, caption: str, value: str) -> Select:
        if self.spec.outcome.form == "binary":
            columns = sorted(self.overview.columns, key=lambda column: column.distinct != 2)
            options = {
                str(Name(c.name)): c.name + (f" ({' / '.join(c.outcomes)})" * (c.distinct == 2))
                for c in columns
            }
        else:
            options = {str(Name(c.name)): c.name for c in self.overview.columns if c.is_number}
        if value:
            options.setdefault(value, label(value))
        return Select(name, caption, value, options)

    @cached_property
    def predictors(self) -> list[PredictorControl]:
        ticked = main_variables(self.spec)
        outcome = self.spec.outcome
        taken = outcome.columns if outcome.form == "failures" else outcome.response_columns
        return [
            self._predictor(position, column, ticked.get(column.name, ""))
            for position, column in enumerate(self.overview.columns)
            if column.name in ticked or column.name not in taken
        ]

    @cached_property
    def picker(self) -> list[PredictorControl]:
        """Of very many columns, those not in use, to be searched apart from the rest."""
        is_long = len(self.overview.columns) > SHORT_LIST
        return [p for p in self.predictors if is_long and not (p.variable or p.reference)]

    @cached_property
    def listed(self) -> list[PredictorControl]:
        return [p for p in self.predictors if not self.picker or p.variable or p.reference]

    def _predictor(self, position: int, column: ColumnOverview, variable: str) -> PredictorControl:
        form = reference = None
        name = Name(column.name)
        if variable and column.is_number:
            options = {pattern.format(name): words for pattern, words in NUMBER_FORMS.items()}
            options.setdefault(variable, label(variable))
            form = Select(f"form-{position}", "Use as", variable, options)
        as_category = f"factor({name})" in self.spec.variables or not column.is_number
        if as_category and column.name in self.spec.predictor_columns and column.levels:
            value = self.spec.references.get(column.name, column.levels[0])
            levels = {level: level for level in column.levels}
            reference = Select(f"reference-{position}", "Reference", value, levels)
        return PredictorControl(position, column, variable, form, reference)

    @cached_property
    def groups(self) -> GroupControls:
        return GroupControls(self.overview, self.spec)

    @cached_property
    def model(self) -> list[Select]:
        spec = self.spec
        levels = {
            str(level): f"{exact(100 * level)}%"
            for level in sorted({*CONFIDENCES, spec.confidence})
        }
        points = {str(n): POINTS.get(n, f"{n} points") for n in sorted({*POINTS, spec.quadrature})}
        return [
            Select("method", "Method", spec.method, METHODS),
            Select("link", "Link", spec.link, {link: link for link in get_args(LinkName)}),
            *[Select("quadrature", "Quadrature", str(spec.quadrature), points)] * bool(spec.groups),
            Select("intervals", "Intervals", spec.intervals, INTERVALS),
            Select("confidence", "Confidence", str(spec.confidence), levels),
        ]

    @cached_property
    def switches(self) -> dict[str, tuple[str, bool]]:
        """Tick boxes, by their field of the Spec."""
        spec = self.spec
        switches = {
            "intercept": ("Intercept", spec.intercept),
            "case_control": ("Case-control or used/available", spec.case_control),
        }
        if spec.pool or spec.method == "quasi":
            switches["pool"] = ("Pool rows of one trial", spec.pool)
        return switches

    @cached_property
    def recodes(self) -> dict[str, tuple[str, str, str]]:
        """The column, the level and a description, by the value that stands for it in the form."""
        found = (
            (
                column,
                level,
                f"{column}: {level} merged with {into}" if into else f"{column}: {level} left out",
            )
            for column in self.spec.predictor_columns
            for level, into in self.spec.recodes.get(column, {}).items()
        )
        return {str(position): recode for position, recode in enumerate(found)}

    @cached_property
    def terms(self) -> dict[str, Term]:
        """Every term, by the value that stands for it in the form."""
        return {str(position): term for position, term in enumerate(self.spec.terms)}

    @cached_property
    def extra_terms(self) -> dict[str, str]:
        """Interactions, and other terms that no tick box stands for."""
        ticked = {(variable,) for variable in main_variables(self.spec).values()}
        return {key: _term_label(term) for key, term in self.terms.items() if term not in ticked}

    @cached_property
    def interaction(self) -> list[Select]:
        every = {k: _term_label(term) for k, term in self.terms.items() if not is_offset(term[0])}
        singles = {key: text for key, text in every.items() if len(self.terms[key]) == 1}
        if len(singles) < 2:
            return []
        first, second, *_ = singles
        return [
            Select("first", "First term of the interaction", first, every),
            Select("second", "Second term of the interaction", second, singles),
        ]


def _term_label(term: Term) -> str:
    return " × ".join(map(label, term))
