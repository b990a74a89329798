"""Rival models, cross-validation and effective doses, where the analysis has them."""

from collections.abc import Iterator

from analyses.writeup import references
from analyses.writeup.facts import Facts, Row
from logitcore.document import Table
from logitcore.model.syntax import label
from logitcore.wording import counted, decimal, every, exact, number, probability

RANKINGS = {"comparison": "{:,} candidate models", "subsets": "{:,} subsets of the model's terms"}
MAX_DOSES = 8


def _rankings(facts: Facts) -> Iterator[tuple[str, str, str, list[Row]]]:
    """The table, what it ranks, by which criterion, and the ranked rows from the best down."""
    for name, models in RANKINGS.items():
        ranked = [row for row in facts.rows(name) if row["delta"] is not None]
        if isinstance(table := facts.blocks.get(name), Table) and len(ranked) > 1:
            criterion = next(c.label for c in table.columns if c.key == "delta").removeprefix("Δ")
            yield name, models.format(ranked[0]["among"]), criterion, ranked


def methods(facts: Facts) -> Iterator[str]:
    compare = facts.spec.compare
    for name, models, criterion, ranked in _rankings(facts):
        size = f", with the number of {compare.size} as the sample size" * (criterion != "AIC")
        yield f"We ranked {models} by {criterion}{size} ({facts.cite(references.SELECTION)})."
        yield from _likelihoods(facts, name, ranked)
    if "common_rows" in facts.blocks:
        yield "Models were compared on the rows that they all shared."
    if row := _held_out(facts):
        folds = f"{row['folds']:,} random folds (seed {facts.spec.bootstrap.seed})"
        if compare.by:
            folds = f"{row['folds']:,} folds that held out whole levels of {facts.name(compare.by)}"
        within = ", and also within each fold" * (row["fold_auc"] is not None)
        yield (
            f"We cross-validated the model with {folds}, and calculated the area under the ROC "
            f"curve (AUC) from the held-out predictions of all folds pooled{within}."
        )


def _likelihoods(facts: Facts, name: str, ranked: list[Row]) -> Iterator[str]:
    """Whatever sets the ranking apart from the fit that the rest of the draft describes."""
    best = ranked[0]
    if name == "subsets":
        weighed = (row["term"] for row in facts.rows("term_weights"))
        if always := [term for term in weighed if term in facts.spec.compare.always]:
            yield f"Every subset kept {every(map(facts.name, always))}."
    if (dispersion := best["dispersion"]) is not None:
        source = "the full model" if name == "subsets" else "the largest model that could give one"
        yield (
            f"All shared one estimate of dispersion, from {source} (ĉ = {decimal(dispersion, 2)}"
            f"{', taken as 1' * (dispersion < 1)}), which counted as a parameter."
        )
    if any(row.get("separated", "separation" in facts.blocks) for row in ranked):
        yield (
            "The ranking used unpenalised likelihoods, which under separation are the limits "
            "that they approach" + ", and not Firth's penalised likelihood" * facts.penalised + "."
        )
    if facts.headline.pooled_into:
        yield "The likelihoods were those of the rows before pooling."
    if best.get("laplace"):
        yield "For the ranking, every mixed model was fitted by the Laplace approximation."


def _held_out(facts: Facts) -> Row | None:
    rows = [] if facts.share_out_of else facts.rows("cross_validation")
    return next((row for row in rows if row["model"] == 1 and row["auc"] is not None), None)


def results(facts: Facts) -> Iterator[str]:
    for _, models, criterion, (best, second, *_) in _rankings(facts):
        padded = ", which only added an uninformative term to it" * bool(second["only_adds_to"])
        if padded and second["k"] > best["k"] + 1:
            padded = ", which only added uninformative parameters to it"
        yield (
            f"Among {models}, the best supported was “{label(best['terms'])}” (weight "
            f"{decimal(best['weight'], 2)}), followed by “{label(second['terms'])}” "
            f"(Δ{criterion} = {decimal(second['delta'], 1)}){padded}."
        )
    if row := _held_out(facts):
        within = ""
        if row["fold_auc"] is not None:
            folds = counted(row["scored_folds"], "fold")
            within = (
                f", and averaged {probability(row['fold_auc'])} within the {folds}"
                + " in which it was defined" * (row["scored_folds"] < row["folds"])
            )
        yield f"The cross-validated AUC was {probability(row['auc'])} with folds pooled{within}."


def reported_doses(facts: Facts) -> list[Row]:
    """Only where the curve has one number in it, and reaches the level within the data."""
    rows = [r for r in facts.rows("effective_doses") if r["probability"] == facts.spec.view.level]
    if not rows or len(rows) > MAX_DOSES or any(row["remark"] for row in rows):
        return []
    is_alone = set(facts.spec.predictor_columns) == {rows[0]["variable"], *rows[0]["at"]}
    return rows if is_alone else []


def doses(facts: Facts) -> Iterator[str]:
    if rows := reported_doses(facts):
        yield (
            f"The fitted {'proportion' if facts.share_out_of else 'probability'} was "
            f"{exact(facts.spec.view.level)} where {facts.name(rows[0]['variable'])} was "
            f"{every(_dose(facts, row) for row in rows)}."
        )


def _dose(facts: Facts, row: Row) -> str:
    place = every(f"{facts.name(column)} “{level}”" for column, level in row["at"].items())
    value, limits = facts.interval(number, row)
    where = f" for {place}" * bool(place)
    return f"{facts.amount(row['variable'], value)} (Fieller's {limits}){where}"
