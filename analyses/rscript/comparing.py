"""The table that ranks the model and its rivals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import indent

from analyses.rscript.fitting import glm_line, library_lines, likelihood_lines
from analyses.rscript.frame import Frame
from analyses.rscript.text import comment, heading, snippet, stacked, string
from analyses.rscript.variables import Variables
from logitcore.methods.candidates import Candidate, dispersion_source
from logitcore.model.rivals import describe, numbered_models
from logitcore.sections.comparison import unranked_reasons
from logitcore.sections.context import Context
from logitcore.sections.ranking import ranking_of


def ranked_models(context: Context) -> dict[int, Candidate]:
    """By their numbers. Empty unless there are two to rank."""
    if len(numbered_models(context.spec)) == 1 or not (fitted := context.candidates.fitted):
        return {}
    unranked = unranked_reasons(context.candidates, ranking_of(context, fitted.values())[0])
    ranked = {number: model for number, model in fitted.items() if number not in unranked}
    return ranked if len(ranked) > 1 else {}


def comparison_lines(
    context: Context, ranked: dict[int, Candidate], prepared: Frame
) -> Iterator[str]:
    """Each model is fitted in a scope of its own, from the data frame `prepared`."""
    candidates = context.candidates
    ranking, notes = ranking_of(context, candidates.fitted.values())

    def variables_of(model: Candidate, pool: bool) -> Variables:
        design = replace(model.fit.design, pool=pool and model.fit.design.pool)
        return Variables(prepared.copy(), design, model.spec, candidates.lost.tolist())

    yield heading("Comparison of models")
    yield comment(" ".join(["Each model is fitted to the rows that all of them can use.", *notes]))
    yield from dict.fromkeys(line for m in ranked.values() for line in library_lines(m.fit, m.spec))
    for number, reason in unranked_reasons(candidates, ranking).items():
        yield comment(f"Model {number} is not ranked. {reason}")
    for number, model in ranked.items():
        variables = variables_of(model, pool=False)
        terms = string(describe(candidates.models[number], candidates.models[1]))
        row = f"data.frame(model = {number}, terms = {terms}, k, log_likelihood)"
        lines = [*variables.lines, *likelihood_lines(model.fit, variables), row]
        yield _in_own_scope(f"model_{number}", lines)
    if ranking.dispersion is not None:
        source = dispersion_source(candidates.fitted.values())
        variables = variables_of(source, pool=True)
        fit = glm_line(source.fit, variables, "binomial")
        df = source.fit.df_of(source.fit.design.observations)
        pearson = f'sum(residuals(model, "pearson")^2) / {df}  # its residual df'
        yield _in_own_scope("shared_dispersion", [*variables.lines, fit, pearson])
    yield f"\ncomparison_table <- {stacked('rbind', (f'model_{number}' for number in ranked))}"
    yield f"n <- {ranking.size:.0f}"
    yield snippet("criteria" if ranking.dispersion is None else "qaicc")
    yield f"score <- comparison_table${ranking.criterion}"
    yield snippet("ranking")


def _in_own_scope(name: str, lines: Iterable[str]) -> str:
    body = indent("\n".join(["d <- prepared", *lines]), "  ")
    return f"\n{name} <- local({{\n{body}\n}})"
