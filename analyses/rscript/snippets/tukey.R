# The pairs of one category's levels are adjusted together, by Tukey's method.
adjusted <- function(weights, levels, ...) {
  table <- estimates(weights, qtukey(confidence, levels, test_df) / sqrt(2), ...)
  table$p <- ptukey(sqrt(2) * abs(table$statistic), levels, test_df, lower.tail = FALSE)
  table
}
