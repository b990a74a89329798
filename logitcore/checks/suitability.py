"""Outcomes that only look binomial, such as percent cover entered as a count out of 100."""

import re

from logitcore.checks.finding import Finding
from logitcore.checks.subject import Subject

PERCENT_WORDS = re.compile(r"%|per.?cent|pct|(?<![a-z])perc(?![a-z])|(?<!re)(?<!dis)cover", re.I)
ADVICE = (
    "Logistic regression would take each percentage point for an independent trial, and claim "
    "far too much certainty. Use beta regression (betareg or glmmTMB in R) or the quasi-binomial "
    "method, or give the real number of trials, such as the pins of a point frame."
)


def suitability(subject: Subject) -> Finding:
    outcome, trials = subject.spec.outcome, subject.fit.design.counts.trials
    if not (trials == 100).all():
        return Finding("ok", "The outcome is counted in trials, as logistic regression needs.")
    name, extent = subject.names.expression(outcome.response), "every row is out of 100"
    # A column of trials says that somebody counted them; a bare 100 does not.
    counted = outcome.form != "failures" and len(outcome.columns) > len(outcome.response_columns)
    if subject.fit.dispersion or subject.spec.method == "betabinomial":
        return Finding(
            "ok",
            f"Every row is out of 100. Even if {name} is a percentage with no trials, this model "
            "is sound, since it takes the variation from the data.",
        )
    if PERCENT_WORDS.search(outcome.response) or PERCENT_WORDS.search(name):
        return Finding(
            "caution" if counted else "problem",
            f"{name} looks like a percentage. Unless 100 separate things were counted in each "
            f"row, this is the wrong tool. {ADVICE}",
            brief=f"{name} looks like a percentage with no trials, so this is the wrong tool",
            extent=extent,
        )
    if subject.working.scale_without(0, 0)[0] > 2:
        return Finding(
            "caution",
            f"Every row is out of exactly 100. If {name} is a percentage, such as cover, and not "
            f"a count, this is the wrong tool. {ADVICE}",
            brief=f"{name} may be a percentage with no trials",
            extent=extent,
        )
    return Finding("ok", "Every row is out of 100, but nothing else suggests a percentage.")
