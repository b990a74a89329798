"""Rival models, cross-validation and effective doses, where the analysis has them."""

from collections.abc import Iterator

from analyses.writeup import references
from analyses.writeup.facts import Facts, Row, every
from logitcore.document import Table
from logitcore.wording import decimal, exact, number, probability

RANKINGS = {"comparison": "the candidate models", "subsets": "all subsets of the model's terms"}
MAX_DOSES = 8


def _rankings(facts: Facts) -> Iterator[tuple[str, str, list[Row]]]:
    """What was ranked, by which criterion, and the ranked rows from the best down."""
    for name, models in RANKINGS.items():
        ranked = [row for row in facts.rows(name) if row["delta"] is not None]
        if isinstance(table := facts.blocks.get(name), Table) and len(ranked) > 1:
            criterion = next(c.label for c in table.columns if c.key == "delta").removeprefix("Δ")
            yield models, criterion, ranked


def methods(facts: Facts) -> Iterator[str]:
    compare = facts.spec.compare
    for models, criterion, _ in _rankings(facts):
        size = f", with the number of {compare.size} as the sample size" * (criterion != "AIC")
        yield f"We ranked {models} by {criterion}{size} ({facts.cite(references.SELECTION)})."
    if "common_rows" in facts.blocks:
        yield "Models were compared on the rows that they all shared."
    if _held_out(facts):
        folds = (
            f"held out whole levels of {facts.name(compare.by)}" if compare.by else "were random"
        )
        yield f"We cross-validated the model with folds that {folds}."


def _held_out(facts: Facts) -> Row | None:
    rows = facts.rows("cross_validation")
    return next((row for row in rows if row["model"] == 1 and row["auc"] is not None), None)


def results(facts: Facts) -> Iterator[str]:
    for models, criterion, (best, second, *_) in _rankings(facts):
        yield (
            f"Among {models}, the best supported was “{best['terms']}” (weight "
            f"{decimal(best['weight'], 2)}), followed by “{second['terms']}” "
            f"(Δ{criterion} = {decimal(second['delta'], 1)})."
        )
    if row := _held_out(facts):
        yield f"The cross-validated area under the ROC curve was {probability(row['auc'])}."


def doses(facts: Facts) -> Iterator[str]:
    """Only where the curve has one number in it, and reaches the level within the data."""
    level, spec = facts.spec.view.level, facts.spec
    rows = [r for r in facts.rows("effective_doses") if r["probability"] == level]
    if not rows or len(rows) > MAX_DOSES or any(row["remark"] for row in rows):
        return
    column = rows[0]["variable"]
    if set(spec.predictor_columns) == {column, *rows[0]["at"]}:
        yield (
            f"The fitted probability was {exact(level)} where {facts.name(column)} was "
            f"{every(_dose(facts, row) for row in rows)}."
        )


def _dose(facts: Facts, row: Row) -> str:
    place = every(f"{facts.name(column)} “{level}”" for column, level in row["at"].items())
    return (
        f"{facts.amount(row['variable'], number(row['estimate']))} (Fieller's {facts.confidence} "
        f"CI {number(row['low'])} to {number(row['high'])}){f' for {place}' * bool(place)}"
    )
