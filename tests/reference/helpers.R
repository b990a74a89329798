# Turns R's fits into rows of our tables. Text in a row finds it, and its numbers are compared.

read_table <- function(file) {
  table <- read.csv(file.path("tables", file), check.names = FALSE, na.strings = "")
  for (name in names(Filter(is.character, table))) {
    seen <- unique(na.omit(table[[name]]))
    table[[name]] <- factor(table[[name]], seen[order(tolower(seen))])
  }
  table
}

# glm() takes its errors from the weights of the step before last, so it is run twice. Its test for
# redundant columns tightens with epsilon, so a model that has one keeps a looser epsilon.
tight_glm <- function(formula, data, family = binomial()) {
  run <- function(...) do.call(glm, list(as.formula(formula), family, data, ...))
  first <- run()
  epsilon <- if (anyNA(coef(first))) 1e-9 else 1e-14
  run(start = replace(coef(first), is.na(coef(first)), 0), control = glm.control(epsilon, 200))
}

case <- function(name, file, formula, ..., options = character()) {
  list(name = name, file = file, arguments = I(c("--formula", formula, options)), tables = list(...))
}
save_cases <- function(file, ...) {
  jsonlite::write_json(list(...), file, auto_unbox = TRUE, digits = I(11), na = "null", pretty = TRUE)
}
over <- function(rows, f) lapply(seq_len(nrow(rows)), function(i) f(rows[i, , drop = FALSE]))

row_at <- function(model, data) {
  terms <- delete.response(terms(model))
  drop(model.matrix(terms, model.frame(terms, data, xlev = model$xlevels)))
}
change <- function(model, two_rows) drop(diff(row_at(model, two_rows)))

# Exact profile limits of sum(weights * coefficients), which confint() only interpolates.
limits_row <- function(model, weights, back = identity, rise = qchisq(0.95, 1)) {
  known <- !is.na(coef(model)); weights <- weights[known]
  matrix <- model.matrix(model)[, known, drop = FALSE]
  centre <- sum(weights * coef(model)[known])
  se <- sqrt(drop(weights %*% vcov(model, complete = FALSE) %*% weights))
  free <- matrix %*% MASS::Null(weights)
  if (ncol(free)) free <- qr.Q(qr(free, tol = 1e-14))
  along <- drop(matrix %*% weights) / sum(weights^2)
  base <- if (is.null(model$offset)) 0 else model$offset
  excess <- function(value) {
    refit <- suppressWarnings(glm.fit(free, model$y, model$prior.weights, etastart = model$linear.predictors,
      offset = base + along * value, family = family(model), control = glm.control(1e-14, 200)))
    refit$deviance - deviance(model) - rise
  }
  root <- function(side) uniroot(excess, sort(centre + side * c(0, 4 * se)), tol = 1e-10 * se)$root
  list(estimate = back(centre), low = back(root(-1)), high = back(root(1)))
}

coefficient_rows <- function(model, ...) {
  table <- coef(summary(model))
  lapply(names(coef(model)), function(term) {
    row <- list(term = gsub("`", "", term))
    if (is.na(coef(model)[term])) return(c(row, estimate = NA))
    c(row, limits_row(model, as.numeric(names(coef(model)) == term), ...), se = table[term, 2], p = table[term, 4])
  })
}

summary_row <- function(model) list(list(
  rows = nobs(model), deviance = deviance(model), null_deviance = model$null.deviance, df_null = model$df.null,
  df_residual = model$df.residual, log_likelihood = as.numeric(logLik(model)), aic = AIC(model)
))

fit_test_rows <- function(model, replicates) {
  set.seed(3)
  trials <- model$prior.weights; matrix <- model.matrix(model)
  statistics <- function(fit) c(deviance = fit$deviance,
    pearson = sum(trials * (fit$y - fit$fitted.values)^2 / (fit$fitted.values * (1 - fit$fitted.values))))
  null <- replicate(replicates, statistics(suppressWarnings(
    glm.fit(matrix, rbinom(length(trials), trials, fitted(model)) / trials, trials, family = family(model)))))
  observed <- statistics(model)
  lapply(names(observed), function(test) list(test = test, statistic = observed[[test]], df = model$df.residual,
    p = pchisq(observed[[test]], model$df.residual, lower.tail = FALSE), p_bootstrap = mean(null[test, ] >= observed[[test]])))
}

# Errors are from the inverse Fisher information, as in brglm2; logistf's own are a little smaller.
firth_rows <- function(model, data) {
  matrix <- model.matrix(model$formula, data); p <- plogis(drop(matrix %*% coef(model)))
  se <- sqrt(diag(solve(crossprod(matrix, matrix * p * (1 - p)))))
  lapply(names(coef(model)), function(term) list(term = term, estimate = coef(model)[[term]], se = se[[term]],
    low = model$ci.lower[[term]], high = model$ci.upper[[term]], p = model$prob[[term]]))
}
