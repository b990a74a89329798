"""Goodness of fit: the deviance and Pearson tests, and their parametric bootstrap."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import chdtrc

from logitcore.arrays import Floats
from logitcore.document import (
    Axis,
    Block,
    Column,
    Figure,
    Mark,
    Notice,
    Offer,
    Prose,
    Sentence,
    Setting,
    Table,
)
from logitcore.methods.bootstrap import NullDistribution, bootstrap_fit_tests, expected_seconds
from logitcore.methods.goodness import TESTS, Units, fit_statistics, fit_units
from logitcore.sections.context import AUTOMATIC_SECONDS, Context
from logitcore.wording import counted, decimal, p_equals, percent

SIGNIFICANT = 0.05
SMALL_EXPECTED = 5
MAX_SMALL_SHARE = 0.2
NAMES = {"deviance": "Deviance", "pearson": "Pearson"}
COLUMNS = [
    Column(key="name", label="Test", kind="text"),
    Column(
        key="statistic",
        label="Statistic",
        kind="statistic",
        help="How far the observed counts lie from the fitted ones.",
    ),
    Column(key="df", label="df", kind="count", help="About the size of statistic to expect."),
    Column(key="p", label="p (chi-squared)", kind="p", help="Below 0.05 suggests a poor fit."),
    Column(
        key="p_bootstrap",
        label="p (bootstrap)",
        kind="p",
        help="The share of simulated tables that fit at least as badly. Valid with small counts.",
    ),
]


def goodness(context: Context) -> Iterator[Block]:
    fit, options = context.fit, context.spec.bootstrap
    units = fit_units(fit)
    if reason := _reason_to_withhold(units):
        yield Notice(id="fit_tests_withheld", text=reason)
        return
    seconds = expected_seconds(fit, units, options.replicates)
    null = None
    if context.should_run("bootstrap", seconds):
        null = bootstrap_fit_tests(fit, units, options.replicates, options.seed, context.progress)
    statistics = fit_statistics(fit, units.successes, units.trials, units.eta)
    rows = [
        {
            "test": test,
            "name": NAMES[test],
            "statistic": statistics[i],
            "df": units.df,
            "p": chdtrc(units.df, statistics[i]),
            "p_bootstrap": null.p_values[i] if null else None,
        }
        for i, test in enumerate(TESTS)
    ]
    expected = units.trials * np.array(fit.link.chances(units.eta))
    small_share = float((expected < SMALL_EXPECTED).mean())
    yield Prose(
        id="fit_verdict", title="Does the model fit?", sentences=[_verdict(rows, small_share)]
    )
    yield Table(
        id="fit_tests",
        title="Tests of fit",
        columns=COLUMNS if null else COLUMNS[:-1],
        rows=rows,
        notes=[_unit_note(units), _small_counts_note(small_share)],
    )
    yield _offer(context, seconds, null)
    if null:
        yield from (_null_figure(null, i) for i in range(len(TESTS)))


def _reason_to_withhold(units: Units) -> str:
    if units.too_sparse:
        return (
            "The deviance and Pearson tests are withheld, bootstrapped or not. Each row is one "
            f"trial, and pooling rows with the same predictors leaves {len(units.trials):,} "
            f"patterns for {units.trials.sum():,.0f} trials. With more than half as many patterns "
            "as trials, these statistics say next to nothing about fit."
        )
    if units.df == 0:
        kind = "covariate pattern" if units.pooled else "row"
        return (
            f"There is no test of fit, because the model has a coefficient for every {kind} "
            "and so reproduces the observed proportions whatever they are."
        )
    return ""


def _verdict(rows: list[dict[str, Any]], small_share: float) -> Sentence:
    bootstrapped = rows[0]["p_bootstrap"] is not None
    if not bootstrapped and small_share > MAX_SMALL_SHARE:
        return Sentence(
            before="Many expected counts are small, so ",
            stressed="the answer needs the bootstrap",
            after=" below.",
        )
    key, method = ("p_bootstrap", "bootstrap") if bootstrapped else ("p", "chi-squared")
    evidence = f"{method} tests: " + ", ".join(f"{r['name']} {p_equals(r[key])}" for r in rows)
    failed = sum(row[key] < SIGNIFICANT for row in rows)
    if not failed:
        return Sentence(
            before="There is ", stressed="no sign of a poor fit", after=f" ({evidence})."
        )
    return Sentence(
        before="The model " if failed == len(rows) else "One test suggests that the model ",
        stressed="fits poorly",
        after=f" ({evidence}). The counts vary more than it allows, so its intervals may be too "
        "narrow. Look for a missing predictor, an interaction or a curved effect.",
    )


def _unit_note(units: Units) -> str:
    if units.pooled:
        return (
            f"The {units.trials.sum():,.0f} one-trial rows are pooled into "
            f"{counted(len(units.trials), 'covariate pattern')} (rows with the same predictors)."
        )
    return f"The units are the {counted(len(units.trials), 'row')} as supplied."


def _small_counts_note(share: float) -> str:
    trust = "untrustworthy" if share > MAX_SMALL_SHARE else "reliable"
    return (
        f"{percent(share)} of the expected counts are under {SMALL_EXPECTED}, "
        f"so the chi-squared p-values are {trust} (the usual limit is {MAX_SMALL_SHARE:.0%})."
    )


def _offer(context: Context, seconds: float, null: NullDistribution | None) -> Offer:
    options = context.spec.bootstrap
    notes = [
        f"Simulates {options.replicates:,} tables from the fitted model with seed {options.seed}, "
        "and refits each. p = (1 + replicates at least as large as observed) / (1 + replicates)."
    ]
    if null and (lost := options.replicates - len(null.replicates)):
        notes.append(f"{counted(lost, 'refit')} did not converge and had to be left out.")
    return Offer(
        id="bootstrap",
        title="Parametric bootstrap",
        action="Run the bootstrap",
        seconds=seconds,
        automatic=seconds < AUTOMATIC_SECONDS,
        done=null is not None,
        notes=notes,
        settings=[
            Setting(
                field="bootstrap.replicates", label="Replicates", value=str(options.replicates)
            ),
            Setting(field="bootstrap.seed", label="Seed", value=str(options.seed)),
        ],
    )


def _null_figure(null: NullDistribution, index: int) -> Figure:
    name, observed = NAMES[TESTS[index]], null.observed[index]
    centres, heights, beyond = _histogram(null.replicates[:, index], observed)
    notes = [
        f"What the statistic looks like when the model is true; {p_equals(null.p_values[index])}."
    ]
    if beyond:
        notes.append(f"{counted(beyond, 'replicate')} beyond the right edge, counted in p.")
    return Figure(
        id=f"null_{TESTS[index]}",
        title=f"{name} statistic: bootstrap distribution",
        alt=f"A histogram of {len(null.replicates):,} simulated {name} statistics, "
        f"with the observed {decimal(observed, 2)} marked.",
        x=Axis(label=f"{name} statistic"),
        y=Axis(label="Replicates"),
        marks=[
            Mark(kind="bars", name="Replicates", x=centres, y=heights),
            Mark(
                kind="rule",
                name="Observed",
                series=f"Observed {decimal(observed, 2)}",
                x=[observed],
            ),
        ],
        notes=notes,
    )


def _histogram(values: Floats, observed: float) -> tuple[Floats, Floats, int]:
    """Pearson's statistic can have a tail so long that it would squeeze the rest into one bar."""
    lower, upper = np.quantile(values, [0.25, 0.75]) if len(values) else (0, 0)
    shown = values[values <= max(upper + 6 * (upper - lower), observed)]
    heights, edges = np.histogram(shown, bins=min(int(np.sqrt(len(shown))) + 1, 50))
    return (edges[1:] + edges[:-1]) / 2, heights * 1.0, len(values) - len(shown)
