"""The options of `analyse` for comparing models and for predicting."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from django.core.management import CommandError

from logitcore.data.table import Table
from logitcore.model.arithmetic import require_column
from logitcore.model.rivals import read_rival
from logitcore.model.spec import Compare, Criterion, Size, Spec
from logitcore.sections.context import Context
from logitcore.wording import quoted_list


def add_comparing_options(parser: ArgumentParser) -> None:
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add = parser.add_argument_group("comparing, as with several --formula").add_argument
    add("--criterion", choices=get_args(Criterion), help="default: aicc, or qaicc for quasi")
    add("--size", choices=get_args(Size), help="the n of AICc and BIC; default: rows")
    add("--all-subsets", action="store_true", help="rank and average the first formula's subsets")
    add("--always", metavar="TERM", help="hold a term in every subset", **repeated)
    add("--cross-validate", action="store_true", help="score every formula on held-out rows")
    add("--folds", metavar="N", type=int, help="cross-validate with N folds; default: 10")
    add("--hold-out", metavar="COLUMN", help="cross-validate with whole sites held out")

    add = parser.add_argument_group("predicting").add_argument
    add("--at", metavar="COLUMN=VALUE", help="a value for the calculator", **repeated)
    add("--level", metavar="P", type=float, help="another probability for effective doses")
    add("--along", metavar="COLUMN", help="the predictor of the curves and effective doses")
    add("--predict", metavar="FILE", type=Path, help="predict the rows of this file")
    add("--predict-out", metavar="PATH", type=Path, help="write that file back with them, as CSV")


def compare_from(table: Table, spec: Spec, options: dict[str, Any]) -> Compare:
    if options["hold_out"]:
        require_column(options["hold_out"], table.columns)
    chosen = {name: options[name] for name in ("criterion", "size", "folds")}
    return Compare().replace(
        **{name: value for name, value in chosen.items() if value is not None},
        rivals=[read_rival(text, table.columns, spec) for text in options["formula"][1:]],
        always=dict.fromkeys(options["always"], "in"),
        by=options["hold_out"] or "",
    )


def check_comparing_options(context: Context) -> None:
    spec, space = context.spec, context.space
    recipe = space.design.recipe
    labels = [recipe.term_label(term) for term in recipe.terms]
    for label in spec.compare.always.keys() - set(labels):
        raise CommandError(f"--always {label} is none of {quoted_list(labels, 'or')}.")
    if spec.view.axis not in ("", *(number.name for number in space.numbers)):
        raise CommandError(f"--along {spec.view.axis} is not a numeric predictor of this model.")
    levels = {groups.key: groups.levels for groups in space.design.groups}
    for name, text in spec.view.at.items():
        if space.read(name, text) is None and text not in levels.get(name, ()):
            raise CommandError(
                f"--at {name.removeprefix('| ')}={text} does not apply to this model."
            )
