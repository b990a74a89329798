"""The random effects of a mixed model: how much the groups vary, and which stand out."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from logitcore.document import Axis, Block, Column, Figure, Mark, Table
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.structure import Component
from logitcore.methods.variances import (
    GroupEffects,
    covariance_of,
    group_effects,
    sd_limits,
    variance_shares,
)
from logitcore.model.recipe import INTERCEPT
from logitcore.sections.columns import limit_columns, rows_of
from logitcore.sections.context import Context
from logitcore.sections.grouping import components

MAX_LABELLED = 40
MAX_DRAWN = 300
MAX_LISTED = 2_000
GROUP = Column(key="name", label="Groups", kind="text")
TERM = Column(key="term", label="Effect", kind="text")


def random_effects(context: Context) -> Iterator[Block]:
    fit = context.fit
    if not isinstance(fit, MixedFit):
        return
    rows, correlations = [], []
    for component in components(fit):
        groups, covariance = component.groups, covariance_of(fit, component)
        names, sds = groups.recipe.names, np.sqrt(np.diag(covariance))
        label = {"group": groups.name, "name": groups.label}
        for column, (term, sd) in enumerate(zip(names, sds, strict=True)):
            low, high = sd_limits(fit, component, column, context.cutoff)
            cells = {"term": term, "levels": len(groups.levels), "sd": sd, "variance": sd**2}
            rows.append(label | cells | {"low": low, "high": high})
        for i, j in combinations(range(len(names) * groups.correlated), 2):
            value = covariance[i, j] / (sds[i] * sds[j]) if sds[i] and sds[j] else None
            correlations.append(label | {"term": names[i], "with": names[j], "correlation": value})
    yield Table(
        id="random_effects",
        title="Variation between groups",
        columns=[
            GROUP,
            Column(key="levels", label="How many", kind="count"),
            TERM,
            Column(key="variance", label="Variance"),
            Column(
                key="sd",
                label="SD",
                help="About 95% of groups lie within two of these of the mean.",
            ),
            *limit_columns(context, "number"),
        ],
        rows=rows,
        notes=[
            f"On the {fit.link.scale} scale. Limits are {context.confidence} profile-likelihood "
            "intervals for the SD. One that starts at 0 means that the groups may not differ.",
            *["A dash marks an SD with no upper limit."] * any(np.isnan(r["high"]) for r in rows),
        ],
    )
    if correlations:
        yield Table(
            id="random_correlations",
            title="Correlations of the group effects",
            columns=[
                GROUP,
                TERM,
                Column(key="with", label="With", kind="text"),
                Column(key="correlation", label="Correlation", kind="statistic"),
            ],
            rows=correlations,
            notes=[
                "An intercept is a group's level where the slope's predictor is zero, "
                "so its SD and correlation depend on that zero."
            ],
        )


def explained(context: Context) -> Iterator[Block]:
    fit = context.fit
    if not isinstance(fit, MixedFit):
        return
    shares, marginal, conditional = variance_shares(fit)
    by_label = {c.groups.label: shares[c.groups.name] for c in components(fit)}
    alike = "The share of what the predictors leave unexplained that lies between groups."
    notes = [
        "On the latent scale. The intraclass correlation (ICC) is how alike trials in one group "
        "are. Marginal R² is the share due to the predictors; conditional R² adds the groups."
    ]
    if np.isnan(fit.link.variance):
        notes = ["These are undefined for the cauchit link, whose latent error has no variance."]
    elif fit.has_infinite_estimates:
        notes.append("R² is undefined here, because some estimates are infinite.")
    yield Table(
        id="explained",
        title="Shares of the variation",
        columns=[
            Column(key="icc", label="ICC", kind="probability", help=alike),
            *(
                Column(key="by_group", item=name, label=f"of which {name}", kind="probability")
                for name in by_label
                if len(by_label) > 1
            ),
            Column(key="marginal", label="Marginal R²", kind="probability"),
            Column(key="conditional", label="Conditional R²", kind="probability"),
        ],
        rows=[
            {
                "icc": sum(shares.values()),
                "by_group": by_label,
                "marginal": marginal,
                "conditional": conditional,
            }
        ],
        record=True,
        notes=notes,
    )


def caterpillars(context: Context) -> Iterator[Block]:
    fit = context.fit
    if not isinstance(fit, MixedFit):
        return
    found, rows, figures = group_effects(fit), [], 0
    for component in components(fit):
        effects, groups = found[component], component.groups
        for column, term in enumerate(groups.recipe.names):
            rows += rows_of(
                group=[groups.name] * len(effects.levels),
                name=[groups.label] * len(effects.levels),
                level=[groups.levels[level] for level in effects.levels],
                term=[term] * len(effects.levels),
                estimate=effects.modes[:, column],
                sd=effects.sds[:, column],
            )
            if covariance_of(fit, component)[column, column]:
                figures += 1
                yield _caterpillar(context, f"caterpillar_{figures}", component, effects, column)
    cut = len(rows) > MAX_LISTED and not context.every_row
    yield Table(
        id="group_effects",
        title="Each group's effects",
        columns=[
            GROUP,
            Column(key="level", label="Group", kind="text"),
            TERM,
            Column(key="estimate", label="Departure"),
            Column(key="sd", label="Conditional SD"),
        ],
        rows=rows[:MAX_LISTED] if cut else rows,
        notes=[
            "Conditional modes, as departures from the fixed effects.",
            *[f"These are the first {MAX_LISTED:,} of {len(rows):,}."] * cut,
        ],
        sortable=True,
        folded=True,
    )


def _caterpillar(
    context: Context, name: str, component: Component, effects: GroupEffects, column: int
) -> Figure:
    groups, term = component.groups, component.groups.recipe.names[column]
    order = np.argsort(-effects.modes[:, column], kind="stable")
    ranks = np.unique(np.linspace(0, len(order) - 1, MAX_DRAWN).round().astype(np.intp))
    chosen = order[ranks]
    value, reach = effects.modes[chosen, column], context.cutoff * effects.sds[chosen, column]
    labels = [groups.levels[level] for level in effects.levels[chosen]]
    what = "intercept" if term == INTERCEPT else f"effect of {term}"
    departure = Axis(label=f"Departure in {what} ({context.fit.link.scale})")
    mark = Mark(kind="interval", name="Conditional mode", low=value - reach, high=value + reach)
    zero = Mark(kind="rule", name="A typical group", guide=True)
    notes = [
        f"Each group's own {what}, less the typical one, with {context.confidence} conditional "
        "intervals. Groups with few trials are pulled towards zero."
    ]
    if len(order) < len(groups.levels):
        notes.append(f"{len(groups.levels) - len(order):,} groups have no rows that bear on this.")
    if len(order) <= MAX_LABELLED:
        x, y = departure, Axis(label="", categories=labels)
        mark.x, mark.y, zero.x = value.tolist(), labels, [0]
    else:
        x, y = Axis(label=f"{groups.label}, from lowest to highest"), departure
        mark.x, mark.y, zero.y = (len(order) - ranks).tolist(), value.tolist(), [0]
        mark.labels = labels
        notes += [f"Drawn: {len(ranks)} of {len(order):,}, evenly spaced by rank."] * (
            len(ranks) < len(order)
        )
    alt = f"The {what} of each group of {groups.label}, in order of size."
    return Figure(
        id=name,
        title=f"Groups of {groups.label}: {what}",
        alt=alt,
        x=x,
        y=y,
        marks=[zero, mark],
        notes=notes,
    )
