# Firth's (1993) method maximises the likelihood times the root of the information's determinant.
# The packages logistf and brglm2 give the same estimates. The penalty is always that of the whole
# model, as in logistf's tests and intervals.
whole <- basis(X)
weighted <- function(columns, eta) qr(columns * sqrt(trials * dlogis(eta)), tol = 0)
deviance_at <- function(eta) {
  likelihood <- sum(successes * eta + trials * plogis(-eta, log.p = TRUE))
  -2 * (likelihood + sum(log(abs(diag(qr.R(weighted(whole, eta)))))))
}

# The best fit with these columns in place of X, and `shift` as a further offset. The penalty acts
# as half of each row's leverage added to its successes and to its failures.
best_fit <- function(columns, shift = 0) {
  eta <- function(b) drop(columns %*% b) + offsets + shift
  if (ncol(columns) == 0) return(list(deviance = deviance_at(eta(numeric()))))
  gradient <- function(b) {
    leverage <- rowSums(qr.Q(weighted(whole, eta(b)))^2)
    -2 * crossprod(columns, successes + leverage / 2 - (trials + leverage) * plogis(eta(b)))
  }
  found <- nlminb(
    -drop(crossprod(columns, offsets + shift)) / nrow(X), function(b) deviance_at(eta(b)), gradient,
    function(b) 2 * crossprod(columns, columns * trials * dlogis(eta(b))),
    control = list(rel.tol = 1e-15, sing.tol = 1e-20, iter.max = 1000, eval.max = 2000)
  )
  list(eta = eta(found$par), deviance = found$objective)
}
lowest_deviance <- function(columns, shift = 0) best_fit(columns, shift)$deviance

model <- best_fit(whole)
b <- qr.coef(qr(X, tol = 1e-11), model$eta - offsets)
known <- !is.na(b)
b <- b[known]
V <- chol2inv(qr.R(weighted(X[, known, drop = FALSE], model$eta)))  # unpenalised, as in brglm2
