"""The question put to a table. Clicks and typed formulas both become a Spec."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt

from logitcore.frozen import Frozen
from logitcore.model.syntax import columns_in, parse_expression

MAX_REPLICATES = 99_999
MAX_RIVALS = 30
EACH_ROW = ".row"  # as a grouping, the observation-level effect

OutcomeForm = Literal["binary", "trials", "failures", "proportion"]
LinkName = Literal["logit", "probit", "cloglog", "cauchit"]
Method = Literal["binomial", "quasi", "firth", "betabinomial"]
Intervals = Literal["profile", "wald"]
Adjustment = Literal["none", "tukey", "holm", "bonferroni"]
Criterion = Literal["aicc", "aic", "bic", "qaicc"]
Size = Literal["rows", "trials"]
Term = tuple[str, ...]  # the variables multiplied together, each in R's notation


class Outcome(Frozen):
    form: OutcomeForm = "binary"
    response: str = ""  # in R's notation; empty until chosen
    partner: str = ""  # the trials, or the failures
    event: str = ""  # binary form only; empty where convention decides

    @property
    def chosen(self) -> bool:
        return bool(self.response and (self.partner or self.form == "binary"))

    @property
    def response_columns(self) -> tuple[str, ...]:
        return _columns([self.response])

    @property
    def columns(self) -> tuple[str, ...]:
        return _columns([self.response, self.partner])


class GroupTerm(Frozen):
    """`(terms | factors)`: what varies between the combinations of some columns."""

    factors: tuple[str, ...] = Field(min_length=1)  # column names
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    correlated: bool = True

    @property
    def name(self) -> str:
        return ":".join(self.factors)

    @property
    def key(self) -> str:
        """Tells it from a predictor of the same name."""
        return f"| {self.name}"


class Label(Frozen):
    """What figures and sentences call a column."""

    name: str = Field(default="", max_length=100)
    unit: str = Field(default="", max_length=30)


def _listed(value: Any) -> Any:
    """Rows are typed as "3, 17"."""
    return str(value).replace(",", " ").split() if isinstance(value, str | int) else value


Rows = Annotated[tuple[PositiveInt, ...], BeforeValidator(_listed), Field(max_length=100)]


class View(Frozen):
    """How results are shown. Nothing here changes the fit."""

    axis: str = ""  # the predictor along the curves' x axis
    held: dict[str, str] = {}  # a level, or a number
    forest_scale: Literal["log", "ratio"] = "log"
    per: dict[str, Annotated[float, Field(gt=0, lt=1e100)]] = {}
    flip: bool = False  # turn each comparison so that its odds ratio is above 1
    adjustment: Adjustment = "none"
    combinations: dict[str, Annotated[float, Field(gt=-1e100, lt=1e100)]] = {}  # "A:term"
    without: Rows = ()  # spreadsheet rows whose patterns are left out, to compare
    threshold: float = Field(default=0.5, ge=0, le=1)
    averaged: bool = False  # probabilities are averaged over groups, and not for a typical one
    own_curves: str = ""  # the grouping whose groups get curves of their own
    tested: str = ""  # the term or variance component of the bootstrap test
    labels: dict[str, Label] = {}  # by column
    at: dict[str, str] = {}  # the calculator's values, by predictor or by the key of a grouping
    level: float = Field(default=0.5, gt=0, lt=1)  # the probability of the effective dose

    def name_of(self, column: str) -> str:
        return self.labels.get(column, Label()).name or column

    def unit_of(self, column: str) -> str:
        return self.labels.get(column, Label()).unit

    def with_unit(self, column: str, amount: str) -> str:
        return f"{amount} {self.unit_of(column)}".rstrip()

    def caption(self, column: str) -> str:
        unit = self.unit_of(column)
        return self.name_of(column) + f" ({unit})" * bool(unit)


class Checkup(Frozen):
    """The columns that say where and when each row was observed."""

    x: str = ""
    y: str = ""
    time: str = ""


class Rival(Frozen):
    """Another model of a Spec's outcome. Its fields mean what the Spec's do."""

    terms: tuple[Term, ...] = ()
    intercept: bool = True
    groups: tuple[GroupTerm, ...] = ()
    recodes: dict[str, dict[str, str]] = {}
    link: LinkName = "logit"
    method: Method = "binomial"
    pool: bool = False


class Compare(Frozen):
    rivals: tuple[Rival, ...] = Field(default=(), max_length=MAX_RIVALS)
    criterion: Criterion = "aicc"
    size: Size = "rows"  # the n of AICc and BIC
    always: dict[str, Literal["in"]] = {}  # by its label, each term that every subset has
    folds: int = Field(default=10, ge=2, le=1000)
    by: str = ""  # the column whose values are held out whole


class Bootstrap(Frozen):
    replicates: int = Field(default=999, ge=19, le=MAX_REPLICATES)
    seed: int = Field(default=1, ge=0, lt=2**31)


class Spec(Frozen):
    version: Literal[1] = 1
    outcome: Outcome = Outcome()
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    groups: tuple[GroupTerm, ...] = ()
    references: dict[str, str] = {}  # by column
    recodes: dict[str, dict[str, str]] = {}  # by column and level: the level to join, or "" to drop
    link: LinkName = "logit"
    method: Method = "binomial"
    quadrature: int = Field(default=0, ge=0, le=255)  # points; 0 for as many as are needed
    pool: bool = False  # treat one-trial rows with the same predictors as one group
    case_control: bool = False
    intervals: Intervals = "profile"
    confidence: float = Field(default=0.95, ge=0.5, le=0.9999)
    bootstrap: Bootstrap = Bootstrap()
    view: View = View()
    checkup: Checkup = Checkup()
    compare: Compare = Compare()
    before: "Spec | None" = None  # the model that a remedy replaced

    @property
    def variables(self) -> tuple[str, ...]:
        terms = self.terms + tuple(term for group in self.groups for term in group.terms)
        return tuple(dict.fromkeys(variable for term in terms for variable in term))

    @property
    def group_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f for g in self.groups for f in g.factors if f != EACH_ROW))

    @property
    def default_intervals(self) -> Intervals:
        return "profile" if self.method in ("binomial", "firth") and not self.groups else "wald"

    @property
    def predictor_columns(self) -> tuple[str, ...]:
        return _columns(list(self.variables))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self.outcome.columns + self.predictor_columns + self.group_columns)
        )


def _columns(expressions: list[str]) -> tuple[str, ...]:
    found = (c for text in expressions if text for c in columns_in(parse_expression(text)))
    return tuple(dict.fromkeys(found))
