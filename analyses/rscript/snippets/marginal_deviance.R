
# The deviance of the model with these columns in place of X, and `shift` as a further offset.
lowest_deviance <- function(columns, shift = 0) {
  d$.columns <- columns
  d$.shift <- qr.resid(qr(columns), offsets + shift)  # the columns can take up the rest
  refit <- getCall(model)
  refit$formula <- if (ncol(columns) > 0) with_columns else without_columns
  deviance_of(suppressMessages(eval(refit)))
}
