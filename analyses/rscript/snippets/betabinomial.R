# glmmTMB has no cauchit link, so the likelihood is maximised directly. The last parameter is the
# log of the beta's precision.
deviance_at <- function(eta, log_precision) {
  a <- pcauchy(eta) * exp(min(log_precision, 15))
  b <- pcauchy(-eta) * exp(min(log_precision, 15))
  -2 * sum(lchoose(trials, successes) + lbeta(successes + a, trials - successes + b) - lbeta(a, b))
}

# The best fit with these columns in place of X, and `shift` as a further offset.
best_fit <- function(columns, shift = 0) {
  own <- seq_len(ncol(columns))
  eta <- function(parameters) drop(columns %*% parameters[own]) + offsets + shift
  objective <- function(parameters) deviance_at(eta(parameters), parameters[ncol(columns) + 1])
  found <- nlminb(c(numeric(ncol(columns)), 2), objective)
  list(eta = eta(found$par), deviance = found$objective, hessian = optimHess(found$par, objective))
}
lowest_deviance <- function(columns, shift = 0) best_fit(columns, shift)$deviance

whole <- basis(X)
model <- best_fit(whole)
b <- qr.coef(qr(X, tol = 1e-11), model$eta - offsets)
known <- !is.na(b)
b <- b[known]
to_b <- qr.coef(qr(X[, known, drop = FALSE], tol = 0), cbind(whole, 0))
V <- to_b %*% MASS::ginv(model$hessian / 2) %*% t(to_b)
