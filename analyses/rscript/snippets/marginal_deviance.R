
# The deviance of the model with these columns in place of X, and `shift` as a further offset.
lowest_deviance <- function(columns, shift = 0) {
  d$.columns <- columns
  d$.shift <- offsets + shift
  if (ncol(columns) == 0) refit_formula <- update(refit_formula, . ~ . - .columns)
  refit <- getCall(model)
  refit$formula <- refit_formula
  deviance_of(suppressMessages(eval(refit)))
}
