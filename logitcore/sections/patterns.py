"""The table of residuals and influence, and what moves when one unit is left out."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from logitcore.checks.influence import with_and_without
from logitcore.document import Action, Block, Column, Notice, Setting, Table
from logitcore.errors import Refusal
from logitcore.methods.estimates import coefficient_weights, estimate, p_values, statistics
from logitcore.sections.columns import TERM, rows_of
from logitcore.sections.context import Context
from logitcore.sections.units import (
    first_rows,
    rows_to_list,
    unit_cells,
    unit_columns,
    unit_note,
    unit_noun,
)
from logitcore.wording import row_list

LEAVE_OUT = Action(field="view.without", label="Refit without")
MEASURES = {
    "pearson": ("Pearson", "Observed less expected, in binomial standard deviations."),
    "standardised_pearson": ("Std. Pearson", "Allows for leverage. Beyond ±3 is rare."),
    "deviance": ("Deviance", "The signed root of this one's share of the deviance."),
    "standardised_deviance": ("Std. deviance", "Allows for leverage. Beyond ±3 is rare."),
    "leverage": ("Leverage", "From 0 to 1: how far this one decides its own fitted value."),
    "delta_beta": ("Δβ", "How far the estimates would move without it. Above 1 is far."),
    "delta_chi_square": ("Δχ²", "How far Pearson's statistic would fall. Above 4 is a poor fit."),
    "delta_deviance": ("ΔD", "How far the deviance would fall. Above 4 is a poor fit."),
}


def patterns(context: Context) -> Iterator[Block]:
    design, influence = context.fit.design, context.influence
    units = design.units
    chosen, notes = rows_to_list(context, influence.delta_beta, "the most influence")
    if np.isnan(influence.delta_beta).any():
        notes.append("A dash marks one that the model fits exactly, whatever it observed.")
    if design.groups:
        notes.append(
            "Fitted values include the group effects, and the variances are held as estimated."
        )
    if not context.has_probabilities:
        notes.append("Fitted values are shares of this sample, and not probabilities.")
    rows_column, *predictor_columns = unit_columns(context)
    yield Table(
        id="patterns",
        title=f"Residuals and influence by {unit_noun(context)}",
        columns=[
            rows_column,
            Column(key="trials", label="Trials", kind="count"),
            Column(key="observed", label="Observed", kind="probability"),
            Column(key="fitted", label="Fitted", kind="probability"),
            *(
                Column(key=k, label=name, kind="statistic", help=text)
                for k, (name, text) in MEASURES.items()
            ),
            *predictor_columns,
        ],
        rows=rows_of(
            **unit_cells(context, chosen),
            key=design.rows[first_rows(context)[chosen]],
            trials=units.trials[chosen],
            observed=(units.successes / units.trials)[chosen],
            **{name: values[chosen] for name, values in asdict(influence).items()},
        ),
        notes=[
            unit_note(context),
            "Large residuals fit poorly; a large Δβ moves the estimates.",
            *notes,
        ],
        sortable=True,
        action=LEAVE_OUT,
    )


def without(context: Context) -> Iterator[Block]:
    fit, spec, design = context.fit, context.spec, context.fit.design
    units = design.units.of_row
    dropped = np.isin(units, units[np.isin(design.rows, spec.view.without)])
    if not dropped.any():
        return
    rows = row_list(design.rows[dropped])
    try:
        fit, refit = with_and_without(fit, spec, dropped)
    except Refusal as refusal:
        yield Notice(
            id="without", level="caution", text=f"There is no fit without {rows}. {refusal.message}"
        )
        return
    weights = coefficient_weights(fit)
    before, after = (estimate(f, weights, "wald", 0) for f in (fit, refit))
    p_before, p_after = (p_values(f, statistics(f, weights, spec.intervals)) for f in (fit, refit))
    notes = [
        "A shift of more than about one standard error is worth reporting. "
        "The rest of the results still use every row."
    ]
    if refit.separated.any() and not fit.separated.any():
        both = ", so both fits here are by Firth's method" if refit.penalised else ""
        notes.append(f"Without {rows} the data are separated{both}.")
    yield Table(
        id="without",
        title=f"Without {rows}",
        columns=[
            TERM,
            Column(key="before", label="Estimate"),
            Column(key="estimate", label="Without"),
            Column(key="shift", label="Shift in SEs", kind="statistic"),
            Column(key="p_before", label="p", kind="p"),
            Column(key="p", label="p without", kind="p"),
        ],
        rows=rows_of(
            term=design.recipe.names,
            before=before.value,
            estimate=after.value,
            se=after.se,
            shift=(after.value - before.value) / before.se,
            p_before=p_before,
            p=p_after,
        ),
        notes=notes,
        settings=[
            Setting(
                field="view.without",
                label="Rows (empty for none)",
                value=", ".join(map(str, spec.view.without)),
            )
        ],
    )
