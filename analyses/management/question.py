"""The options of `analyse` that make up a Spec."""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any, get_args

from django.core.management import CommandError

from analyses.management.comparing import add_comparing_options, compare_from
from logitcore.data.table import Table
from logitcore.fitting.marginal.fit import MarginalFit
from logitcore.model.arithmetic import require_column
from logitcore.model.design import build_design
from logitcore.model.formula import read_formula
from logitcore.model.outcome import out_of_trials
from logitcore.model.recodes import LEFT_OUT
from logitcore.model.spec import Adjustment, Intervals, LinkName, Method, Spec
from logitcore.sections.bootstrap_test import hypotheses
from logitcore.sections.context import Context
from logitcore.wording import quoted_list


def add_question_options(parser: ArgumentParser) -> None:
    pairs: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument_group("the model").add_argument
    add("--formula", required=True, action="append", help="in R's notation; repeat it to compare")
    add("--event", metavar="LEVEL", default="", help="the value of the outcome to model")
    add("--trials", metavar="COLUMN", help="the outcome is a count or proportion out of this")
    add("--reference", metavar="COLUMN=LEVEL", help="a category's reference level", **pairs)
    add("--link", choices=get_args(LinkName))
    add("--method", choices=get_args(Method))
    add(
        "--quadrature",
        metavar="N",
        type=int,
        help="points for a single random intercept; 1 is Laplace",
    )
    add("--merge", metavar="COLUMN=A,B", help="join level A to level B", **pairs)
    add("--drop", metavar="COLUMN=LEVEL", help="leave out a level's rows", **pairs)
    add("--pool", action="store_true", help="pool one-trial rows with the same predictors")
    add("--case-control", action="store_true", help="or used/available: withhold probabilities")
    add(
        "--intervals",
        choices=get_args(Intervals),
        help="default: profile for plain binomial and Firth",
    )
    add("--confidence", metavar="LEVEL", type=float, help="default: 0.95")

    add = parser.add_argument_group("the results").add_argument
    add("--hold", metavar="COLUMN=VALUE", help="where to hold a predictor", **pairs)
    add("--per", metavar="COLUMN=K", help="odds ratio for a step of K", **pairs)
    add("--flip", action="store_true", help="turn comparisons so that odds ratios are above 1")
    add("--adjustment", choices=get_args(Adjustment), help="for comparing every pair of levels")
    add("--combination", metavar="W,W,...", help="a weight for each coefficient", **pairs)
    add("--without", metavar="ROW,...", help="refit without these rows' patterns")
    add("--threshold", metavar="P", type=float, help="of the classification table")
    add("--bootstrap", metavar="N", type=int, help="replicates of the parametric bootstrap")
    add("--envelope", action="store_true", help="simulate the half-normal envelope, however slow")
    add("--averaged", action="store_true", help="probabilities averaged over groups")
    add("--own-curves", metavar="GROUPING", help="draw each group's own curve")
    add("--test", metavar="TERM", help="bootstrap a term, or a variance such as '1 | site'")
    add("--seed", metavar="N", type=int)
    add("--coordinates", metavar="X,Y", help="columns for the check of spatial autocorrelation")
    add("--time", metavar="COLUMN", help="the column for the check of temporal autocorrelation")
    add_comparing_options(parser)


def spec_from(table: Table, options: dict[str, Any]) -> Spec:
    def given(*names: str) -> dict[str, Any]:
        return {name: options[name] for name in names if options[name] is not None}

    spec = read_formula(options["formula"][0], table.columns)
    outcome = spec.outcome
    if options["trials"] and outcome.chosen:
        require_column(options["trials"], table.columns)
        outcome = out_of_trials(table, outcome, options["trials"])
    if options["event"] and outcome.form != "binary":
        raise CommandError("--event is for an outcome with two values, not for counts.")
    options = options | {"replicates": options["bootstrap"], "tested": options["test"]}
    spec = spec.replace(
        **given("link", "method", "quadrature", "pool", "case_control", "confidence"),
        outcome=outcome.replace(event=options["event"]),
        references=_pairs(options, "reference"),
        recodes=_recodes(table, options),
        bootstrap=given("replicates", "seed"),
        checkup=_checkup(table, options),
    )
    options |= {"axis": options["along"]}
    return spec.replace(
        compare=compare_from(table, spec, options),
        intervals=options["intervals"] or spec.default_intervals,
        view={
            **given(
                "flip", "adjustment", "without", "threshold", "averaged", "own_curves", "tested"
            ),
            **given("level", "axis"),
            "at": _calculated_at(spec, _pairs(options, "at")),
            "per": _pairs(options, "per"),
            "held": _pairs(options, "hold"),
            "combinations": _combinations(table, spec, options["combination"]),
        },
    )


def _calculated_at(spec: Spec, typed: dict[str, str]) -> dict[str, str]:
    """A column such as the year may be both a predictor and a grouping."""
    keys = {group.name: group.key for group in spec.groups}
    own = {k: v for k, v in typed.items() if k not in keys or k in spec.predictor_columns}
    return own | {keys[name]: value for name, value in typed.items() if name in keys}


def _checkup(table: Table, options: dict[str, Any]) -> dict[str, str]:
    named = {"time": options["time"]} if options["time"] else {}
    if options["coordinates"]:
        x, _, y = map(str.strip, options["coordinates"].partition(","))
        if not y or x == y:
            raise CommandError("--coordinates takes two different columns, joined by a comma.")
        named |= {"x": x, "y": y}
    for column in named.values():
        require_column(column, table.columns)
    return named


def _pairs(options: dict[str, Any], option: str) -> dict[str, str]:
    if not all("=" in pair for pair in options[option]):
        raise CommandError(f"--{option} takes a column and a value, joined by =.")
    return dict(pair.split("=", 1) for pair in options[option])


def _recodes(table: Table, options: dict[str, Any]) -> dict[str, dict[str, str]]:
    recodes: dict[str, dict[str, str]] = {}
    for option in ("merge", "drop"):
        for typed in options[option]:
            name, _, levels = typed.partition("=")
            require_column(name, table.columns)
            level, _, target = (
                levels.partition(",") if option == "merge" else (levels, "", LEFT_OUT)
            )
            known = table.columns[name].categories.levels
            if level not in known or (option == "merge" and target not in known):
                raise CommandError(f"--{option} {typed} needs levels among {quoted_list(known)}.")
            recodes.setdefault(name, {})[level] = target
    return recodes


def _combinations(table: Table, spec: Spec, typed: list[str]) -> dict[str, str]:
    names = build_design(table, spec).recipe.names if typed else []
    if len(typed) > len(ascii_uppercase) or any(w.count(",") + 1 != len(names) for w in typed):
        raise CommandError(
            f"Give up to 26 combinations, with a weight each for: {', '.join(names)}"
        )
    return {
        f"{letter}:{name}": weight
        for letter, weights in zip(ascii_uppercase, typed, strict=False)
        for name, weight in zip(names, weights.split(","), strict=True)
    }


def check_options_apply(context: Context) -> None:
    """An option that changes nothing is a slip, and ignoring it would mislabel the numbers."""
    space, spec = context.space, context.spec
    slopes = [v.label for v in space.design.recipe.variables.values() if v.unit]
    allowed: dict[str, tuple[Mapping[str, object], Iterable[str]]] = {
        "--reference": (spec.references, [category.name for category in space.categories]),
        "--per": (spec.view.per, [number.name for number in space.numbers] + slopes),
        "--merge or --drop": (spec.recodes, [category.name for category in space.categories]),
        "--hold": (spec.view.held, context.held),
    }
    for option, (given, names) in allowed.items():
        for name in given.keys() - set(names):
            raise CommandError(f"{option} for {name} does not apply to this model.")
    if spec.view.own_curves not in ("", *(group.name for group in spec.groups)):
        raise CommandError(f"--own-curves {spec.view.own_curves} is not a grouping of this model.")
    testable = (
        hypotheses(context.fit) if spec.view.tested and isinstance(context.fit, MarginalFit) else {}
    )
    if spec.view.tested not in ("", *testable):
        choices = quoted_list(testable, "or") or "a term of a mixed or beta-binomial model"
        raise CommandError(f"--test takes {choices}.")
    for row in set(spec.view.without) - set(space.design.rows.tolist()):
        raise CommandError(f"--without {row} is not a row that the model uses.")
