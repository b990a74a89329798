"""The model, how it was fitted and judged, and with what software."""

from collections.abc import Iterator
from importlib.metadata import version

from analyses.writeup import references
from analyses.writeup.facts import Facts, Row
from logitcore import __version__
from logitcore.model.spec import EACH_ROW, GroupTerm
from logitcore.model.variables import is_offset
from logitcore.wording import every

LINK_NAMES = {"cloglog": "complementary log-log"}
TOPICS = {  # what a check looks for, where its name does not say
    "suitability": "an outcome that is not a count",
    "events": "too few events",
    "dispersion": "over- or underdispersion",
    "linearity": "non-linearity",
    "link": "an unsuitable link",
    "interactions": "omitted interactions",
    "omitted": "omitted predictors",
    "clustering": "clustering by omitted groups",
    "influence": "influential observations",
    "residuals": "non-uniform quantile residuals",
}
ADJUSTMENTS = {
    "tukey": "p-values and intervals were adjusted by Tukey's method",
    "holm": "p-values were adjusted by Holm's method, and intervals by Bonferroni's",
    "bonferroni": "p-values and intervals were adjusted by Bonferroni's method",
}


def link_name(facts: Facts) -> str:
    return LINK_NAMES.get(facts.spec.link, facts.spec.link)


def model(facts: Facts) -> Iterator[str]:
    spec = facts.spec
    quantity = "relative odds" if spec.case_control else "probability"
    outcome = f"the {quantity} {facts.event}"
    if whole := facts.share_out_of:
        outcome = f"{facts.variable(spec.outcome.response)} as a proportion of {whole:,}"
    yield f"We modelled {outcome}, using {_family(facts)}."
    if spec.case_control:
        yield (
            "Because the design fixed how many of each outcome were sampled, we interpret only "
            "odds ratios, and neither the intercept nor fitted probabilities."
        )
    yield from _predictors(facts)
    if groups := [_random_effect(facts, g) for g in spec.groups if g.name != EACH_ROW]:
        yield f"To allow for non-independence, we included {every(groups)}."
    if any(group.name == EACH_ROW for group in spec.groups):
        cited = facts.cite(references.OVERDISPERSION)
        yield f"An observation-level random effect allowed for overdispersion ({cited})."
    if facts.headline.pooled_into:
        yield "Rows with the same values of the predictors were pooled into binomial counts."
    yield from _estimation(facts)


def _family(facts: Facts) -> str:
    link = f"with a {link_name(facts)} link"
    if facts.spec.groups:
        return f"a binomial generalised linear mixed model {link} ({facts.cite(references.MIXED)})"
    if facts.spec.method == "betabinomial":
        cited = facts.cite(references.OVERDISPERSION)
        return f"a beta-binomial regression {link}, which allows for overdispersion ({cited})"
    family = "quasi-binomial" if facts.spec.method == "quasi" else "binomial"
    return f"a {family} generalised linear model {link} ({facts.cite(references.GLM)})"


def _predictors(facts: Facts) -> Iterator[str]:
    spec = facts.spec
    terms = [term for term in spec.terms if not is_offset(term[0])]
    words = [facts.variable(t[0], shape=True) if len(t) == 1 else facts.term(t) for t in terms]
    noun = "fixed effect" if spec.groups else "predictor"
    if words:
        yield f"The {noun}{'s were' if len(words) > 1 else ' was'} {every(words)}."
    else:
        yield f"The model had no {noun} but the intercept."
    if offsets := [facts.variable(text, shape=True) for text in spec.variables if is_offset(text)]:
        yield f"We included {every(offsets)} as {'offsets' if len(offsets) > 1 else 'an offset'}."
    if not spec.intercept:
        yield "The model had no overall intercept."


def _random_effect(facts: Facts, group: GroupTerm) -> str:
    parts = ["intercepts"] * group.intercept
    if group.terms:
        parts.append(f"slopes of {every(map(facts.term, group.terms))}")
    kind = "" if len(parts) < 2 else "correlated " if group.correlated else "uncorrelated "
    count = next((r["levels"] for r in facts.rows("random_effects") if r["group"] == group.name), 0)
    among = f"{count:,} " * bool(count) + facts.grouping(group.factors)
    return f"{kind}random {' and '.join(parts)} for the {among}"


def _estimation(facts: Facts) -> Iterator[str]:
    separated = "separation" in facts.blocks
    if facts.penalised:
        why = "Because the data showed separation, we" if separated else "We"
        cited = facts.cite(references.FIRTH, *[references.SEPARATION] * separated)
        yield f"{why} estimated the parameters by {facts.headline.method} ({cited})."
        return
    if facts.spec.method == "quasi":
        yield (
            f"We estimated the parameters by quasi-likelihood ({facts.cite(references.QUASI)}), "
            "and the dispersion as Pearson's χ² divided by its degrees of freedom."
        )
    else:
        yield f"We estimated the parameters by {facts.headline.method}."
    if separated:
        yield "The data showed separation, so some effects had no finite estimate."


def inference(facts: Facts) -> Iterator[str]:
    spec, quasi = facts.spec, facts.spec.method == "quasi"
    penalised = "penalised " * facts.penalised
    if facts.rows("term_tests"):
        tests = "F" if quasi else f"{penalised}likelihood-ratio"
        yield f"We tested each term with a Type II {tests} test."
    profiled = spec.intervals == "profile"
    kind = f"{penalised}profile-likelihood" if profiled else "Wald"
    tests = "t" if quasi else f"{penalised}likelihood-ratio" if penalised and profiled else "Wald"
    if effects := facts.rows("link_effects"):
        scale = (
            "odds ratios" if spec.link == "logit" else f"changes on the {link_name(facts)} scale"
        )
        yield (
            f"We report effects as {scale}, with {facts.confidence} {kind} confidence intervals "
            f"(CI) and p-values from {tests} tests."
        )
        if spec.view.adjustment != "none" and any("level" in row for row in effects):
            yield f"Among the pairs of levels of each factor, {ADJUSTMENTS[spec.view.adjustment]}."
    else:
        yield f"We give {facts.confidence} {kind} confidence intervals (CI)."
    if facts.rows("explained") and spec.link != "cauchit":
        cited = facts.cite(references.R_SQUARED)
        yield f"We calculated marginal and conditional R² on the latent scale ({cited})."
    yield from _checks(facts)


def _checks(facts: Facts) -> Iterator[str]:
    checks = [row for row in facts.rows("checkup") if row["verdict"] != "not_applicable"]
    if checks:
        yield f"We checked the model for {every(map(check_topic, checks))}."
    if any(row["check"] == "residuals" for row in checks):
        yield f"We obtained quantile residuals by simulation ({facts.cite(references.RESIDUALS)})."
    bootstrap = facts.spec.bootstrap
    tables = (*facts.rows("fit_tests"), *facts.rows("bootstrap_test"))
    if any(row["p_bootstrap"] is not None for row in tables):
        yield (
            f"Parametric bootstraps used {bootstrap.replicates:,} simulated data sets "
            f"(random seed {bootstrap.seed})."
        )


def check_topic(row: Row) -> str:
    return TOPICS.get(row["check"], row["name"][:1].lower() + row["name"][1:])


def software(facts: Facts) -> str:
    spec = facts.spec
    own = facts.penalised or spec.groups or spec.method == "betabinomial"
    library, reference = (
        ("SciPy", references.SCIPY) if own else ("statsmodels", references.STATSMODELS)
    )
    return (
        f"All analyses were done in Logitweb {__version__}, with {library} {version(library)} "
        f"({facts.cite(reference)})."
    )
