# The deviance of the model with these columns in place of X, and `shift` as a further offset.
lowest_deviance <- function(columns, shift = 0) {
  refit <- suppressWarnings(glm.fit(
    columns, model$y, model$prior.weights, offset = offsets + shift, family = family(model),
    intercept = FALSE, control = glm.control(epsilon = 1e-12, maxit = 200)
  ))
  if (refit$converged) refit$deviance else NA
}
