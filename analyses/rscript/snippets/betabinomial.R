# The likelihood is maximised directly, because glmmTMB has no cauchit link and cannot reach the
# limit at which the beta's precision is infinite and the counts are binomial.
deviance_at <- function(eta, precision) {
  p <- link$linkinv(eta)
  if (precision == Inf) return(-2 * sum(dbinom(successes, trials, p, log = TRUE)))
  a <- p * precision
  b <- (1 - p) * precision
  -2 * sum(lchoose(trials, successes) + lbeta(successes + a, trials - successes + b) - lbeta(a, b))
}

# The best fit with these columns in place of X, and `shift` as a further offset.
best_fit <- function(columns, shift = 0) {
  own <- seq_len(ncol(columns))
  last <- ncol(columns) + 1  # the log of the precision
  eta <- function(par) drop(columns %*% par[own]) + offsets + shift
  search <- function(precision_at) {
    objective <- function(par) deviance_at(eta(par), precision_at(par))
    upper <- c(rep(Inf, ncol(columns)), log(1000 * max(trials)))
    found <- nlminb(c(numeric(ncol(columns)), 2), objective, upper = upper)
    list(par = found$par, eta = eta(found$par), deviance = found$objective, objective = objective)
  }
  limit <- search(function(par) Inf)
  free <- search(function(par) exp(par[last]))
  if (free$deviance < limit$deviance) c(free, size = last) else c(limit, size = last - 1)
}
lowest_deviance <- function(columns, shift = 0) best_fit(columns, shift)$deviance

whole <- basis(X)
model <- best_fit(whole)
b <- qr.coef(qr(X, tol = 1e-11), model$eta - offsets)
known <- !is.na(b)
b <- b[known]
estimated <- seq_len(model$size)
information <- optimHess(model$par, model$objective)[estimated, estimated] / 2
to_b <- qr.coef(qr(X[, known, drop = FALSE], tol = 0), cbind(whole, 0)[, estimated, drop = FALSE])
V <- to_b %*% solve(information, t(to_b), tol = 0)
