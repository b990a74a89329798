# The columns of a model with only these terms, by their numbers. With no intercept, a remaining
# category carries the constant, so that the tests do not depend on reference levels.
submodel <- function(kept) {
  columns <- X[, attr(X, "assign") %in% kept, drop = FALSE]
  is_number <- vapply(frame, is.numeric, TRUE)
  numbers <- colSums(attr(terms(frame), "factors")[is_number, kept, drop = FALSE])
  basis(if (any(numbers == 0)) cbind(1, columns) else columns)
}
