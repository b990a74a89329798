"""How well each model predicts rows that it was not fitted to."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.table import Column as DataColumn
from logitcore.document import Block, Column, Prose, Sentence, Setting, Table
from logitcore.errors import Refusal
from logitcore.fitting.links import LOGIT
from logitcore.methods.accuracy import brier_score
from logitcore.methods.crossvalidation import (
    auc,
    aucs_within,
    calibration_line,
    held_out,
    log_odds,
    random_folds,
    seconds_a_fold,
    whole_folds,
)
from logitcore.methods.goodness import binned_risks
from logitcore.model.arithmetic import require_column
from logitcore.model.design import Design
from logitcore.model.outcome import Counts
from logitcore.sections.accuracy import calibration_figure
from logitcore.sections.columns import remark_column
from logitcore.sections.comparison import MODEL, TERMS, common_rows, model_cells
from logitcore.sections.context import Context
from logitcore.wording import counted

TITLE = "Cross-validation"
MAX_FIGURES = 4
MEASURES = [
    Column(
        key="auc",
        label="AUC, pooled",
        kind="probability",
        help="The chance that a success gets a higher prediction than a failure in any fold.",
    ),
    Column(
        key="fold_auc",
        label="AUC within folds",
        kind="probability",
        help="The same for a success and a failure in one fold, averaged over the folds.",
    ),
    Column(
        key="fitted_auc", label="AUC as fitted", kind="probability", help="With nothing held out."
    ),
    Column(
        key="brier",
        label="Brier score",
        kind="probability",
        help="Mean squared error. Lower is better.",
    ),
    Column(
        key="intercept",
        label="Calibration intercept",
        kind="statistic",
        help="0 is ideal. Above it, the predicted log odds are too low on the whole.",
    ),
    Column(
        key="slope",
        label="Calibration slope",
        kind="statistic",
        help="1 is ideal. Below it, predictions are too extreme, which is the mark of overfitting.",
    ),
]


def cross_validation(context: Context) -> Iterator[Block]:
    candidates = context.candidates
    if not candidates.fitted:
        return
    models = list(candidates.fitted.values())
    design = models[0].fit.design
    try:
        fold, note = _folds(context, design)
    except Refusal as refusal:
        yield Prose(
            id="cross_validation_withheld",
            title=TITLE,
            sentences=[Sentence(before=refusal.message)],
            settings=_settings(context),
        )
        return
    seconds = (fold.max() + 1) * sum(map(seconds_a_fold, models))
    offer = context.offer("cross_validate", TITLE, "Cross-validate", seconds)
    offer.settings, offer.notes = _settings(context), [note]
    yield offer
    if offer.done:
        yield from common_rows(candidates)
        yield from _results(context, design.counts, fold, held_out(models, fold, context.runner))


def _folds(context: Context, design: Design) -> tuple[Ints, str]:
    asked, seed = context.spec.compare, context.spec.bootstrap.seed
    if not asked.by:
        fold = random_folds(design.counts, asked.folds, seed)
        return fold, (
            f"Rows are dealt at random into {fold.max() + 1:,} folds with seed {seed}, and each "
            "fold is predicted from the others. If rows from one site are alike, hold out whole "
            "sites, or the scores will flatter the model."
        )
    require_column(asked.by, context.table.columns)
    sites = context.table.columns[asked.by].categories.codes[design.kept]
    fold, count = whole_folds(sites, asked.folds, seed), len(np.unique(sites))
    if count == 1:
        raise Refusal(
            f"{asked.by} is the same in every row used. Choose another column.", "settings"
        )
    how = (
        f"Each of the {count:,} values of {asked.by} is held out in turn"
        if count <= asked.folds
        else f"The {count:,} values of {asked.by} are dealt into {asked.folds:,} folds with seed "
        f"{seed}. Each fold is held out in turn"
    )
    blanks = " Blanks count as one value." * bool((sites < 0).any())
    return fold, f"{how}, and predicted from the others.{blanks}"


def _could_be_sites(column: DataColumn) -> bool:
    whole = column.numbers is None or not (np.nan_to_num(column.numbers) % 1).any()
    return whole and 1 < column.text.nunique() <= len(column.text) / 2


def _settings(context: Context) -> list[Setting]:
    spec, asked = context.spec, context.spec.compare
    sites = {
        name: f"whole {name}"
        for name, column in context.table.columns.items()
        if name not in spec.outcome.columns and _could_be_sites(column)
    }
    sites |= {asked.by: f"whole {asked.by}"} if asked.by else {}
    return [
        Setting(
            field="compare.by",
            label="Hold out",
            value=asked.by,
            options={"": "random rows"} | sites,
        ),
        Setting(field="compare.folds", label="Folds", value=str(asked.folds)),
        Setting(field="bootstrap.seed", label="Seed", value=str(spec.bootstrap.seed)),
    ]


def _results(context: Context, counts: Counts, fold: Ints, predicted: Floats) -> Iterator[Block]:
    """Every model is scored on the same rows, but for one that would leave few of them."""
    candidates, known = context.candidates, np.isfinite(predicted)
    able = known.mean(axis=1) > 0.5
    shared = known[able].all(axis=0)
    successes, trials = counts.successes[shared], counts.trials[shared]
    able &= 0 < successes.sum() < trials.sum()
    rows, figures = list[dict[str, Any]](), []
    for number, own, scored in zip(candidates.fitted, predicted, able, strict=True):
        row = model_cells(candidates, number) | dict.fromkeys(column.key for column in MEASURES)
        fit = candidates.fitted[number].fit
        if not scored:
            rows.append(row | {"remark": "Cannot predict most held-out rows from the others"})
            continue
        fitted = fit.link.probability(fit.predictive_eta)[fit.design.patterns.group][shared]
        row |= _scores(context, fold[shared], own[shared], fitted, successes, trials)
        rows.append(row | {"folds": int(fold.max()) + 1, "remark": ""})
        if len(fit.eta) == 1:  # its predictions vary only with what each fold lacks
            rows[-1] |= {"auc": None, "slope": None}
            continue
        eta = log_odds(own[shared])
        bins = binned_risks(eta.round(10), np.array(LOGIT.chances(eta)), successes, trials)
        figure = calibration_figure(context, bins, fit)
        figure.id, figure.x.label = f"held_out_calibration_{number}", "Predicted probability"
        figure.title = "Cross-validated calibration" + f": model {number}" * (len(predicted) > 1)
        figures.append((row["model"], rows[-1]["brier"], figure))
    within = max(row.get("scored_folds", 0) for row in rows)
    measures = MEASURES[: None if context.has_probabilities else 3]
    yield Table(
        id="cross_validation",
        title="Cross-validated accuracy",
        columns=[
            MODEL,
            TERMS,
            *(column for column in measures if within or column.key != "fold_auc"),
            *remark_column(rows),
        ],
        rows=rows,
        notes=list(_notes(context, shared, within)),
    )
    if context.has_probabilities:
        figures.sort(key=lambda entry: (entry[0] != 1, entry[1]))
        yield from (figure for _, _, figure in figures[:MAX_FIGURES])


def _scores(
    context: Context, fold: Ints, held: Floats, fitted: Floats, successes: Floats, trials: Floats
) -> dict[str, Any]:
    row = {"auc": auc(held, successes, trials), "fitted_auc": auc(fitted, successes, trials)}
    if len(within := aucs_within(fold, held, successes, trials)):
        row |= {"fold_auc": within.mean(), "scored_folds": len(within)}
    if context.has_probabilities:
        row["brier"] = brier_score((held, 1 - held), successes, trials)
        row["intercept"], row["slope"] = calibration_line(log_odds(held), successes, trials)
    return row


def _notes(context: Context, shared: Flags, within: int) -> Iterator[str]:
    yield (
        "Scores are per trial, over all the folds together. With weak predictors or few folds of "
        "unlike sites, that can put the pooled AUC below 0.5."
    )
    if within:
        yield (
            f"The AUC within folds is the mean over the {counted(within, 'fold')} with both "
            "outcomes and more than one row. It ignores how well the folds are told apart."
        )
    if lost := int((~shared).sum()):
        yield (
            f"{counted(lost, 'row')} could not be predicted by every model, as when no other fold "
            "has one of its levels, and count for none."
        )
    if any(candidate.spec.groups for candidate in context.candidates.fitted.values()):
        yield "A group that no other fold has is predicted by the mean over groups."
