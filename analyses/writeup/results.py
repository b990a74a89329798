"""The sample, the variation that the predictors leave, and how well the model held up."""

import re
from collections.abc import Iterator

from analyses.writeup.facts import Facts, Row, every
from analyses.writeup.methods import check_topic, link_name
from logitcore.document import Notice, Prose
from logitcore.model.recipe import INTERCEPT
from logitcore.wording import decimal, number, p_equals, probability

CAVEATS = ("aliased", "singular", "huge_variance", "few_groups")


def sample(facts: Facts) -> Iterator[str]:
    yield f"The outcome occurred in {facts.headline.detail.partition('. ')[0]}."


def variation(facts: Facts) -> Iterator[str]:
    if spreads := [_spread(facts, row) for row in facts.rows("random_effects")]:
        yield f"On the {link_name(facts)} scale, the standard deviation was {every(spreads)}."
    for row in facts.rows("explained"):
        if row["marginal"] is not None:
            marginal, conditional = (probability(row[key]) for key in ("marginal", "conditional"))
            yield f"Marginal R² was {marginal} and conditional R² was {conditional}."
    for row in facts.rows("summary"):
        if facts.spec.method == "quasi":
            yield f"The estimated dispersion was {decimal(row['dispersion'], 2)}."
        if row.get("correlation") is not None:
            correlation = probability(row["correlation"])
            yield f"The correlation between trials within a row was {correlation}."
    for row in facts.rows("bootstrap_test"):
        yield (
            f"A parametric bootstrap test of {row['term']} gave a likelihood ratio of "
            f"{decimal(row['statistic'], 2)} ({p_equals(row['p_bootstrap'])})."
        )


def _spread(facts: Facts, row: Row) -> str:
    factors = next(group.factors for group in facts.spec.groups if group.name == row["group"])
    what = (
        "the intercept" if row["term"] == INTERCEPT else f"the slope of {facts.name(row['term'])}"
    )
    limits = ""
    if None not in (row["low"], row["high"]):
        limits = f" ({facts.confidence} CI {number(row['low'])} to {number(row['high'])})"
    return f"{number(row['sd'])}{limits} for {what} among {facts.grouping(factors)}"


def adequacy(facts: Facts) -> Iterator[str]:
    yield from _fit_test(facts)
    for row in facts.rows("discrimination"):
        limits = ""
        if row["low"] is not None:
            low, high = probability(row["low"]), probability(row["high"])
            limits = f" ({facts.confidence} CI {low} to {high})"
        area = probability(row["auc"])
        yield f"On the fitted data, the area under the ROC curve was {area}{limits}."
    checks = facts.rows("checkup")
    doubtful = [row for row in checks if row["verdict"] in ("caution", "problem")]
    for row in doubtful:
        found = "a problem" if row["verdict"] == "problem" else "grounds for caution"
        yield f"The check for {check_topic(row)} found {found}."
        yield re.split(r"(?<=\.) (?=[A-Z])", row["finding"])[0]  # the rest is advice to the author
    if any(row["verdict"] == "ok" for row in checks):
        yield f"The {'other' if doubtful else 'model'} checks gave no cause for concern."
    for name in CAVEATS:
        if isinstance(notice := facts.blocks.get(name), Notice):
            yield f"[Before you submit: {notice.text}]"


def _fit_test(facts: Facts) -> Iterator[str]:
    """The test that the Fit tab's conclusion rests on."""
    verdict = facts.blocks.get("fit_verdict")
    conclusion = verdict.sentences[0].after if isinstance(verdict, Prose) else ""
    for row in facts.rows("fit_tests"):
        if f"{row['name']} test, " in conclusion:
            bootstrapped = row["p_bootstrap"] is not None
            p = row["p_bootstrap"] if bootstrapped else row["p"]
            symbol = "z" if row["test"] == "le_cessie" else "χ²"
            df = "" if bootstrapped or row["df"] is None else f", df = {row['df']:,}"
            yield (
                f"There was {'evidence' if p < 0.05 else 'no clear evidence'} of lack of fit "
                f"({'bootstrapped ' * bootstrapped}{row['name']} test: "
                f"{symbol} = {decimal(row['statistic'], 2)}{df}, {p_equals(p)})."
            )
