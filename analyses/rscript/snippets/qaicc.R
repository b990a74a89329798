# The shared dispersion counts as a parameter, and below 1 it is taken as 1.
comparison_table <- within(comparison_table, {
  k <- k + 1
  qaicc <- 2 * k - 2 * log_likelihood / max(shared_dispersion, 1) +
    ifelse(n > k + 1, 2 * k * (k + 1) / (n - k - 1), NA)
})
