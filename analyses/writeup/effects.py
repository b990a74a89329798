"""Effects as associations. Nothing in a table says whether a predictor was set or only observed."""

from collections.abc import Iterator
from itertools import groupby

from analyses.writeup.facts import Facts, Row, every
from analyses.writeup.methods import link_name
from logitcore.model.syntax import label
from logitcore.wording import counted, decimal, exact, number, p_equals, ratio

MAX_FOR_A_PREDICTOR = 6
CLEAR = 0.05


def term_tests(facts: Facts) -> Iterator[str]:
    words = {
        frozenset(label(":".join(term)).split(":")): facts.term(term) for term in facts.spec.terms
    }
    clear, unclear = list[str](), list[str]()
    for row in facts.rows("term_tests")[:-1]:  # the last is of all the terms together
        if row["p"] is not None:
            name = words.get(frozenset(row["term"].split(":")), row["term"])
            (clear if row["p"] < CLEAR else unclear).append(f"{name} ({_test(facts, row)})")
    if clear:
        yield f"The outcome was associated with {every(clear)}."
    if unclear:
        yield f"There was no clear evidence of an association with {every(unclear, 'or')}."


def _test(facts: Facts, row: Row) -> str:
    df, value = f"{row['df']:,.0f}", decimal(row["statistic"], 2)
    if facts.spec.method != "quasi":
        return f"χ² = {value}, df = {df}, {p_equals(row['p'])}"
    [summary] = facts.rows("summary")
    # Unlike the residual df, this leaves out any separated rows.
    denominator = round(summary["deviance"] / summary["deviance_ratio"])
    return f"F = {value}, df = {df} and {denominator:,}, {p_equals(row['p'])}"


def effects(facts: Facts) -> Iterator[str]:
    rows = facts.rows("odds_ratios" if facts.spec.link == "logit" else "link_effects")
    unlisted = 0
    for _, found in groupby(rows, lambda row: row["variable"]):
        own = list(found)
        shown = own if len(own) <= MAX_FOR_A_PREDICTOR else own[: MAX_FOR_A_PREDICTOR // 2]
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


def _place(facts: Facts, row: Row) -> str:
    values = [f"{facts.name(c)} was {facts.amount(c, value)}" for c, value in row["at"].items()]
    return f"where {every(values)}, " if values else ""


def _effect(facts: Facts, row: Row) -> str:
    if row["estimate"] is None:
        return f"there was no finite estimate for {_change(facts, row)}."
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
    if row["comparison"].startswith("per "):
        return f"{way} of {facts.amount(column, exact(abs(row['per'])))} in {name}"
    return f"{way} in {name} from {facts.amount(column, row['comparison'])}"


def _numbers(facts: Facts, row: Row) -> str:
    on_odds = facts.spec.link == "logit"
    show = ratio if on_odds else number
    name = "odds ratio" if on_odds else f"{link_name(facts)}-scale change"
    parts = [f"{name} {show(row['estimate'])}"]
    if None not in (row["low"], row["high"]):
        parts.append(f"{facts.confidence} CI {show(row['low'])} to {show(row['high'])}")
    return ", ".join(parts if row["p"] is None else [*parts, p_equals(row["p"])])
