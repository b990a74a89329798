# Seconds for a parametric bootstrap by a warm-started fastglm loop, and by a glm() loop.
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1]); formula <- as.formula(arguments[2]); replicates <- as.integer(arguments[3])
model <- glm(formula, binomial, table)
matrix <- model.matrix(model); n <- table$n; p <- fitted(model); start <- coef(model); family <- binomial()
statistics <- function(fit, y) {
  mu <- fit$fitted.values
  c(fit$deviance, sum((y - n * mu)^2 / (n * mu * (1 - mu))))
}

# fastglmPure skips fastglm()'s checks, and method 2 (Cholesky) is its fastest.
fast <- function() for (i in seq_len(replicates)) {
  y <- rbinom(length(n), n, p)
  statistics(fastglm::fastglmPure(matrix, y / n, family, weights = n, start = start, method = 2), y)
}
plain <- function(count) for (i in seq_len(count)) {
  table$y <- rbinom(length(n), n, p)
  statistics(glm(formula, family, table), table$y)
}
timed <- function(work) system.time(suppressWarnings(work))[["elapsed"]]
tenth <- ceiling(replicates / 10)
cat(median(replicate(5, timed(fast()))), timed(plain(tenth)) * replicates / tenth)
