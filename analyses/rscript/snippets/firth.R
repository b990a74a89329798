# Firth's (1993) method adds half of each row's leverage to its successes and to its failures, until
# the leverages settle. The packages logistf and brglm2 give the same estimates. The penalty is
# always that of the whole model, as in logistf's tests and intervals.
decomposition <- qr(X)
known <- seq_len(ncol(X)) %in% decomposition$pivot[seq_len(decomposition$rank)]
firth <- function(columns, shift = 0) {
  leverage <- rep(sum(known) / nrow(X), nrow(X))
  for (step in 1:5000) {
    fit <- glm.fit(
      columns, (successes + leverage / 2) / (trials + leverage), trials + leverage,
      offset = offsets + shift, family = quasibinomial(), intercept = FALSE,
      control = glm.control(epsilon = 1e-12, maxit = 200)
    )
    eta <- fit$linear.predictors
    weighted <- qr(X[, known, drop = FALSE] * sqrt(trials * dlogis(eta)), tol = 0)
    previous <- leverage
    leverage <- rowSums(qr.Q(weighted)^2)
    if (max(abs(leverage - previous)) < 1e-8) {
      likelihood <- sum(successes * eta + trials * plogis(-eta, log.p = TRUE))
      penalty <- sum(log(abs(diag(qr.R(weighted)))))
      deviance <- -2 * (likelihood + penalty)
      return(list(b = fit$coefficients, V = chol2inv(qr.R(weighted)), deviance = deviance))
    }
  }
  stop("Firth's method did not converge.")
}
model <- firth(X[, known, drop = FALSE])
b <- model$b
V <- model$V  # from the ordinary information, as in brglm2

# The deviance of the model with these columns in place of X, and `shift` as a further offset.
lowest_deviance <- function(columns, shift = 0) firth(columns, shift)$deviance
