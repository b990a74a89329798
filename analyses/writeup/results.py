"""The sample, the variation that the predictors leave, and how well the model held up."""

import re
from collections.abc import Iterator

from analyses.writeup.facts import DOUBTFUL, Facts, Row
from analyses.writeup.methods import check_topic, link_name
from logitcore.document import Notice, Prose
from logitcore.model.recipe import INTERCEPT
from logitcore.wording import counted, decimal, every, number, p_equals, percent, probability, tally

CAVEATS = ("aliased", "singular", "huge_variance", "few_groups")


def sample(facts: Facts) -> Iterator[str]:
    told = facts.headline
    if facts.share_out_of:
        mean = percent(told.successes / told.trials)
        yield f"The outcome averaged {mean} over {counted(told.rows, 'row')}."
    else:
        size = tally(told.successes, told.trials, told.rows, told.pooled_into)
        yield f"The outcome occurred in {size}."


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
    return f"{facts.with_interval(number, row, 'sd')} for {what} among {facts.grouping(factors)}"


def adequacy(facts: Facts) -> Iterator[str]:
    misfit, test = _fit_test(facts)
    if test:
        yield f"There was {'evidence' if misfit else 'no clear evidence'} of lack of fit ({test})."
    for row in [] if facts.share_out_of else facts.rows("discrimination"):
        area = facts.with_interval(probability, row, "auc")
        yield f"On the fitted data, the area under the ROC curve was {area}."
    checks = facts.rows("checkup")
    doubtful = [row for row in checks if row["verdict"] in DOUBTFUL]
    for row in doubtful:
        found = "a problem" if row["verdict"] == "problem" else "grounds for caution"
        yield f"The check for {check_topic(row)} found {found}."
        yield re.split(r"(?<=\.) (?=[A-Z])", row["finding"])[0]  # the rest is advice to the author
    caveats = [notice for name in CAVEATS if isinstance(notice := facts.blocks.get(name), Notice)]
    yield from (f"[Before you submit: {notice.text}]" for notice in caveats)
    if any(row["verdict"] == "ok" for row in checks):
        if misfit and not doubtful:
            yield "The other checks did not identify the source of the lack of fit."
        elif doubtful or caveats or "separation" in facts.blocks:
            yield "The other checks found nothing further."
        else:
            yield "The model checks gave no cause for concern."


def _fit_test(facts: Facts) -> tuple[bool, str]:
    """The test that the Fit tab's conclusion rests on, and whether it found a lack of fit."""
    verdict = facts.blocks.get("fit_verdict")
    conclusion = verdict.sentences[0].after if isinstance(verdict, Prose) else ""
    for row in facts.rows("fit_tests"):
        if f"{row['name']} test, " in conclusion:
            bootstrapped = row["p_bootstrap"] is not None
            p = row["p_bootstrap"] if bootstrapped else row["p"]
            symbol = "z" if row["test"] == "le_cessie" else "χ²"
            df = "" if bootstrapped or row["df"] is None else f", df = {row['df']:,}"
            return p < 0.05, (
                f"{'bootstrapped ' * bootstrapped}{row['name']} test: "
                f"{symbol} = {decimal(row['statistic'], 2)}{df}, {p_equals(p)}"
            )
    return False, ""
