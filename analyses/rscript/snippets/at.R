# The row of X at the given values. The other predictors cancel out of a difference.
at <- function(...) {
  row <- d[1, ]
  row[names(list(...))] <- list(...)
  model.matrix(terms(frame), row, xlev = .getXlevels(terms(frame), frame))[1, known]
}
