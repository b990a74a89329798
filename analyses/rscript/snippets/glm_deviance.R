# The deviance of the model with these columns in place of X, and `shift` as a further offset.
# glm() can overshoot when it starts far from the answer, so nlminb() takes its steps.
lowest_deviance <- function(columns, shift = 0) {
  link <- family(model)
  eta <- function(b) drop(columns %*% b) + offsets + shift
  p <- function(b) link$linkinv(eta(b))
  weight <- function(b) model$prior.weights * link$mu.eta(eta(b)) / link$variance(p(b))
  deviance <- function(b) sum(link$dev.resids(model$y, p(b), model$prior.weights))
  if (ncol(columns) == 0) return(deviance(numeric()))
  nlminb(
    -drop(crossprod(columns, offsets + shift)) / nrow(X), deviance,
    function(b) -2 * crossprod(columns, weight(b) * (model$y - p(b))),
    function(b) 2 * crossprod(columns, columns * weight(b) * link$mu.eta(eta(b))),
    control = list(rel.tol = 1e-13, sing.tol = 1e-20, iter.max = 1000, eval.max = 2000)
  )$objective
}
