"""Effects as associations. Nothing in a table says whether a predictor was set or only observed."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from analyses.writeup.facts import Facts, Row
from analyses.writeup.methods import link_name
from logitcore.model.editing import columns_of
from logitcore.model.spec import Term
from logitcore.model.syntax import label
from logitcore.model.variables import is_offset
from logitcore.wording import counted, decimal, every, exact, number, p_equals, ratio

MAX_FOR_A_PREDICTOR = 6
CLEAR = 0.05
LIMITS = ("estimate", "low", "high")


def term_tests(facts: Facts) -> Iterator[str]:
    terms = (term for term in facts.spec.terms if not is_offset(term[0]))
    # The table has a row for each term in order, and then one for them all.
    rows = zip(terms, facts.rows("term_tests"), strict=False)
    tested = {term: row for term, row in rows if row["p"] is not None}
    clear = [term for term, row in tested.items() if row["p"] < CLEAR]

    def is_part(term: Term) -> bool:
        """Of a curve or of a clear interaction, so that its own test cannot show no association."""
        own = columns_of(term)
        return any(own <= columns_of(other) for other in clear) or any(
            own == columns_of(other) for other in tested if other != term
        )

    rest = [term for term in tested if term not in clear]
    for opening, joiner, chosen in (
        ("The outcome was associated with", "and", clear),
        (
            "There was no clear evidence of an association with",
            "or",
            [term for term in rest if not is_part(term)],
        ),
        (
            "As part of a curve or an interaction, and not to be read alone, the model included",
            "and",
            list(filter(is_part, rest)),
        ),
    ):
        if words := [f"{facts.term(term)} ({_test(facts, tested[term])})" for term in chosen]:
            yield f"{opening} {every(words, joiner)}."


def _test(facts: Facts, row: Row) -> str:
    df, value = f"{row['df']:,.0f}", decimal(row["statistic"], 2)
    if facts.spec.method != "quasi":
        return f"χ² = {value}, df = {df}, {p_equals(row['p'])}"
    [summary] = facts.rows("summary")
    # Unlike the residual df, this leaves out any separated rows.
    denominator = round(summary["deviance"] / summary["deviance_ratio"])
    return f"F = {value}, df = {df} and {denominator:,}, {p_equals(row['p'])}"


def effects(facts: Facts) -> Iterator[str]:
    rows = [_as_worded(facts, row) for row in facts.rows("link_effects")]
    unlisted = 0
    for _, found in groupby(rows, lambda row: row["variable"]):
        own = list(found)
        shown = own
        if len(own) > MAX_FOR_A_PREDICTOR:  # then only the comparisons with one level
            first = own[0].get("versus")
            shown = [r for r in own if first in (r.get("versus"), r.get("level"))]
            shown = shown[:MAX_FOR_A_PREDICTOR]
        unlisted += len(own) - len(shown)
        for row in shown:
            sentence = _place(facts, row) + _effect(facts, row)
            yield sentence[0].upper() + sentence[1:]
    if unlisted:
        yield f"The table of effects gives {counted(unlisted, 'further comparison')}."
    if len({row["variable"] for row in rows}) > 1:
        yield "Each of these estimates is adjusted for the other predictors."
    if rows and facts.spec.groups:
        yield "The estimates are conditional on the random effects."


@np.errstate(over="ignore")
def _as_worded(facts: Facts, row: Row) -> Row:
    """Over the step of the Summary's sentences, and on the odds under the logit link."""
    steps = row["in_words"]["step"] / row["per"] if "in_words" in row else 1
    show = np.exp if facts.spec.link == "logit" else float
    return row | {key: None if row[key] is None else show(steps * row[key]) for key in LIMITS}


def _place(facts: Facts, row: Row) -> str:
    values = [f"{facts.name(c)} was {facts.amount(c, value)}" for c, value in row["at"].items()]
    return f"where {every(values)}, " if values else ""


def _effect(facts: Facts, row: Row) -> str:
    if row["estimate"] is None:
        return f"the data gave no estimate for {_change(facts, row)}."
    on_odds = facts.spec.link == "logit"
    null = 1 if on_odds else 0
    above, below = (row["low"] or 0) > null, row["high"] is not None and row["high"] < null
    direction, numbers = "higher" if above else "lower", _numbers(facts, row)
    if "level" in row:
        name, level, versus = facts.name(row["variable"]), *_levels(row)
        subject, verb = ("the odds", "were") if on_odds else ("the probability", "was")
        if above or below:
            return f"{subject} {verb} {direction} with {name} {level} than {versus} ({numbers})."
        return f"{subject} did not clearly differ between {name} {level} and {versus} ({numbers})."
    if above or below:
        outcome = f"{direction} odds" if on_odds else f"a {direction} probability"
        return f"{_change(facts, row)} was associated with {outcome} ({numbers})."
    outcome = "odds" if on_odds else "probability"
    return f"{_change(facts, row)} was not clearly associated with the {outcome} ({numbers})."


def _levels(row: Row) -> tuple[str, str]:
    return f"“{row['level']}”", f"“{row['versus']}”"


def _change(facts: Facts, row: Row) -> str:
    column = row["variable"]
    texts = {label(text): text for text in facts.spec.variables}
    name = facts.variable(texts[column]) if column in texts else facts.name(column)
    if "level" in row:
        return f"{name} {' against '.join(_levels(row))}"
    way = "an increase" if row["per"] > 0 else "a decrease"
    if words := row.get("in_words"):
        step = abs(words["step"])
        if words["column"]:
            times, kind = exact(words["multiplier"]), way.partition(" ")[2]
            return f"a {times}-fold {kind} in {facts.name(words['column'])}"
        if column in texts and name.startswith("standardised") and step == 1:
            return f"{way} of one standard deviation in {name.removeprefix('standardised ')}"
        return f"{way} of {facts.amount(column, exact(step))} in {name}"
    return f"{way} in {name} from {facts.amount(column, row['comparison'])}"


def _numbers(facts: Facts, row: Row) -> str:
    on_odds = facts.spec.link == "logit"
    show = ratio if on_odds else number
    name = "odds ratio" if on_odds else f"{link_name(facts)}-scale change"
    value, limits = facts.interval(show, row)
    parts = [f"{name} {value}", *[limits] * bool(limits)]
    return ", ".join(parts if row["p"] is None else [*parts, p_equals(row["p"])])
