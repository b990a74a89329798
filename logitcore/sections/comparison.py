"""The Spec's model beside its rivals: how they rank, and tests of the pairs that are nested."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from logitcore.arrays import Floats
from logitcore.document import Block, Column, Notice, Prose, Sentence, Table
from logitcore.methods.candidates import Candidates
from logitcore.methods.criteria import Ranking
from logitcore.methods.likelihoods import row_log_likelihood
from logitcore.methods.nesting import adds_variance, directions_within, nested_test
from logitcore.model.rivals import describe, identity, numbered_models
from logitcore.sections.columns import P, Row, remark_column
from logitcore.sections.context import Context
from logitcore.sections.ranking import (
    CLOSE,
    NO_FIRTH,
    ranking_columns,
    ranking_of,
    ranking_rows,
    ranking_settings,
    too_small,
)
from logitcore.wording import counted, decimal, listed, percent, row_list

MODEL = Column(key="model", label="Model", kind="count")
TERMS = Column(key="terms", label="Terms", kind="text")

Nested = dict[tuple[int, int], Floats]  # by the numbers of the smaller and the larger model


def model_cells(candidates: Candidates, number: int) -> Row:
    return {"model": number, "terms": describe(candidates.models[number], candidates.models[1])}


def comparison(context: Context) -> Iterator[Block]:
    if len(numbered_models(context.spec)) == 1:
        return
    candidates = context.candidates
    if not (fitted := candidates.fitted):
        yield Notice(id="comparison_withheld", level="caution", text=candidates.faults[1])
        return
    yield from common_rows(candidates)
    ranking, notes = ranking_of(context, fitted.values())
    nested = {
        (small, large): directions
        for small, large in permutations(fitted, 2)
        if (directions := directions_within(fitted[small], fitted[large])) is not None
    }
    rows = _rows(candidates, ranking, nested)
    if sentences := list(_reading(rows, ranking)):
        yield Prose(id="comparison_verdict", title="Which model is best?", sentences=sentences)
    shown = ranking.criteria(np.empty(0), np.empty(0))
    yield Table(
        id="comparison",
        title="Model comparison",
        columns=[MODEL, TERMS, *ranking_columns(ranking, shown), *remark_column(rows)],
        rows=rows,
        notes=[*_origins(context, candidates), *notes, *_likelihood_notes(candidates)],
        settings=ranking_settings(context, ranking),
    )
    if nested:
        yield _tests(candidates, nested, ranking.dispersion is not None)


def common_rows(candidates: Candidates) -> Iterator[Notice]:
    if len(candidates.lost):
        shared = len(next(iter(candidates.fitted.values())).fit.design.rows)
        yield Notice(
            id="common_rows",
            level="caution",
            text=f"Models can be compared only on the same rows, so all are refitted on the "
            f"{counted(shared, 'row')} that they share. That leaves out "
            f"{row_list(candidates.lost)}, where {listed(candidates.reasons, joiner='or')}.",
        )


def unranked_reasons(candidates: Candidates, ranking: Ranking) -> dict[int, str]:
    reasons, first = dict(candidates.faults), dict[str, int]()
    for number, candidate in candidates.fitted.items():
        model = candidates.models[number]
        if model.method == "firth":
            reasons[number] = NO_FIRTH
        elif ranking.dispersion is None and model.method == "quasi":
            reasons[number] = "A quasi-binomial fit has no likelihood to set against the others'"
        elif candidate.plain:
            twin = first.setdefault(identity(model.replace(method="binomial", pool=False)), number)
            reasons |= {number: f"The same estimates as model {twin}"} if twin != number else {}
    return reasons


def _rows(candidates: Candidates, ranking: Ranking, nested: Nested) -> list[Row]:
    """From the best down, and then those that cannot be ranked."""
    unranked = unranked_reasons(candidates, ranking)
    fits = {n: c.fit for n, c in candidates.fitted.items() if n not in unranked}
    log_likelihoods = np.array([row_log_likelihood(fit) for fit in fits.values()], float)
    counts = np.array([fit.parameter_count for fit in fits.values()], float)
    cells = dict(zip(fits, ranking_rows(ranking, log_likelihoods, counts), strict=True))
    deltas = {n: row["delta"] for n, row in cells.items() if not np.isnan(row["delta"])}
    blank = dict.fromkeys(ranking_rows(ranking, np.zeros(1), np.zeros(1))[0])
    rows = []
    for number in sorted(candidates.models, key=lambda number: deltas.get(number, np.inf)):
        row = model_cells(candidates, number) | cells.get(number, blank)
        simpler = [
            small
            for small, large in nested
            if large == number and deltas.get(small, np.inf) < deltas.get(number, -np.inf)
        ]
        row["only_adds_to"] = best = min(simpler, key=deltas.__getitem__, default=None)
        row["separated"] = number in fits and bool(fits[number].separated.any())
        row["laplace"] = candidates.laplace
        row["remark"] = f"Adds nothing informative to model {best}" if best else ""
        if number not in deltas:
            row["remark"] = unranked.get(number, too_small(ranking))
        rows.append(row)
    return rows


def _reading(rows: list[Row], ranking: Ranking) -> Iterator[Sentence]:
    ranked = [row for row in rows if row["delta"] is not None and not np.isnan(row["delta"])]
    if len(ranked) < 2:
        return
    best, *others = ranked
    yield Sentence(
        before=f"By {ranking.name}, ",
        stressed=f"model {best['model']} has the most support",
        after=f", with {percent(best['weight'])} of the weight: {best['terms']}.",
    )
    close = [row for row in others if row["delta"] < CLOSE]
    if contenders := [f"model {row['model']}" for row in close if not row["only_adds_to"]]:
        yield Sentence(
            before=f"The data cannot clearly tell it from {listed(contenders, joiner='or')}, "
            f"within {CLOSE} of it."
        )
    for row in close:
        if row["only_adds_to"]:
            yield Sentence(
                before=f"Model {row['model']} is close only because it contains model "
                f"{row['only_adds_to']}: what it adds is uninformative."
            )
    if not close:
        gap = decimal(others[0]["delta"], 1)
        yield Sentence(before=f"The next, model {others[0]['model']}, is {gap} behind.")


def _origins(context: Context, candidates: Candidates) -> list[str]:
    last = len(context.spec.compare.rivals) + 2
    before = f", and model {last} is the one before the fix" * (last in candidates.models)
    return [f"Model 1 is the one that the other results describe{before}."]


def _likelihood_notes(candidates: Candidates) -> Iterator[str]:
    if candidates.laplace:
        yield "All mixed models use the Laplace approximation here, since some can use no other."
    fitted = candidates.fitted.items()
    if separated := [n for n, c in fitted if c.fit.separated.any() and c.spec.method != "firth"]:
        yield (
            f"Under separation ({listed(f'model {number}' for number in separated)}), the "
            "log-likelihood is the limit of the ordinary one, with no penalty, as in R."
        )


def _tests(candidates: Candidates, nested: Nested, quasi: bool) -> Table:
    rows, notes = (
        [],
        {"Each tests what the larger model adds, and is not adjusted for the rest.": None},
    )
    for (small, large), directions in nested.items():
        smaller, larger = candidates.fitted[small], candidates.fitted[large]
        scaled = larger.plain and (quasi or "quasi" in (smaller.spec.method, larger.spec.method))
        test = nested_test(smaller, larger, directions, scaled)
        firth, boundary = larger.spec.method == "firth", adds_variance(smaller, larger)
        name = "F" if scaled else "Penalised likelihood ratio" if firth else "Likelihood ratio"
        row = {"smaller": small, "larger": large, "test": name, **vars(test)}
        rows.append(row | {"remark": "Conservative" * boundary})
        if scaled:
            notes["F uses the dispersion of the larger model of the pair."] = None
        if boundary:
            notes[
                "A variance cannot be below zero, so the p of a test that adds one is too large, "
                "often twice over. The bootstrap test under Groups has no such fault."
            ] = None
    return Table(
        id="nested_tests",
        title="Tests of nested models",
        columns=[
            Column(key="smaller", label="Model", kind="count"),
            Column(key="larger", label="Within model", kind="count"),
            Column(key="test", label="Test", kind="text"),
            Column(key="df", label="df", kind="count", help="How many parameters are added."),
            Column(key="statistic", label="Statistic", kind="statistic"),
            P,
            *remark_column(rows),
        ],
        rows=rows,
        notes=list(notes),
    )
