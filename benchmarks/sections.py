"""Each part of the results beside its usual R counterpart, on 2,000 rows and 11 coefficients."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

from benchmarks.common import context_for, formula_for, run_r, saved, seconds, show, simulated
from logitcore.results import SECTIONS, compute
from logitcore.sections.context import Context

# What is timed, its R counterpart, our sections, and changes to the Spec.
ROUTES: list[tuple[str, str, str, dict[str, str]]] = [
    ("Fit, with the separation check", "glm", "fit", {}),
    ("Probit fit", "glm", "fit", {"link": "probit"}),
    ("Profile intervals", "confint", "coefficients", {}),
    ("Firth with profile intervals", "logistf", "fit coefficients", {"method": "firth"}),
    ("Tests of terms", "car::Anova", "term_tests", {}),
    ("Odds ratios, Wald", "emmeans", "effect_tables", {"intervals": "wald"}),
    ("Probabilities, Wald", "emmeans", "probabilities", {"intervals": "wald"}),
    ("Fit and le Cessie test", "rms::lrm", "fit goodness", {}),
    ("Residuals and influence", "stats", "influence", {}),
    ("Half-normal envelope", "glm.fit loop", "half_normal", {}),
    ("ROC, DeLong and the rest", "pROC", "discrimination", {}),
]


def _time(base: Context, parts: list[str], changes: dict[str, str]) -> float:
    # A new context each time, so that nothing is reused from the run before.
    context = replace(base, spec=base.spec.replace(**changes), accepted=["envelope"])
    steps: dict[str, Callable[[], object]] = {
        "fit": lambda: context.fit,
        "influence": lambda: context.influence,
        **{section.name: lambda s=section: s.build(context) for section in SECTIONS},
    }
    if "fit" not in parts:
        compute(context, [])
    return sum(seconds(steps[part], repeats=1) for part in parts)


def main() -> None:
    table = simulated(2_000, 7, (1, 1), levels=4)
    with saved(table) as path:
        base = context_for(path, formula_for(table))
        in_r = run_r("sections.R", path, formula_for(table))
    rows = []
    for (name, peer, parts, changes), theirs in zip(ROUTES, in_r, strict=True):
        ours = median(_time(base, parts.split(), changes) for _ in range(11))
        rows.append([name, 1000 * ours, peer, 1000 * theirs, theirs / ours])
    show(["Section", "Ours (ms)", "R", "R (ms)", "Ratio"], rows)
