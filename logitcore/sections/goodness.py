"""Goodness of fit: one conclusion from the test that is valid here, and the other tests below."""

from collections.abc import Iterator

from scipy.special import chdtrc, ndtr

from logitcore.document import Block, Column, Notice, Offer, Prose, Sentence, Table
from logitcore.fitting.fit import Fit
from logitcore.methods.bootstrap import NullDistribution, bootstrap_fit_tests, expected_seconds
from logitcore.methods.goodness import TESTS, le_cessie_z, observed_statistics, risk_groups
from logitcore.sections.columns import Row
from logitcore.sections.context import Context
from logitcore.sections.expected import MAX_SMALL_SHARE, small_counts_note, small_share
from logitcore.sections.null_distribution import lost_note, null_figure, simulation_settings
from logitcore.sections.units import unit_note, unit_noun
from logitcore.wording import counted, listed, p_equals

SIGNIFICANT, CLEARLY_SIGNIFICANT = 0.05, 0.01
MIN_RISK_GROUPS = 3
POOR, NEEDS_BOOTSTRAP = "fits poorly", "the answer needs the bootstrap"
CONDITIONAL = "Statistics are conditional on the estimated group effects. Replicates draw new ones."
BINOMIAL_SCALE = "Statistics are on the binomial scale, and replicates are beta-binomial."
NO_OTHERS = "Chi-squared, le Cessie and Hosmer–Lemeshow p-values would assume independent trials."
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


def goodness(context: Context) -> Iterator[Block]:
    fit, options = context.fit, context.spec.bootstrap
    if reason := _reason_for_no_test(context):
        yield Notice(id="fit_tests_withheld", text=reason)
        return
    offer = None if fit.design.units.too_sparse else _offer(context)
    null = None
    if offer and offer.done:
        null = bootstrap_fit_tests(fit, options.replicates, options.seed, context.runner)
        offer.notes += lost_note(context, null)
    rows, notes = _tests(context, null)
    if verdict := _verdict(fit, rows):
        yield Prose(id="fit_verdict", title="Does the model fit?", sentences=[verdict])
    if not offer:
        yield Notice(id="fit_tests_withheld", text=_too_sparse(fit))
    if rows:
        columns = [c for c in COLUMNS if any(row[c.key] is not None for row in rows.values())]
        yield Table(
            id="fit_tests",
            title="Tests of fit",
            columns=columns,
            rows=list(rows.values()),
            notes=notes,
        )
    if offer:
        yield offer
    if null:
        yield from (null_figure(test, NAMES[test], null, i) for i, test in enumerate(TESTS))


def _tests(context: Context, null: NullDistribution | None) -> tuple[dict[str, Row], list[str]]:
    fit, units = context.fit, context.fit.design.units
    rows: dict[str, Row] = {}
    notes = []
    if not units.too_sparse:
        for i, (test, statistic) in enumerate(zip(TESTS, observed_statistics(fit), strict=True)):
            rows[test] = _row(test, statistic, fit.df_of(units), null.p_values[i] if null else None)
        notes.append(unit_note(context))
    if not fit.independent_trials:
        only_bootstrap = {test: row | {"df": None, "p": None} for test, row in rows.items()}
        return only_bootstrap, [
            *notes,
            CONDITIONAL if fit.design.groups else BINOMIAL_SCALE,
            NO_OTHERS,
        ]
    notes += [small_counts_note(fit)] * bool(rows)
    return rows, [*notes, *_add_trial_tests(fit, rows)]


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
    elif len(fit.eta) <= fit.rank:
        yield "There is no Hosmer–Lemeshow test: the model matches every bin whatever it observed."
    else:
        rows["hosmer_lemeshow"] = _row(
            "hosmer_lemeshow", groups.hosmer_lemeshow, len(groups.trials) - 2
        )


def _reason_for_no_test(context: Context) -> str:
    if not context.fit.can_simulate:
        return (
            "A quasi-binomial model has no test of fit, because its dispersion absorbs whatever "
            "misfit there is. Choose binomial to test the fit, and see the residuals for its shape."
        )
    if context.fit.df_of(context.fit.design.units) <= 0:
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
        + " No other test of fit applies with groups: see the residuals."
        * bool(fit.design.groups)
    )


def _verdict(fit: Fit, rows: dict[str, Row]) -> Sentence | None:
    leader = rows.get("pearson") or rows.get("le_cessie")
    # Pearson's test has little power against a wrong shape, which is what le Cessie's looks for.
    if leader and rows.get("le_cessie", {"p": 1})["p"] < CLEARLY_SIGNIFICANT:
        leader = leader if (leader["p_bootstrap"] or 1) < SIGNIFICANT else rows["le_cessie"]
    if leader is None:
        return None
    key = "p" if leader["p_bootstrap"] is None else "p_bootstrap"
    if leader[key] is None:
        return Sentence(before="For this model ", stressed=NEEDS_BOOTSTRAP, after=" below.")
    if (leader["test"], key) == ("pearson", "p") and small_share(fit) > MAX_SMALL_SHARE:
        return Sentence(
            before="Many expected counts are small, so ", stressed=NEEDS_BOOTSTRAP, after=" below."
        )
    bootstrap = "bootstrapped " if key == "p_bootstrap" else ""
    evidence = f" ({bootstrap}{leader['name']} test, {p_equals(leader[key])})."
    if leader[key] < SIGNIFICANT:
        return Sentence(
            before="The model ",
            stressed=POOR,
            after=f"{evidence} Its intervals may be too narrow. The check-up looks for a cause, "
            "but makes many tests and so asks for stronger evidence: it may name none.",
        )
    if others := [r["name"] for r in rows.values() if (r["p_bootstrap"] or r["p"]) < SIGNIFICANT]:
        evidence += f" Another test disagrees ({listed(others)}), so look at the residuals too."
    return Sentence(before="There is ", stressed="no clear sign of a poor fit", after=evidence)


def _offer(context: Context) -> Offer:
    options = context.spec.bootstrap
    seconds = expected_seconds(context.fit, options.replicates)
    offer = context.offer("bootstrap", "Parametric bootstrap", "Run the bootstrap", seconds)
    offer.notes = [
        f"Simulates {options.replicates:,} tables from the fitted model with seed {options.seed}, "
        "and refits each. p = (1 + replicates at least as large as observed) / (1 + replicates)."
    ]
    offer.settings = simulation_settings(context)
    return offer
