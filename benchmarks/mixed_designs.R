# The better of glmer's and glmmTMB's Laplace log-likelihoods, for each design listed in a file.
suppressWarnings(suppressMessages({library(lme4); library(glmmTMB)}))
designs <- read.csv(commandArgs(TRUE)[1])
attempt <- function(work) tryCatch(suppressWarnings(suppressMessages(work)), error = \(e) NA)
best <- function(file, formula) {
  table <- read.csv(file); formula <- as.formula(formula)
  # logLik() withholds glmmTMB's value when its Hessian is not positive definite, as on a boundary.
  max(attempt(as.numeric(logLik(glmer(formula, table, binomial)))),
      attempt(-glmmTMB(formula, table, binomial, se = FALSE)$fit$objective), -1e300, na.rm = TRUE)
}
cat(format(mapply(best, designs$file, designs$formula), digits = 12))
