"""The options of `analyse` that make up a Spec."""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any, get_args

from django.core.management import CommandError

from logitcore.data.table import Table
from logitcore.model.arithmetic import require_column
from logitcore.model.design import build_design
from logitcore.model.formula import read_formula
from logitcore.model.outcome import out_of_trials
from logitcore.model.spec import Adjustment, Intervals, LinkName, Method, Spec, default_intervals
from logitcore.sections.context import Context


def add_question_options(parser: ArgumentParser) -> None:
    pairs: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument_group("the model").add_argument
    add("--formula", required=True, action="append", help="in R's notation")
    add("--event", metavar="LEVEL", default="", help="the value of the outcome to model")
    add("--trials", metavar="COLUMN", help="the outcome is a count or proportion out of this")
    add("--reference", metavar="COLUMN=LEVEL", help="a category's reference level", **pairs)
    add("--link", choices=get_args(LinkName))
    add("--method", choices=get_args(Method))
    add("--pool", action="store_true", help="pool one-trial rows with the same predictors")
    add("--case-control", action="store_true", help="or used/available: withhold probabilities")
    add("--intervals", choices=get_args(Intervals), help="default: profile, and wald for quasi")
    add("--confidence", metavar="LEVEL", type=float, help="default: 0.95")

    add = parser.add_argument_group("the results").add_argument
    add("--hold", metavar="COLUMN=VALUE", help="where to hold a predictor", **pairs)
    add("--per", metavar="COLUMN=K", help="odds ratio for a step of K", **pairs)
    add("--flip", action="store_true", help="turn comparisons so that odds ratios are above 1")
    add("--adjustment", choices=get_args(Adjustment), help="for comparing every pair of levels")
    add("--combination", metavar="W,W,...", help="a weight for each coefficient", **pairs)
    add("--without", metavar="ROW", type=int, help="refit without this row's pattern")
    add("--threshold", metavar="P", type=float, help="of the classification table")
    add("--bootstrap", metavar="N", type=int, help="replicates of the parametric bootstrap")
    add("--envelope", action="store_true", help="simulate the half-normal envelope, however slow")
    add("--seed", metavar="N", type=int)


def spec_from(table: Table, options: dict[str, Any]) -> Spec:
    def given(*names: str) -> dict[str, Any]:
        return {name: options[name] for name in names if options[name] is not None}

    if len(options["formula"]) > 1:
        raise CommandError("Give one --formula.")
    spec = read_formula(options["formula"][0], table.columns)
    outcome = spec.outcome
    if options["trials"] and outcome.chosen:
        require_column(options["trials"], table.columns)
        outcome = out_of_trials(table, outcome, options["trials"])
    if options["event"] and outcome.form != "binary":
        raise CommandError("--event is for an outcome with two values, not for counts.")
    options = options | {"replicates": options["bootstrap"]}
    spec = spec.replace(
        **given("link", "method", "pool", "case_control", "confidence"),
        intervals=options["intervals"] or default_intervals(options["method"]),
        outcome=outcome.replace(event=options["event"]),
        references=_pairs(options, "reference"),
        bootstrap=given("replicates", "seed"),
    )
    return spec.replace(
        view={
            **given("flip", "adjustment", "without", "threshold"),
            "per": _pairs(options, "per"),
            "held": _pairs(options, "hold"),
            "combinations": _combinations(table, spec, options["combination"]),
        }
    )


def _pairs(options: dict[str, Any], option: str) -> dict[str, str]:
    if not all("=" in pair for pair in options[option]):
        raise CommandError(f"--{option} takes a column and a value, joined by =.")
    return dict(pair.split("=", 1) for pair in options[option])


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
        "--hold": (spec.view.held, context.held),
    }
    for option, (given, names) in allowed.items():
        for name in given.keys() - set(names):
            raise CommandError(f"{option} {name}={given[name]} does not apply to this model.")
    if spec.view.without and spec.view.without not in space.design.rows:
        raise CommandError(f"--without {spec.view.without} is not a row that the model uses.")
