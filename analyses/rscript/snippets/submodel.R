# The columns of a model with only these terms, by their numbers.
submodel <- function(kept) basis(X[, attr(X, "assign") %in% c(0, kept), drop = FALSE])
