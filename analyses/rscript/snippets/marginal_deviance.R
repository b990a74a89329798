
# The deviance of the model with these columns in place of X, and `shift` as a further offset.
lowest_deviance <- function(columns, shift = 0) {
  d$.columns <- columns
  d$.shift <- offsets + shift
  refit <- getCall(model)
  refit$formula <- if (ncol(columns) > 0) with_columns else without_columns
  deviance_of(suppressMessages(eval(refit)))
}
