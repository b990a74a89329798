"""The fit, by whichever of R's functions uses the same method as Logitweb did."""

from collections.abc import Iterator

from analyses.rscript.formulas import right_side, summed
from analyses.rscript.random_terms import RandomTerm, random_term
from analyses.rscript.scaling import badly_scaled
from analyses.rscript.text import comment, snippet, stacked
from analyses.rscript.variables import Variables
from logitcore.checks.degeneracy import describe_aliasing, describe_separation
from logitcore.fitting.fit import Fit
from logitcore.fitting.marginal.betabinomial import BetaBinomialFit
from logitcore.fitting.marginal.fit import SINGULAR
from logitcore.fitting.marginal.mixed import MixedFit
from logitcore.fitting.marginal.quadrature import Quadrature
from logitcore.model.spec import Spec, View

MAX_POINTS = 100  # lme4 has no finer rule
CAREFUL_GLMER = """glmerControl(
  "bobyqa", calc.derivs = TRUE, tolPwrss = 1e-12, optCtrl = list(maxfun = 1e5),
  check.scaleX = "ignore"  # it takes the constant column of basis() for a tiny predictor
)"""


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
        yield comment(describe_separation(fit, View()))
    if fit.has_infinite_estimates:
        yield comment("R prints huge numbers for those estimates. The tables below leave them out.")
    if fit.whole.basis.redundant.any():
        yield comment(describe_aliasing(fit, View()))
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
        random = _random_terms(fit, variables)
        if _is_rescaled(fit) or any(term.spread_line for term in random):
            yield from _matrix(fit, _fixed(variables))
        yield from _marginal_model(fit, variables, random)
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
    return right_side(variables.spec.terms, variables.spec.intercept, variables)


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
    return [random_term(groups, variables, package_for(fit)) for groups in fit.design.groups]


def _is_rescaled(fit: Fit) -> bool:
    recipe = fit.design.recipe
    columns = fit.design.matrix[:, : len(recipe.names)]
    return bool(recipe.offsets and recipe.names) or badly_scaled(columns)


def _formula(variables: Variables, fixed: list[str], random: list[RandomTerm]) -> str:
    return f"{variables.response} ~ {summed([*fixed, *(term.text for term in random)])}"


def _marginal_model(fit: Fit, variables: Variables, random: list[RandomTerm]) -> Iterator[str]:
    package, link, fixed = package_for(fit), fit.link.name, [_fixed(variables)]
    function = "glmer" if package == "lme4" else "glmmTMB"
    if _is_rescaled(fit):
        yield comment(
            f"{function}() loses accuracy when predictors are on very different scales, or far "
            "from zero as years are. So it gets basis(X) in place of X, which is the same model."
        )
        yield "d$.columns <- basis(X)"
        fixed = ["0", ".columns"]
        if fit.design.recipe.offsets:
            yield "d$.shift <- qr.resid(qr(d$.columns), offsets)  # the columns take up the rest"
            fixed.append("offset(.shift)")
    yield from (line for term in random for line in term.preparation)
    family = "binomial" if random else "betabinomial"
    options = [f'family = {family}("{link}"), data = d']
    if package == "lme4":
        assert isinstance(fit, MixedFit)
        if _points(fit) > MAX_POINTS:
            yield comment(f"lme4 takes at most {MAX_POINTS} points, so the last digits may differ.")
        options += [f"nAGQ = {min(_points(fit), MAX_POINTS)}", "control = careful"]
        yield f"careful <- {CAREFUL_GLMER}"
    yield f"model <- {stacked(function, [_formula(variables, fixed, random), *options])}"


def _marginal(fit: Fit, variables: Variables, fixed: str) -> Iterator[str]:
    package, random = package_for(fit), _random_terms(fit, variables)
    part = "" if package == "lme4" else "$cond"
    yield from _matrix(fit, fixed)
    yield from _marginal_model(fit, variables, random)
    yield "print(summary(model))\n"
    yield f"b <- fixef(model){part}\nV <- as.matrix(vcov(model){part})"
    yield "\n" + snippet("own_units") if _is_rescaled(fit) else "known <- rep(TRUE, ncol(X))\n"
    if spread_lines := [term.spread_line for term in random if term.spread_line]:
        yield f"variances <- VarCorr(model){part}"
        yield from (snippet("own_spreads"), *spread_lines, "")
    for name, columns in (("with_columns", [".columns"]), ("without_columns", [])):
        yield f"{name} <- {_formula(variables, ['0', *columns, 'offset(.shift)'], random)}"
    # glmmTMB's logLik() is NA where the Hessian is singular, as it can be at a variance of zero.
    deviance = "-2 * as.numeric(logLik(fit))" if package == "lme4" else "2 * fit$fit$objective"
    yield f"deviance_of <- function(fit) {deviance}"
    yield snippet("marginal_deviance")
