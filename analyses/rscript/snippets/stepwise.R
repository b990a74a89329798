# The pairs of one category's levels are adjusted together. Their limits are Bonferroni's.
adjusted <- function(weights, ...) {
  table <- estimates(weights, qt(1 - (1 - confidence) / nrow(weights) / 2, test_df), ...)
  table$p <- p.adjust(table$p, adjustment)
  table
}
