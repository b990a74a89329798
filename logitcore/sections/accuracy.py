"""How well the model tells successes from failures, and whether its probabilities are honest."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincinv

from logitcore.document import Axis, Block, Column, Figure, Mark, Setting, Table
from logitcore.fitting.fit import Fit
from logitcore.methods.accuracy import Roc, roc, scores
from logitcore.methods.goodness import RiskGroups, risk_groups
from logitcore.sections.columns import limit_columns, rows_of
from logitcore.sections.context import Context
from logitcore.wording import decimal, exact

MAX_CURVE_POINTS = 500
DIAGONAL = Mark(kind="line", name="Diagonal", x=[0, 1], y=[0, 1], guide=True)
SCORES = {
    "brier": ("Brier score", "The mean squared error of the probabilities. Lower is better."),
    "tjur": ("Tjur R²", "The mean fitted value of the successes, less that of the failures."),
    "mcfadden": ("McFadden R²", "The share of the null log-likelihood explained. 0.2 is strong."),
    "nagelkerke": ("Nagelkerke R²", "The likelihood ratio per trial, scaled to run from 0 to 1."),
}
RATES = {
    "sensitivity": ("Sensitivity", "The share of successes that are called successes."),
    "specificity": ("Specificity", "The share of failures that are called failures."),
    "accuracy": ("Accuracy", "The share of all trials that are called correctly."),
    "positive_value": ("Positive predictive value", "The share of predicted successes that are."),
    "negative_value": ("Negative predictive value", "The share of predicted failures that are."),
}


def _columns(measures: dict[str, tuple[str, str]], row: dict[str, float]) -> list[Column]:
    shown = ((key, *measures[key]) for key in measures if key in row)
    return [
        Column(key=key, label=label, kind="probability", help=text) for key, label, text in shown
    ]


def discrimination(context: Context) -> Iterator[Block]:
    fit, curve = context.fit, roc(context.fit)
    area, low, high = curve.area(context.spec.confidence)
    row = {"auc": area, "low": low, "high": high} | scores(fit)
    notes = [
        "The AUC is the chance that a success gets a higher fitted value than a failure: 0.5 is a "
        "coin toss. All are computed per trial, on the data that were fitted, which flatters them."
    ]
    if not context.has_probabilities:
        row["brier"] = np.nan
    if fit.design.groups:
        notes.append("Fitted values include each group's effects, but no observation-level one.")
    if not fit.independent_trials:
        row["low"] = row["high"] = np.nan
        notes.append("DeLong's limits assume independent trials, so this model has none.")
    else:
        notes.append("Limits are DeLong's.")
    if np.isnan(row["mcfadden"]):
        notes.append(
            "R² from likelihoods needs a plain binomial fit."
            + " Marginal and conditional R² stand in." * bool(fit.design.groups)
        )
    known = {key: value for key, value in row.items() if not np.isnan(value)}
    limits = limit_columns(context, "probability") if "low" in known else []
    yield Table(
        id="discrimination",
        title="How well it discriminates",
        columns=[
            Column(key="auc", label="AUC", kind="probability"),
            *limits,
            *_columns(SCORES, known),
        ],
        rows=[row],
        record=True,
        notes=notes,
    )
    yield _roc_figure(context, curve, area)
    if context.has_probabilities:
        yield calibration_figure(context, risk_groups(fit), fit)
    yield from _classification(context, curve)


def _roc_figure(context: Context, curve: Roc, area: float) -> Figure:
    false, true = curve.curve
    shown = np.unique(np.linspace(0, len(true) - 1, MAX_CURVE_POINTS).astype(np.intp))
    if len(true) <= MAX_CURVE_POINTS:
        shown = np.arange(len(true))
    threshold = context.spec.view.threshold
    counts = curve.classified(threshold)
    hit, false_alarm = counts[:, 0] / counts.sum(axis=1)
    thinned = [f"Drawn through {len(shown)} of its {len(true):,} points."] * (
        len(shown) < len(true)
    )
    return Figure(
        id="roc",
        title="ROC curve",
        alt=f"The ROC curve, with an area of {decimal(area, 3)} under it.",
        x=Axis(label="1 − specificity", scale="probability"),
        y=Axis(label="Sensitivity", scale="probability"),
        marks=[
            DIAGONAL,
            Mark(kind="line", name="ROC", x=false[shown], y=true[shown]),
            Mark(
                kind="points",
                name=f"Threshold {exact(threshold)}",
                x=[false_alarm],
                y=[hit],
                colour=1,
            ),
        ],
        notes=[
            "The nearer the top left corner, the better. The point is the threshold below.",
            *thinned,
        ],
        compact=True,
    )


def calibration_figure(context: Context, groups: RiskGroups, fit: Fit) -> Figure:
    tail = (1 - context.spec.confidence) / 2
    # Overdispersed trials carry the information of fewer independent ones.
    scale = max(float(np.mean(fit.unit_scale)), 1)
    successes, failures = groups.successes / scale, (groups.trials - groups.successes) / scale
    low = np.where(successes > 0, betaincinv(np.maximum(successes, 1e-9), failures + 1, tail), 0)
    high = np.where(
        failures > 0, betaincinv(successes + 1, np.maximum(failures, 1e-9), 1 - tail), 1
    )
    fitted = groups.expected[0] / groups.trials
    widened = " widened for the dispersion" if scale > 1 else ""
    top = min(1.05 * max(high.max(), fitted.max()), 1)
    return Figure(
        id="calibration",
        title="Calibration",
        alt="The observed proportion against the mean fitted probability, in bins.",
        x=Axis(label="Fitted probability", scale="probability"),
        y=Axis(label="Observed proportion", scale="probability"),
        marks=[
            DIAGONAL.model_copy(update={"x": [0, top], "y": [0, top]}),
            Mark(
                kind="interval",
                name="Bin",
                x=fitted,
                y=groups.successes / groups.trials,
                low=low,
                high=high,
            ),
        ],
        notes=[
            "Honest probabilities lie along the diagonal. Bins are Hosmer and Lemeshow's, with "
            f"{context.confidence} Clopper–Pearson intervals{widened}."
        ],
        compact=True,
    )


def _classification(context: Context, curve: Roc) -> Iterator[Block]:
    threshold = context.spec.view.threshold
    counts = curve.classified(threshold)
    right = np.diag(counts)
    rates = dict(zip(("sensitivity", "specificity"), right / counts.sum(axis=1), strict=True))
    notes = ["A trial is called a success when its fitted value is at least the threshold."]
    if context.has_probabilities:
        rates["accuracy"] = right.sum() / counts.sum()
        called = counts.sum(axis=0)
        rates["positive_value"], rates["negative_value"] = right / np.where(called, called, np.nan)
    else:
        notes.append("Here the threshold applies only to this sample's mix of cases and controls.")
    yield Table(
        id="classification",
        title=f"Classification at {exact(threshold)}",
        columns=[
            Column(key="observed", label="Observed", kind="text"),
            Column(key="success", label="Called a success", kind="count"),
            Column(key="failure", label="Called a failure", kind="count"),
        ],
        rows=rows_of(observed=["Success", "Failure"], success=counts[:, 0], failure=counts[:, 1]),
        notes=notes,
        settings=[
            Setting(field="view.threshold", label="Threshold", value=exact(threshold), slider=True)
        ],
    )
    yield Table(
        id="classification_rates",
        title="Rates at that threshold",
        columns=_columns(RATES, rates),
        rows=[rates],
        record=True,
        notes=["Raising the threshold trades sensitivity for specificity."],
    )
