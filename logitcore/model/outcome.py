"""Every form of outcome becomes successes out of trials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from logitcore.arrays import Flags, Floats, Ints
from logitcore.data.table import Table
from logitcore.errors import Refusal
from logitcore.model.arithmetic import is_comparison
from logitcore.model.cells import computed, others
from logitcore.model.spec import Outcome
from logitcore.model.syntax import Name, label, parse_expression, unwrapped
from logitcore.wording import counted, exact, listed, quoted, quoted_list

MAX_TRIALS = 10**12
WRONG_TOOL = (
    "For a share with no trials, such as percent cover, this is the wrong tool: "
    "use beta regression."
)
CONVENTIONS = [("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("absent", "present")]


@dataclass(frozen=True)
class Counts:
    successes: Floats
    trials: Floats
    event: str  # completes "the chance ...": "that survived is 1", "of dead rather than alive"
    axis: str  # a short name for the probability
    note: str = ""


def conventional_event(levels: Sequence[str]) -> str:
    """The event among two values, where everybody would agree on it; otherwise empty."""
    by_lower_case = {level.lower(): level for level in levels}
    for other, event in CONVENTIONS:
        if len(levels) == 2 and by_lower_case.keys() == {other, event}:
            return by_lower_case[event]
    return ""


def out_of_trials(table: Table, outcome: Outcome, trials: str) -> Outcome:
    """Decide whether a response given with its trials is a count or a proportion."""
    if outcome.form != "binary":
        raise Refusal("cbind() already gives the trials. Leave out one or the other.", "outcome")
    nowhere = np.zeros(len(table.rows), bool)
    values = computed(table, parse_expression(outcome.response), nowhere, "outcome")
    sizes = computed(table, Name(trials), nowhere, "outcome")
    known = values[np.isfinite(values)]
    if np.isin(known, (0, 1)).all() and ((values == 1) & (sizes > 1)).any():
        y, n = outcome.response, Name(trials)
        raise Refusal(
            f"{label(y)} holds only 0 and 1, which could be counts or proportions. For counts "
            f"write cbind({y}, {n} - {y}); for proportions, cbind({y} * {n}, (1 - {y}) * {n}).",
            "outcome",
        )
    is_share = (known <= 1).all() or 2 * np.count_nonzero(known % 1) > np.count_nonzero(known)
    return outcome.replace(form="proportion" if is_share else "trials", partner=str(Name(trials)))


def count_outcome(
    table: Table, outcome: Outcome, kept: Flags, name_of: Callable[[str], str] = str
) -> Counts:
    """Counts for the kept rows. `name_of` gives a column's label, for describing them."""
    if outcome.form == "binary":
        return _binary(table, outcome, kept, name_of)
    rows = table.rows[kept]
    first, second = (
        computed(table, parse_expression(text), kept, "outcome")[kept]
        for text in (outcome.response, outcome.partner)
    )
    name, partner = label(outcome.response), label(outcome.partner)
    if outcome.response == outcome.partner:
        raise Refusal(f"{name} is chosen twice. Choose two different columns.", "outcome")
    second = _whole(second, partner, rows)
    if outcome.form == "proportion":
        return _proportion(first, second, name_of(name), name_of(partner), rows)
    first = _whole(first, name, rows)
    if outcome.form == "failures":
        event = f"of {name_of(name)} rather than {name_of(partner)}"
        return Counts(first, first + second, event, name_of(name))
    if len(over := np.flatnonzero(first > second)):
        at = over[0]
        raise Refusal(
            f"In row {rows[at]}, {name} is {exact(first[at])} but {partner} is only "
            f"{exact(second[at])}{others(len(over))}. Successes cannot exceed trials: "
            "correct the row, or check that these are the right columns.",
            "outcome",
        )
    event = f"of success, counted as {name_of(name)} out of {name_of(partner)}"
    return Counts(first, second, event, name_of(name))


def _whole(values: Floats, name: str, rows: Ints) -> Floats:
    rounded = np.round(values)
    faults = {
        "A count cannot be negative: correct the cell, or empty it if it means missing.": (
            rounded < 0
        ),
        "A count must be a whole number. If this column is a proportion, "
        "choose a proportion with its trials.": np.abs(values - rounded) > 1e-6,
        f"A count can be at most {MAX_TRIALS:,}.": values > MAX_TRIALS,
    }
    for advice, faulty in faults.items():
        if len(found := np.flatnonzero(faulty)):
            raise Refusal(
                f"In row {rows[found[0]]}, {name} is {exact(values[found[0]])}"
                f"{others(len(found))}. {advice}",
                "outcome",
            )
    return rounded


def _proportion(shares: Floats, trials: Floats, name: str, partner: str, rows: Ints) -> Counts:
    if len(outside := np.flatnonzero((shares < 0) | (shares > 1))):
        at = outside[0]
        raise Refusal(
            f"In row {rows[at]}, {name} is {exact(shares[at])}{others(len(outside))}, but a "
            f"proportion lies between 0 and 1. For percentages, write {name} / 100 in the "
            "formula; for counts, choose successes out of trials.",
            "outcome",
        )
    successes = np.round(shares * trials)
    gaps = np.abs(successes - shares * trials)
    # A proportion saved as 0.33 stands for 1 of 3, if that rounds to what was saved.
    places = next((d for d in range(2, 7) if np.allclose(shares, shares.round(d), 0, 1e-12)), 6)
    if len(off := np.flatnonzero(gaps > trials * (0.5 * 10.0**-places + 1e-12))):
        at = off[0]
        raise Refusal(
            f"In row {rows[at]}, {name} is {exact(shares[at])} of {exact(trials[at])} trials, "
            f"which is no whole number of successes{others(len(off))}. Check that {partner} "
            "holds the number of trials behind each proportion.",
            "outcome",
        )
    rounded = int(np.count_nonzero(gaps > 1e-3))
    note = f"{name} is rounded in {counted(rounded, 'row')}, so the nearest whole counts are used."
    event = f"of success, measured as the proportion {name} of {partner}"
    return Counts(successes, trials, event, f"success ({name})", note if rounded else "")


def _binary(table: Table, outcome: Outcome, kept: Flags, name_of: Callable[[str], str]) -> Counts:
    expression = parse_expression(outcome.response)
    name = label(str(unwrapped(expression, "I")))
    if isinstance(expression, Name) and table.columns[expression.column].numbers is None:
        categories = table.columns[expression.column].categories
        used, codes = np.unique(categories.codes[kept], return_inverse=True)
        levels = [categories.levels[code] for code in used]
    else:
        values = computed(table, expression, kept, "outcome")[kept]
        distinct, codes = np.unique(values, return_inverse=True)
        _refuse_measurements(distinct, name, outcome.event)
        words = ("FALSE", "TRUE") if is_comparison(expression) else None
        levels = [words[int(value)] if words else exact(value) for value in distinct]
    _require_two_values(levels, codes, name, table.rows[kept])
    event = _event(levels, outcome.event, name)
    successes = (codes == levels.index(event)).astype(float)
    name = name_of(name)
    return Counts(successes, np.ones(len(codes)), f"that {name} is {event}", f"{name} = {event}")


def _refuse_measurements(distinct: Floats, name: str, event: str) -> None:
    fractional = bool((distinct % 1).any())
    if fractional and distinct[0] >= 0 and distinct[-1] <= 1 and not (event and len(distinct) == 2):
        raise Refusal(
            f"{name} holds proportions, such as {exact(distinct[distinct % 1 > 0][0])}. "
            "Choose a proportion with its trials: "
            f"1 of 2 is much weaker evidence than 50 of 100. {WRONG_TOOL}",
            "outcome",
        )
    if len(distinct) > 4:
        raise Refusal(
            f"{name} has {len(distinct):,} different values, from {exact(distinct[0])} to "
            f"{exact(distinct[-1])}, and this outcome needs two. If it counts successes, choose "
            f"successes out of trials; for presence, write {name} > 0 in the formula."
            + f" {WRONG_TOOL}"
            * bool(distinct[0] >= 0 and distinct[-1] <= 100),
            "outcome",
        )


def _require_two_values(levels: list[str], codes: Ints, name: str, rows: Ints) -> None:
    if len(levels) == 1:
        raise Refusal(
            f"{name} is {quoted(levels[0])} in every row used, so there is nothing to explain. "
            "Choose a column with two values.",
            "outcome",
        )
    if len(levels) > 2:
        sizes = np.bincount(codes)
        order = np.argsort(-sizes, kind="stable")
        values = listed(f"{quoted(levels[i])} ({counted(sizes[i], 'row')})" for i in order)
        raise Refusal(
            f"{name} has {len(levels):,} values, and this outcome needs two: {values}. "
            f"{quoted(levels[order[-1]])} first appears in row {rows[codes == order[-1]][0]}. "
            "Correct or empty the odd cells, or choose successes out of trials for a count.",
            "outcome",
        )


def _event(levels: list[str], chosen: str, name: str) -> str:
    choices = quoted_list(levels, "or")
    if not chosen:
        if event := conventional_event(levels):
            return event
        raise Refusal(f"Choose the event: which value of {name} to model, {choices}.", "outcome")
    for level in sorted(levels, key=lambda level: level != chosen):
        if level.lower() == chosen.strip().lower():
            return level
    raise Refusal(f"{name} is never {quoted(chosen)}. Choose {choices} as the event.", "outcome")
