"""The fit, by whichever of R's functions uses the same method as Logitweb did."""

from collections.abc import Iterator

from analyses.rscript.text import comment, snippet, stacked
from analyses.rscript.variables import Variables
from logitcore.checks.degeneracy import describe_aliasing, describe_separation
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.betabinomial import BetaBinomialFit
from logitcore.fitting.marginal.fit import SINGULAR
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.quadrature import Quadrature
from logitcore.model.groups import Groups
from logitcore.model.spec import Spec, Term

RandomTerm = tuple[str, list[str]]  # a term of the formula, and any lines that must come before it

MAX_POINTS = 100  # lme4 has no finer rule
CAREFUL_GLMER = (
    'glmerControl("bobyqa", calc.derivs = TRUE, tolPwrss = 1e-12, optCtrl = list(maxfun = 1e5))'
)


def package_for(fit: Fit) -> str:
    """Empty where none is needed, or none will do. glmmTMB has no quadrature and no cauchit."""
    if isinstance(fit, MixedFit):
        return "lme4" if _points(fit) > 1 or fit.link.name == "cauchit" else "glmmTMB"
    if isinstance(fit, BetaBinomialFit) and abs(fit.spreads[0]) > SINGULAR:
        return "" if fit.link.name == "cauchit" else "glmmTMB"
    return ""


def library_lines(fit: Fit, spec: Spec) -> Iterator[str]:
    if package := package_for(fit):
        yield f'library({package})  # if it is missing: install.packages("{package}")'
    if any(text.startswith("ns(") for text in spec.variables):
        yield "library(splines)"


def _points(fit: MixedFit) -> int:
    return fit.objective.points if isinstance(fit.objective, Quadrature) else 1


def fit_lines(fit: Fit, variables: Variables) -> Iterator[str]:
    """These leave `b`, its covariance `V`, the model matrix `X` and `lowest_deviance()`."""
    yield comment(f"{fit.family} model with a {fit.link.name} link, fitted by {fit.method}.")
    if fit.separated.any():
        yield comment(describe_separation(fit))
    if fit.has_infinite_estimates:
        yield comment("R prints huge numbers for those estimates. The tables below leave them out.")
    if fit.whole.basis.redundant.any():
        yield comment(describe_aliasing(fit))
    fixed = _fixed(variables)
    if package_for(fit):
        yield from _marginal(fit, variables, fixed)
    elif fit.penalised or isinstance(fit, BetaBinomialFit):
        yield from _written_out(fit, variables, fixed)
    else:
        yield from _glm(fit, variables, fixed)


def likelihood_lines(fit: Fit, variables: Variables) -> Iterator[str]:
    """These leave the unpenalised `log_likelihood`, and `k`, the number of parameters."""
    if package := package_for(fit):
        yield from _marginal_model(fit, variables, _random_terms(fit, variables))
        yield 'k <- attr(logLik(model), "df")'
        if package == "glmmTMB":
            yield "log_likelihood <- -model$fit$objective"
        elif isinstance(fit, MixedFit) and _points(fit) > 1:
            yield "# With quadrature, lme4 measures it from that of a model that fits every row."
            yield 'y <- getME(model, "y")\nsize <- weights(model)'
            yield "saturated <- sum(dbinom(round(y * size), size, y, log = TRUE))"
            yield "log_likelihood <- as.numeric(logLik(model)) + saturated"
        else:
            yield "log_likelihood <- as.numeric(logLik(model))"
    elif isinstance(fit, BetaBinomialFit):
        yield from _written_out(fit, variables, _fixed(variables))
        yield "k <- length(b) + 1\nlog_likelihood <- -model$deviance / 2"
    else:
        yield glm_line(fit, variables, "binomial")
        yield "k <- model$rank\nlog_likelihood <- as.numeric(logLik(model))"


def _fixed(variables: Variables) -> str:
    return _right_side(variables.spec.terms, variables.spec.intercept, variables)


def _right_side(terms: tuple[Term, ...], intercept: bool, variables: Variables) -> str:
    parts = [":".join(variables.terms[text] for text in term) for term in terms]
    return _summed(parts if intercept else ["0", *parts]) or "1"


def _summed(parts: list[str]) -> str:
    return (" + " if sum(map(len, parts)) < 70 else " +\n    ").join(parts)


def _matrix(fit: Fit, fixed: str) -> Iterator[str]:
    yield f"frame <- model.frame(~ {fixed}, d)"
    yield "X <- model.matrix(terms(frame), frame)"
    offsets = "model.offset(frame)" if fit.design.recipe.offsets else "numeric(nrow(d))"
    yield f"offsets <- {offsets}\n"
    yield snippet("basis")


def glm_line(fit: Fit, variables: Variables, family: str) -> str:
    # glm() overlooks redundant columns when it is asked for more precision than its default.
    epsilon = "1e-8" if fit.whole.basis.redundant.any() else "1e-12"
    arguments = [
        f"{variables.response} ~ {_fixed(variables)}",
        f'family = {family}("{fit.link.name}"), data = d',
        f"control = glm.control(epsilon = {epsilon}, maxit = 200)",
    ]
    return f"model <- {stacked('glm', arguments)}"


def _glm(fit: Fit, variables: Variables, fixed: str) -> Iterator[str]:
    yield glm_line(fit, variables, "quasibinomial" if fit.dispersion else "binomial")
    yield "print(summary(model))\n"
    yield from _matrix(fit, fixed)
    yield "known <- !is.na(coef(model))"
    yield "b <- coef(model)[known]"
    if fit.dispersion:
        df = "df.residual(model)"
        if fit.has_infinite_estimates:
            df = f"{fit.df_tests:.0f}  # without the separated rows, which cannot vary"
        yield f"test_df <- {df}"
        yield 'dispersion <- sum(residuals(model, "pearson")^2) / test_df'
        yield "V <- summary(model)$cov.unscaled * dispersion\n"
    else:
        yield "V <- vcov(model, complete = FALSE)\n"
    yield snippet("glm_deviance")


def _written_out(fit: Fit, variables: Variables, fixed: str) -> Iterator[str]:
    yield from _matrix(fit, fixed)
    yield f"successes <- with(d, {variables.successes})"
    failures = variables.failures
    yield f"trials <- {f'successes + with(d, {failures})' if failures else 'rep(1, nrow(d))'}\n"
    if not fit.penalised:
        yield f'link <- make.link("{fit.link.name}")'
    yield snippet("firth" if fit.penalised else "betabinomial")


def _random_terms(fit: Fit, variables: Variables) -> list[RandomTerm]:
    return [_random_term(groups, variables, package_for(fit)) for groups in fit.design.groups]


def _marginal_model(fit: Fit, variables: Variables, random: list[RandomTerm]) -> Iterator[str]:
    package, link = package_for(fit), fit.link.name
    yield from (line for _, preparation in random for line in preparation)
    family = "binomial" if random else "betabinomial"
    options = [f'family = {family}("{link}"), data = d']
    if package == "lme4":
        assert isinstance(fit, MixedFit)
        if _points(fit) > MAX_POINTS:
            yield comment(f"lme4 takes at most {MAX_POINTS} points, so the last digits may differ.")
        options += [f"nAGQ = {min(_points(fit), MAX_POINTS)}", "control = careful"]
        yield f"careful <- {CAREFUL_GLMER}"
    elif fit.whole.basis.redundant.any():
        options.append('control = glmmTMBControl(rank_check = "adjust")')
    function = "glmer" if package == "lme4" else "glmmTMB"
    formula = f"{variables.response} ~ {_summed([_fixed(variables), *(t for t, _ in random)])}"
    yield f"model <- {stacked(function, [formula, *options])}"


def _marginal(fit: Fit, variables: Variables, fixed: str) -> Iterator[str]:
    package, random = package_for(fit), _random_terms(fit, variables)
    part = "" if package == "lme4" else "$cond"
    yield from _marginal_model(fit, variables, random)
    yield "print(summary(model))\n"
    yield from _matrix(fit, fixed)
    yield f"b <- na.omit(fixef(model){part})"
    yield "known <- colnames(X) %in% names(b)"
    yield f"V <- as.matrix(vcov(model){part})[names(b), names(b), drop = FALSE]\n"
    for name, columns in (("with_columns", [".columns"]), ("without_columns", [])):
        parts = ["0", *columns, "offset(.shift)", *(term for term, _ in random)]
        yield f"{name} <- {variables.response} ~ {_summed(parts)}"
    # glmmTMB's logLik() is NA where the Hessian is singular, as it can be at a variance of zero.
    deviance = "-2 * as.numeric(logLik(fit))" if package == "lme4" else "2 * fit$fit$objective"
    yield f"deviance_of <- function(fit) {deviance}"
    yield snippet("marginal_deviance")


def _random_term(groups: Groups, variables: Variables, package: str) -> RandomTerm:
    recipe = groups.recipe
    varying = _right_side(recipe.terms, recipe.intercept, variables)
    grouping = ":".join(variables.groups[factor] for factor in groups.factors)
    if groups.correlated or len(recipe.names) == 1:
        return f"({varying} | {grouping})", []
    if package == "glmmTMB":
        return f"diag({varying} | {grouping})", ["# diag() is what || means: no correlations."]
    name = variables.frame.new_name(f"varying {grouping}")
    terms = [f"(0 + {name}[, {i + 1}] | {grouping})" for i in range(len(recipe.names))]
    return _summed(terms), [
        "# Each effect has a term of its own, because glmer's || keeps a category's correlated.",
        f"d${name} <- model.matrix(~ {varying}, d)",
    ]
