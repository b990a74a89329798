"""Goodness of fit: one conclusion from the test that is valid here, and the other tests below."""

from collections.abc import Iterator
from typing import Any

from scipy.special import chdtrc, ndtr

from logitcore.document import Block, Column, Notice, Offer, Prose, Sentence, Setting, Table
from logitcore.fitting.fit import Fit
from logitcore.methods.bootstrap import NullDistribution, bootstrap_fit_tests, expected_seconds
from logitcore.methods.goodness import TESTS, le_cessie_z, observed_statistics, risk_groups
from logitcore.sections.context import Context
from logitcore.sections.expected import MAX_SMALL_SHARE, small_counts_note, small_share
from logitcore.sections.null_distribution import null_figure
from logitcore.sections.units import unit_note, unit_noun
from logitcore.wording import counted, p_equals

SIGNIFICANT = 0.05
MIN_RISK_GROUPS = 3
NAMES = {
    "deviance": "Deviance",
    "pearson": "Pearson",
    "le_cessie": "le Cessie–van Houwelingen–Copas–Hosmer",
    "hosmer_lemeshow": "Hosmer–Lemeshow",
}
COLUMNS = [
    Column(key="name", label="Test", kind="text"),
    Column(
        key="statistic",
        label="Statistic",
        kind="statistic",
        help="How far the observed counts lie from the fitted ones: chi-squared, or z with no df.",
    ),
    Column(key="df", label="df", kind="count", help="About the size of statistic to expect."),
    Column(key="p", label="p", kind="p", help="Below 0.05 suggests a poor fit."),
    Column(
        key="p_bootstrap",
        label="p (bootstrap)",
        kind="p",
        help="The share of simulated tables that fit at least as badly. Valid with small counts.",
    ),
]

Row = dict[str, Any]


def goodness(context: Context) -> Iterator[Block]:
    fit, options = context.fit, context.spec.bootstrap
    units = fit.design.units
    df = len(units.trials) - fit.rank
    if reason := _reason_for_no_test(context, df):
        yield Notice(id="fit_tests_withheld", text=reason)
        return
    rows: dict[str, Row] = {}
    notes, offer, null = [], None, None
    if not units.too_sparse:
        offer = _offer(context)
        if offer.done:
            null = bootstrap_fit_tests(fit, options.replicates, options.seed, context.progress)
        for i, (test, statistic) in enumerate(zip(TESTS, observed_statistics(fit), strict=True)):
            rows[test] = _row(test, statistic, df, null.p_values[i] if null else None)
        notes += [unit_note(context), small_counts_note(fit)]
    notes += _add_trial_tests(fit, rows)

    if verdict := _verdict(fit, rows):
        yield Prose(id="fit_verdict", title="Does the model fit?", sentences=[verdict])
    if units.too_sparse:
        yield Notice(id="fit_tests_withheld", text=_too_sparse(fit))
    columns = COLUMNS if null else COLUMNS[:-1]
    yield Table(
        id="fit_tests", title="Tests of fit", columns=columns, rows=list(rows.values()), notes=notes
    )
    if offer:
        yield from _bootstrap_blocks(offer, null, options.replicates)


def _row(test: str, statistic: float, df: int | None, p_bootstrap: float | None = None) -> Row:
    p = 2 * ndtr(-abs(statistic)) if df is None else chdtrc(df, statistic)
    row = {"test": test, "name": NAMES[test], "statistic": statistic, "df": df}
    return row | {"p": p, "p_bootstrap": p_bootstrap}


def _add_trial_tests(fit: Fit, rows: dict[str, Row]) -> Iterator[str]:
    """The tests that need no groups of trials. Yields what must be said about them."""
    if (z := le_cessie_z(fit)) is None:
        yield "The le Cessie test does not apply, since the model leaves its statistic no freedom."
    else:
        rows["le_cessie"] = _row("le_cessie", z, None)
    groups = risk_groups(fit)
    if len(groups.trials) < MIN_RISK_GROUPS:
        yield (
            f"There is no Hosmer–Lemeshow test: tied fitted values leave only "
            f"{counted(len(groups.trials), 'bin')}, and it needs {MIN_RISK_GROUPS}."
        )
    else:
        rows["hosmer_lemeshow"] = _row(
            "hosmer_lemeshow", groups.hosmer_lemeshow, len(groups.trials) - 2
        )


def _reason_for_no_test(context: Context, df: int) -> str:
    if not context.fit.can_simulate:
        return (
            "A quasi-binomial model has no test of fit, because its dispersion absorbs whatever "
            "misfit there is. Choose binomial to test the fit, and see Diagnostics for its shape."
        )
    if df == 0:
        return (
            f"There is no test of fit, because the model has a coefficient for every "
            f"{unit_noun(context)} and so follows the observed proportions whatever they are."
        )
    return ""


def _too_sparse(fit: Fit) -> str:
    trials = fit.design.units.trials
    return (
        "The deviance and Pearson tests are withheld, bootstrapped or not. Each row is one trial, "
        f"and pooling rows with the same predictors leaves {len(trials):,} patterns for "
        f"{trials.sum():,.0f} trials. With more than half as many patterns as trials, those "
        "statistics say next to nothing about fit."
    )


def _verdict(fit: Fit, rows: dict[str, Row]) -> Sentence | None:
    leader = rows.get("pearson") or rows.get("le_cessie")
    if leader is None:
        return None
    key = "p" if leader["p_bootstrap"] is None else "p_bootstrap"
    if (leader["test"], key) == ("pearson", "p") and small_share(fit) > MAX_SMALL_SHARE:
        stressed = "the answer needs the bootstrap"
        return Sentence(
            before="Many expected counts are small, so ", stressed=stressed, after=" below."
        )
    bootstrap = "bootstrapped " if key == "p_bootstrap" else ""
    evidence = f" ({bootstrap}{leader['name']} test, {p_equals(leader[key])})."
    if leader[key] < SIGNIFICANT:
        return Sentence(
            before="The model ",
            stressed="fits poorly",
            after=f"{evidence} Look for a missing predictor, an interaction or a curved effect. "
            "Until then its intervals may be too narrow.",
        )
    if "deviance" in rows and rows["deviance"][key] < SIGNIFICANT:
        evidence += " The deviance test disagrees, so look at the residuals under Diagnostics."
    return Sentence(before="There is ", stressed="no clear sign of a poor fit", after=evidence)


def _offer(context: Context) -> Offer:
    options = context.spec.bootstrap
    seconds = expected_seconds(context.fit, options.replicates)
    offer = context.offer("bootstrap", "Parametric bootstrap", "Run the bootstrap", seconds)
    offer.notes = [
        f"Simulates {options.replicates:,} tables from the fitted model with seed {options.seed}, "
        "and refits each. p = (1 + replicates at least as large as observed) / (1 + replicates)."
    ]
    offer.settings = [
        Setting(field="bootstrap.replicates", label="Replicates", value=str(options.replicates)),
        Setting(field="bootstrap.seed", label="Seed", value=str(options.seed)),
    ]
    return offer


def _bootstrap_blocks(offer: Offer, null: NullDistribution | None, asked: int) -> Iterator[Block]:
    if null and (lost := asked - len(null.replicates)):
        offer.notes.append(f"{counted(lost, 'refit')} did not converge and had to be left out.")
    yield offer
    if null:
        for i, test in enumerate(TESTS):
            yield null_figure(
                test, NAMES[test], null.replicates[:, i], null.observed[i], null.p_values[i]
            )
